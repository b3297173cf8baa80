package journal

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/storage/store"
)

const (
	// A write that takes this long counts as failed, although it may still go through.
	hangLimit = 2 * time.Second
	// A call to a shared store is given up after this long, in case only its connection is dead.
	callLimit  = 5 * time.Second
	retryPause = 250 * time.Millisecond
)

var errHung = errors.New("a commit hangs")

// write is the one goroutine that commits.
func (j *Journal) write(ctx context.Context) {
	defer close(j.flushed)
	for ctx.Err() == nil {
		began := time.Now()
		b, groups, window, closed := j.nextBatch(began)
		if b == nil {
			if closed {
				return
			}
			select {
			case <-j.work:
			case <-j.closing:
			}
			continue
		}
		if j.writeBatch(ctx, b, groups) {
			time.Sleep(window - time.Since(began))
		} else {
			// A long backlog is costly even to fail with.
			sleep(ctx, min(max(retryPause, 4*time.Since(began)), time.Second))
		}
	}
}

// nextBatch hands the writer its next batch, or nil if there is nothing to write.
func (j *Journal) nextBatch(now time.Time) (b *batch, groups []store.Batch, window time.Duration, closed bool) {
	var settled settlement
	j.mu.Lock()
	j.open.probe = j.open.probe && !j.closed
	if !j.open.empty() || len(j.stale) > 0 || j.retryDue {
		next := j.open
		j.open = newBatch()
		j.addRetries(next, now, &settled)
		j.addRestores(next, now, &settled)
		if !next.empty() {
			j.flight, groups = next, j.groups(next)
		}
	}
	b, window, closed = j.flight, j.crowd.window(now), j.closed
	j.mu.Unlock()
	j.settle(settled)
	return b, groups, window, closed
}

func (j *Journal) writeBatch(ctx context.Context, b *batch, groups []store.Batch) (stored bool) {
	began := time.Now()
	watchdog := time.AfterFunc(hangLimit, func() {
		j.update(func(settled *settlement) {
			if j.flight == b {
				j.fail(errHung, settled)
			}
		})
	})
	var err error
	out := &outcome{rejected: map[string]*entry{}}
	for _, group := range groups {
		if err == nil {
			err = j.storeGroup(ctx, group, out)
		}
	}
	inTime := watchdog.Stop()

	j.update(func(settled *settlement) {
		j.flight = nil
		if err == nil {
			j.finishBatch(b, out, settled)
			j.recover(inTime)
			return
		}
		b.absorb(j.open, settled)
		j.open = b
		if errors.Is(err, store.ErrWentBack) {
			j.wentBack(err)
		} else {
			j.fail(err, settled)
		}
	})
	if err == nil && len(out.stored) > 0 {
		j.Metrics.CommitLatency(time.Since(began))
	}
	return err == nil
}

// finishBatch settles a batch that has been written. The caller holds the lock.
func (j *Journal) finishBatch(b *batch, out *outcome, settled *settlement) {
	now := time.Now()
	for _, code := range out.fenced {
		e := b.entries[code]
		e.release(true, settled)
		delete(out.rejected, code)
		if r := j.memory.lobbies[code]; r != nil && r.epoch == e.Epoch {
			j.giveUp(code, e.Restore)
		} else if r != nil && e.Restore {
			j.stale[code] = struct{}{} // this node has claimed it again meanwhile
		}
	}
	for _, change := range out.stored {
		if !b.entries[change.Code].fenced {
			j.memory.note(change, now)
		}
	}
	for _, quota := range b.quotas {
		j.memory.noteQuota(quota)
	}
	for code, part := range out.rejected {
		j.setAside(b.entries[code], part, out.cause, now, settled)
	}
	for _, e := range b.entries {
		e.release(false, settled)
	}
	j.clearRejections(now)
}

// call bounds a call to the store, and turns a panic into an error: no supervisor stands above this.
func (j *Journal) call(ctx context.Context, work func(context.Context) error) (err error) {
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("panic: %v\n%s", reason, debug.Stack())
		}
	}()
	if j.local == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, callLimit)
		defer cancel()
	}
	return work(ctx)
}

// complain logs a failure that will be tried again, a few times a minute at most.
func (j *Journal) complain(ctx context.Context, err error, text string) {
	if ctx.Err() == nil {
		sampled, _ := j.complaints.LoadOrStore(text, new(j.Log.Sample(&zerolog.BurstSampler{Burst: 3, Period: time.Minute})))
		sampled.(*zerolog.Logger).Warn().Err(err).Msg(text)
	}
}

// sleep returns false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}
