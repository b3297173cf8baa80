package journal

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

const (
	// A write that takes this long counts as failed, although it may still go through.
	hangLimit = 2 * time.Second
	// A call to a shared store is given up after this long, in case only its connection is dead.
	callLimit  = 5 * time.Second
	retryPause = 250 * time.Millisecond

	foldEvery  = time.Second
	sweepEvery = 15 * time.Second
	// Between two steps of tidying, so that commits get their turn.
	tidyPause = 20 * time.Millisecond
)

var errHung = errors.New("a commit hangs")

// write is the one goroutine that commits.
func (j *Journal) write(ctx context.Context) {
	defer close(j.flushed)
	for ctx.Err() == nil {
		began := time.Now()
		b, window, closed := j.takeOff(began)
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
		if j.writeBatch(ctx, b) {
			time.Sleep(window - time.Since(began))
		} else {
			// A long backlog is costly even to fail with.
			sleep(ctx, min(max(retryPause, 4*time.Since(began)), time.Second))
		}
	}
}

// takeOff hands the open batch to the writer, unless it is empty.
func (j *Journal) takeOff(now time.Time) (b *batch, window time.Duration, closed bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.open.probe = j.open.probe && !j.closed
	if !j.open.empty() {
		j.flight, j.open = j.open, newBatch()
	}
	return j.flight, j.crowd.window(now), j.closed
}

func (j *Journal) writeBatch(ctx context.Context, b *batch) (stored bool) {
	began := time.Now()
	watchdog := time.AfterFunc(hangLimit, func() { j.hung(b) })
	var fenced []string
	err := j.call(ctx, func(ctx context.Context) (err error) {
		fenced, err = j.store.Write(ctx, b.contents())
		return err
	})
	inTime := watchdog.Stop()

	var settled settlement
	j.mu.Lock()
	j.flight = nil
	if err != nil {
		b.absorb(j.open, &settled)
		j.open = b
		j.degrade(err, &settled)
	} else {
		for _, code := range fenced {
			b.entries[code].release(true, &settled)
		}
		for _, e := range b.entries {
			e.release(false, &settled)
		}
		j.recover(inTime, &settled)
		if len(b.entries) > 0 {
			j.Metrics.CommitLatency(time.Since(began))
		}
	}
	j.mu.Unlock()
	j.settle(settled)
	return err == nil
}

func (j *Journal) hung(b *batch) {
	var settled settlement
	j.mu.Lock()
	if j.flight == b {
		j.degrade(errHung, &settled)
	}
	j.mu.Unlock()
	j.settle(settled)
}

func (j *Journal) degrade(cause error, settled *settlement) {
	j.troubled = true
	then := "tables wait until it is back"
	if j.local != nil {
		then = "games go on from memory, and new ones are refused"
		j.flight.promiseAll(settled)
		j.open.promiseAll(settled)
	}
	if !j.Board.StorageDegraded.Swap(true) {
		j.Log.Error().Err(cause).Int("backlog_bytes", j.open.bytes()+j.flight.bytes()).Msg("storage is degraded: " + then)
		settled.news = true
	}
}

// recover follows a write that went through. Commits wait for the store again at once, but storage
// counts as degraded until all that was promised meanwhile is stored too.
func (j *Journal) recover(inTime bool, settled *settlement) {
	if inTime || j.open.empty() {
		j.troubled = false
	}
	if !j.troubled && !j.open.promised && j.Board.StorageDegraded.Swap(false) {
		j.Log.Info().Msg("storage is back, and the journal has caught up")
		settled.news = true
	}
}

// tidy folds and sweeps. It rests while storage is degraded: what looks expired may have been renewed
// in the backlog.
func (j *Journal) tidy(ctx context.Context) {
	var swept time.Time
	for sleep(ctx, foldEvery) {
		if j.local != nil {
			j.repeat(ctx, "folding", j.local.Fold)
		} else {
			j.probe()
		}
		if time.Since(swept) >= sweepEvery {
			swept = time.Now()
			j.repeat(ctx, "sweeping", j.store.Sweep)
		}
	}
}

// probe finds out that a shared store is away even if nobody commits, so that new games hear "busy".
func (j *Journal) probe() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.open.empty() && j.flight == nil && !j.closed {
		j.open.probe, j.open.since = true, time.Now()
		j.nudge()
	}
}

func (j *Journal) repeat(ctx context.Context, what string, step func(context.Context, time.Time) (bool, error)) {
	for more := true; more && !j.Board.StorageDegraded.Load(); more = more && sleep(ctx, tidyPause) {
		err := j.call(ctx, func(ctx context.Context) (err error) {
			more, err = step(ctx, time.Now())
			return err
		})
		if err != nil {
			j.complain(ctx, err, what+" the journal failed")
			return
		}
	}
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
		j.complaints.Warn().Err(err).Msg(text)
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
