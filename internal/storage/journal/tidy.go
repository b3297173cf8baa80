package journal

import (
	"context"
	"errors"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
)

const (
	foldEvery  = time.Second
	checkEvery = 2 * time.Second
	sweepEvery = 15 * time.Second
	// Between two steps of tidying, so that commits get their turn.
	tidyPause = 20 * time.Millisecond
)

// tidy does all that is due by time alone.
func (j *Journal) tidy(ctx context.Context) {
	var checked, retried, swept time.Time
	due := func(last *time.Time, every time.Duration) bool {
		if time.Since(*last) < every {
			return false
		}
		*last = time.Now()
		return true
	}
	for sleep(ctx, foldEvery) {
		j.watchClock()
		j.update(func(*settlement) {
			if !j.aside.empty() && due(&retried, retryEvery) {
				j.retryDue = true
			}
			// A shared store may go away or back while nobody commits.
			if j.flight == nil && (j.local == nil || j.retryDue || j.restoring != nil) {
				j.probe()
			}
			if time.Since(j.readFailed) >= retryEvery {
				j.readFailure = nil
			}
		})
		if j.local != nil {
			if due(&checked, checkEvery) {
				j.check(ctx)
			}
			j.repeat(ctx, "folding", j.canFold, func(ctx context.Context) (bool, error) { return j.local.Fold(ctx, time.Now()) })
		}
		if due(&swept, sweepEvery) {
			j.update(func(*settlement) { j.memory.prune(time.Now()) })
			j.repeat(ctx, "sweeping", j.canSweep, func(ctx context.Context) (bool, error) { return j.store.Sweep(ctx, j.Clock.Cutoff()) })
		}
	}
}

func (j *Journal) watchClock() {
	step := j.Clock.TakeStep()
	if step == 0 {
		return
	}
	j.Log.Warn().Stringer("by", step.Round(time.Second)).Msg("the system's clock has stepped: nothing in use expires because of it")
	if notify := j.notifyOfStep.Load(); notify != nil {
		(*notify)()
	}
}

func (j *Journal) check(ctx context.Context) {
	err := j.call(ctx, j.local.Check)
	j.update(func(*settlement) {
		if errors.Is(err, store.ErrWentBack) {
			j.wentBack(err)
		} else {
			j.fileFault = err
		}
	})
}

func (j *Journal) canFold() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.catchingUp == nil
}

// canSweep is false while the store lacks something: what looks expired may have been renewed since.
func (j *Journal) canSweep() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.catchingUp == nil && j.restoring == nil && (j.local == nil || len(j.rejections) == 0)
}

func (j *Journal) repeat(ctx context.Context, what string, allowed func() bool, step func(context.Context) (bool, error)) {
	for more := true; more && allowed(); more = more && sleep(ctx, tidyPause) {
		err := j.call(ctx, func(ctx context.Context) (err error) {
			more, err = step(ctx)
			return err
		})
		if err != nil {
			j.complain(ctx, err, what+" the journal failed")
			return
		}
	}
}
