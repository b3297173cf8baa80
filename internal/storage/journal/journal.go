// Package journal stands between the actors and the store. It gathers many lobbies' commits into one
// write, and serves reads at a pace.
//
// No method that an actor calls waits. Answers come through a function, from any goroutine. A request that
// cannot be served is dropped, since every asker repeats it, and a repeat takes no room.
//
// A commit is answered once it is synced. The one exception is a local store that fails or hangs: the
// journal is then degraded, answers from its backlog, lets reads see the store plus the backlog, and
// catches up when it can. With a shared store, or a full backlog, commits wait.
//
// A change that the store rejects is set aside, and holds up no other: see aside.go. A store that has
// lost commits is given this node's lobbies again: see memory.go and restore.go.
package journal

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// Answer takes the answer to one request. It must not wait.
type Answer func(proto.Message)

// Options are a Journal's surroundings.
type Options struct {
	Log     zerolog.Logger
	Board   *status.Board
	Metrics *metrics.Metrics
	// Clock is the one that the store was opened with. It may be nil.
	Clock *store.Clock
	// MaxBacklog bounds what is not yet stored, in bytes. Zero means 64 MiB.
	MaxBacklog int
}

// Journal is safe for concurrent use.
type Journal struct {
	Options
	store      store.Store
	local      store.Local // nil for a shared store
	complaints sync.Map    // a zerolog.Logger for each text, so that one failure does not silence another

	reads   *reads
	work    chan struct{} // tells the writer that `open` is not empty
	closing chan struct{}
	flushed chan struct{}
	stop    context.CancelFunc
	workers sync.WaitGroup

	notify, notifyOfStep atomic.Pointer[func()]

	mu       sync.Mutex
	open     *batch // takes new commits
	flight   *batch // is being written; nil between writes
	crowd    crowd
	aside    *batch // what the store has rejected
	retryDue bool   // the next write tries some of that again
	memory   *memory
	stale    map[string]struct{} // lobbies of which the store has less than memory
	health
	closed bool
}

// New starts a journal. The caller closes the store, after the journal.
func New(s store.Store, options Options) *Journal {
	if options.MaxBacklog == 0 {
		options.MaxBacklog = 64 << 20
	}
	if options.Board == nil {
		options.Board = &status.Board{}
	}
	if options.Clock == nil {
		options.Clock = &store.Clock{}
	}
	ctx, stop := context.WithCancel(context.Background())
	j := &Journal{
		Options: options, store: s, local: s.Local(), stop: stop, open: newBatch(), reads: newReads(),
		aside: newBatch(), memory: newMemory(options.Clock), stale: map[string]struct{}{}, health: health{rejections: map[string]rejection{}},
		work: make(chan struct{}, 1), closing: make(chan struct{}), flushed: make(chan struct{}),
	}
	j.workers.Go(func() { j.write(ctx) })
	j.workers.Go(func() { j.tidy(ctx) })
	j.startReaders(ctx)
	return j
}

// Commit stores a lobby's row or a game's events. The message must not change afterwards.
func (j *Journal) Commit(commit *messages.Commit, answer Answer) {
	run, err := store.NewRun(commit.Game, commit.First, commit.Events)
	if err == nil && commit.Lobby != nil {
		_, err = proto.Marshal(commit.Lobby)
	}
	var results []store.Result
	if err == nil {
		results, err = j.resultsOf(commit, run)
	}
	if err != nil {
		// Let in, it would fail every batch that it is part of.
		j.Log.Error().Err(err).Str("lobby", commit.Code).Msg("a commit cannot be encoded")
		return
	}
	if j.local != nil && !j.local.Owns(commit.Code, commit.Epoch) {
		answer(&messages.Committed{Id: commit.Id, Fenced: true})
		return
	}
	w := waiter{id: commit.Id, game: commit.Game, answer: answer}

	j.mu.Lock()
	var settled settlement
	switch {
	case j.closed || j.open.awaits(commit.Code, w) || j.flight.awaits(commit.Code, w):
	case j.full():
		j.Metrics.Refused("journal_backlog")
	default:
		now := time.Now()
		j.crowd.see(commit.Code, now)
		j.open.add(newEntry(commit, run, results, w, j.local != nil), now, &settled)
		if j.failure != nil && j.local != nil {
			j.open.promise(j.open.entries[commit.Code], &settled)
		}
		j.nudge()
	}
	j.mu.Unlock()
	j.settle(settled)
}

// SaveQuotas stores quotas with the next commit.
func (j *Journal) SaveQuotas(quotas []*messages.Quota) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed || j.full() {
		return
	}
	for _, quota := range quotas {
		j.open.addQuota(quota, time.Now())
	}
	j.nudge()
}

// Degraded reports whether the store is in so much trouble that no new game should start.
func (j *Journal) Degraded() bool { return j.Board.StorageDegraded.Load() }

// OnDegraded sets a function that is called whenever Degraded has changed. It must not wait.
func (j *Journal) OnDegraded(notify func()) { j.notify.Store(&notify) }

// OnClockStep sets a function that is called after the wall clock has stepped. The lobbies in memory
// should then stamp their records anew, or the next start would find them expired. It must not wait.
func (j *Journal) OnClockStep(notify func()) { j.notifyOfStep.Store(&notify) }

// OldestUncommitted is the age of the oldest commit that waits for the store. It is 0 while the
// journal is degraded, since that is no sign of load.
func (j *Journal) OldestUncommitted() time.Duration {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case j.Board.StorageDegraded.Load():
		return 0
	case j.flight != nil:
		return time.Since(j.flight.since)
	case !j.open.empty():
		return time.Since(j.open.since)
	}
	return 0
}

// Close takes no more requests and stores what is left. If ctx ends first, it says what was lost.
func (j *Journal) Close(ctx context.Context) error {
	j.mu.Lock()
	if !j.closed {
		j.closed, j.retryDue = true, true
		close(j.closing)
	}
	j.mu.Unlock()

	stopped := make(chan struct{})
	go func() {
		<-j.flushed
		j.stop()
		j.workers.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-ctx.Done():
		j.stop()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if left := j.open.lobbies() + j.flight.lobbies() + j.aside.lobbies() + len(j.stale); left > 0 {
		return fmt.Errorf("the latest changes of %d lobbies could not be stored: %w", left, cmp.Or(j.diagnose().cause, ctx.Err()))
	}
	return nil
}

func (j *Journal) backlog() int { return j.open.bytes() + j.flight.bytes() + j.aside.bytes() }

func (j *Journal) full() bool { return j.backlog() >= j.MaxBacklog }

// probe has the writer write, even if there is nothing to store. The caller holds the lock.
func (j *Journal) probe() {
	if j.open.empty() && !j.closed {
		j.open.probe, j.open.since = true, time.Now()
	}
	j.nudge()
}

// update makes a change that may alter the journal's health.
func (j *Journal) update(change func(*settlement)) {
	var settled settlement
	j.mu.Lock()
	change(&settled)
	j.publish(&settled)
	j.mu.Unlock()
	j.settle(settled)
}

func (j *Journal) nudge() {
	select {
	case j.work <- struct{}{}:
	default:
	}
}

// settle answers outside the lock.
func (j *Journal) settle(s settlement) {
	if notify := j.notify.Load(); s.news && notify != nil {
		(*notify)()
	}
	for _, w := range s.stored {
		w.answer(&messages.Committed{Id: w.id})
	}
	for _, w := range s.fenced {
		w.answer(&messages.Committed{Id: w.id, Fenced: true})
	}
	for _, r := range s.reads {
		j.reads.resume(r)
	}
}
