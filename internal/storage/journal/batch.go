package journal

import (
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// batch is what one write will store. It grows with events only: a lobby's row replaces its last one.
// Where it says so, a method works on nil.
type batch struct {
	entries  map[string]*entry
	quotas   map[string]*messages.Quota
	since    time.Time // when its oldest part came
	size     int       // roughly, in bytes of memory
	promised bool      // some of it was answered before it was stored
	probe    bool      // it is written even with nothing in it
}

// entry is one lobby's part of a batch, and who waits for it.
type entry struct {
	store.Change
	waiters  []waiter
	reads    []*read
	promised bool
	fenced   bool
}

type waiter struct {
	id, game uint64
	answer   Answer
}

// settlement is who may go on.
type settlement struct {
	stored, fenced []waiter
	reads          []*read
	news           bool // Board.StorageDegraded has changed
}

const (
	entrySize = 256
	quotaSize = 160
	// A lobby that changes while the store is away needs only its newest commits answered.
	maxWaiters = 64
)

func newBatch() *batch {
	return &batch{entries: map[string]*entry{}}
}

func newEntry(commit *messages.Commit, run store.Run, results []store.Result, w waiter, owned bool) *entry {
	e := &entry{Change: store.Change{Code: commit.Code, Epoch: commit.Epoch, Owned: owned, Delete: commit.DeleteLobby, Release: commit.Release}, waiters: []waiter{w}}
	if lobby := commit.Lobby; lobby != nil {
		if !commit.DeleteLobby {
			e.Lobby = proto.CloneOf(lobby)
		}
		if lobby.Game != 0 {
			e.Keep = map[uint64]int64{lobby.Game: lobby.GameExpiresMs}
		}
	}
	if run.Count > 0 {
		e.Runs, e.Results = []store.Run{run}, results
	}
	return e
}

func (e *entry) bytes() int {
	size := entrySize
	if e.Lobby != nil {
		size += entrySize + 2*proto.Size(e.Lobby) + 32*len(e.Keep)
	}
	for _, run := range e.Runs {
		size += len(run.Body)
	}
	for _, result := range e.Results {
		size += result.Size()
	}
	return size
}

// release hands over all who wait for the entry.
func (e *entry) release(fenced bool, to *settlement) {
	if fenced {
		e.fenced, to.fenced = true, append(to.fenced, e.waiters...)
	} else {
		to.stored = append(to.stored, e.waiters...)
	}
	to.reads = append(to.reads, e.reads...)
	e.waiters, e.reads = nil, nil
}

// dropWaiters leaves the game's commits or the lobby's own unanswered, so that their askers repeat them.
func (e *entry) dropWaiters(game, lobby bool) {
	e.waiters = slices.DeleteFunc(e.waiters, func(w waiter) bool { return game && w.game != 0 || lobby && w.game == 0 })
}

func (e *entry) absorb(later *entry) {
	if later.Lobby != nil || later.Delete {
		e.Lobby, e.Delete = later.Lobby, later.Delete
	}
	if later.Epoch > e.Epoch {
		e.Epoch, e.Release = later.Epoch, false // the lobby has woken again
	}
	e.Release, e.Restore = e.Release || later.Release, e.Restore || later.Restore
	if e.Keep == nil {
		e.Keep = later.Keep
	} else {
		maps.Copy(e.Keep, later.Keep)
	}
	for _, run := range later.Runs {
		e.Runs = store.Extend(e.Runs, run)
	}
	e.Results = addResults(e.Results, later.Results)
	e.waiters = append(e.waiters, later.waiters...)
	e.waiters = slices.Delete(e.waiters, 0, max(0, len(e.waiters)-maxWaiters))
	e.reads = append(e.reads, later.reads...)
	e.promised = e.promised || later.promised
}

// add merges an entry that is later than all in the batch.
func (b *batch) add(later *entry, now time.Time, settled *settlement) {
	if b.empty() {
		b.since = now
	}
	b.promised = b.promised || later.promised
	e := b.entries[later.Code]
	if e == nil {
		b.entries[later.Code] = later
		b.size += later.bytes()
		return
	}
	b.size -= e.bytes()
	switch {
	case e.Owned || e.Epoch == later.Epoch:
		e.absorb(later)
	case e.Epoch > later.Epoch:
		later.release(true, settled) // the store would refuse it, since it gave out the higher epoch
	default:
		e.release(true, settled)
		e, b.entries[later.Code] = later, later
	}
	b.size += e.bytes()
}

// prepend merges an entry that is earlier than all in the batch.
func (b *batch) prepend(earlier *entry, now time.Time, settled *settlement) {
	if !b.empty() {
		now = b.since
	}
	later := b.take(earlier.Code)
	b.add(earlier, now, settled)
	if later != nil {
		b.add(later, now, settled)
	}
}

// take removes a lobby's entry, if there is one.
func (b *batch) take(code string) *entry {
	e := b.entries[code]
	if e != nil {
		delete(b.entries, code)
		b.size -= e.bytes()
	}
	return e
}

func (b *batch) addQuota(later *messages.Quota, now time.Time) {
	if b.empty() {
		b.since = now
	}
	merged := &messages.Quota{Address: later.Address, FullMs: later.FullMs, SpentMs: later.SpentMs}
	if earlier := b.quotas[later.Address]; earlier != nil {
		merged.FullMs = max(later.FullMs, earlier.FullMs+later.SpentMs)
		merged.SpentMs += earlier.SpentMs
	} else {
		b.size += quotaSize
	}
	if b.quotas == nil {
		b.quotas = map[string]*messages.Quota{}
	}
	b.quotas[later.Address] = merged
}

// absorb takes in a later batch, after this one could not be written.
func (b *batch) absorb(later *batch, settled *settlement) {
	for _, e := range later.entries {
		b.add(e, later.since, settled)
	}
	for _, quota := range later.quotas {
		b.addQuota(quota, later.since)
	}
}

// promise answers for an entry that is not stored yet.
func (b *batch) promise(e *entry, settled *settlement) {
	b.promised, e.promised = true, true
	e.release(false, settled)
}

// promiseAll works on nil.
func (b *batch) promiseAll(settled *settlement) {
	if b == nil {
		return
	}
	for _, e := range b.entries {
		b.promise(e, settled)
	}
}

func (b *batch) empty() bool { return len(b.entries) == 0 && len(b.quotas) == 0 && !b.probe }

// find works on nil.
func (b *batch) find(code string) *entry {
	if b == nil {
		return nil
	}
	return b.entries[code]
}

// changesRow works on nil.
func (b *batch) changesRow(code string) bool {
	e := b.find(code)
	return e != nil && (e.Lobby != nil || e.Delete)
}

// awaits reports whether this is a repeat of a commit in the batch. It works on nil.
func (b *batch) awaits(code string, w waiter) bool {
	e := b.find(code)
	return e != nil && slices.ContainsFunc(e.waiters, func(other waiter) bool { return other.id == w.id && other.game == w.game })
}

// bytes works on nil.
func (b *batch) bytes() int {
	if b == nil {
		return 0
	}
	return b.size
}

// lobbies works on nil.
func (b *batch) lobbies() int {
	if b == nil {
		return 0
	}
	return len(b.entries)
}
