package loadtest

import (
	"context"
	"math"
	"time"

	"github.com/wizard/wizard/internal/protect/load"
)

const probeInterval = 20 * time.Millisecond

// meter watches the generator itself: how late its timers fire, and how much CPU it uses.
type meter struct {
	sampler *load.Sampler
	stop    context.CancelFunc
}

func startMeter(t *tally) *meter {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for ctx.Err() == nil {
			before := time.Now()
			time.Sleep(probeInterval)
			t.record(t.lag, time.Since(before)-probeInterval, probeInterval)
		}
	}()
	return &meter{sampler: load.NewSampler(time.Now(), math.Inf(1)), stop: stop}
}

// cpu is the share of its quota, or else of its cores, that the process has used since the last call.
func (m *meter) cpu(now time.Time) float64 { return m.sampler.Sample(now).CPU }
