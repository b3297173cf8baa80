package admin

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// No setting makes an actor of the real binary panic.
func TestTopShowsWhatHasChanged(t *testing.T) {
	counted := metrics.New()
	system := supervision.NewSystem(supervision.Options{Log: zerolog.Nop(), OnPanic: counted.Restarted})
	defer func() { must(t, system.Stop(context.Background())) }()
	sample := func(at time.Time) Sample {
		counts, err := counted.Counts()
		must(t, err)
		return Sample{At: at, StartedAt: time.Unix(1, 0), Counts: counts}
	}
	counted.Refused("connect_rate")
	counted.SetBreaker("10.0.0.5:8090", "serving")
	before := sample(time.Now())

	done := make(chan struct{})
	game := system.Spawn(supervision.Spec{Kind: "game", Policy: supervision.Restart, New: func() actor.Actor {
		return actor.ReceiveFunc(func(ctx actor.Context) {
			switch ctx.Message().(type) {
			case *messages.Alarm:
				panic("for the test")
			case *messages.Probe:
				close(done)
			}
		})
	}})
	system.Root.Send(game, &messages.Alarm{})
	system.Root.Send(game, &messages.Probe{})
	<-done
	counted.Refused("overloaded")
	counted.SetBreaker("10.0.0.5:8090", "shedding")
	for range 10 {
		counted.MoveLatency(time.Millisecond)
	}

	view := strings.Join(strings.Fields(sample(before.At.Add(2*time.Second)).View(before)), " ")
	for _, want := range []string{"5 moves a second", "10.0.0.5:8090 shedding", "overloaded 1 (+1) game 1 (+1) none connect_rate 1"} {
		if !strings.Contains(view, want) {
			t.Errorf("%q is missing from: %s", want, view)
		}
	}
}
