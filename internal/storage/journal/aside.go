package journal

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
)

// A change that the store rejects would fail every batch that it is part of. So a rejected batch is
// split until the part is found, and that part alone is set aside.
//
// With a local store its commit is answered, and it is kept, shown to reads and tried again. With a
// shared store its commit is not answered, and the asker's repeats are the retries.

const (
	retryEvery = 5 * time.Second
	retryStep  = 16
)

// rejection is the latest for one lobby.
type rejection struct {
	cause error
	at    time.Time
	shown bool // players have seen what was rejected
}

// outcome is what became of a batch.
type outcome struct {
	stored   []*store.Change
	fenced   []string
	rejected map[string]*entry // the parts that were not stored
	cause    error             // of the last rejection
}

// storeGroup stores all of a batch that the store takes. After an error the whole batch can be repeated.
func (j *Journal) storeGroup(ctx context.Context, batch store.Batch, out *outcome) error {
	var fenced []string
	err := j.call(ctx, func(ctx context.Context) (err error) {
		fenced, err = j.store.Write(ctx, batch)
		return err
	})
	if err == nil {
		out.stored, out.fenced = append(out.stored, batch.Changes...), append(out.fenced, fenced...)
	}
	if !errors.Is(err, store.ErrRejected) || len(batch.Changes)+len(batch.Quotas) == 0 {
		return err
	}
	parts := split(batch)
	for _, part := range parts {
		if out.lacksLastMove(part) {
			out.reject(part.Changes[0], err)
		} else if err := j.storeGroup(ctx, part, out); err != nil {
			return err
		}
	}
	switch {
	case parts != nil:
	case len(batch.Quotas) > 0:
		j.complain(ctx, err, "quotas cannot be stored, so they start afresh with the next start")
	default:
		out.reject(batch.Changes[0], err)
	}
	return nil
}

// split returns nil for a batch that has one part only. A lobby's events are a part of their own, so
// that its moves stay durable while its row or its result cannot be written.
func split(batch store.Batch) (parts []store.Batch) {
	switch changes := batch.Changes; {
	case len(changes) == 0:
		return nil
	case len(batch.Quotas) > 0:
		return []store.Batch{{Changes: changes}, {Quotas: batch.Quotas}}
	case len(changes) > 1:
		return []store.Batch{{Changes: changes[:len(changes)/2]}, {Changes: changes[len(changes)/2:]}}
	}
	whole := *batch.Changes[0]
	results := store.Change{Code: whole.Code, Epoch: whole.Epoch, Owned: whole.Owned, Results: whole.Results}
	whole.Results = nil
	events, keep, row := whole, whole, whole
	events.Keep, events.Lobby, events.Delete, events.Release = nil, nil, false, false
	keep.Runs, keep.Lobby, keep.Delete, keep.Release = nil, nil, false, false
	row.Runs, row.Keep = nil, nil
	for _, part := range []*store.Change{&events, &keep, &row, &results} {
		if len(part.Runs)+len(part.Results) > 0 || touchesRow(part) || part.Release {
			parts = append(parts, store.Batch{Changes: []*store.Change{part}})
		}
	}
	if len(parts) < 2 {
		return nil
	}
	return parts
}

func touchesRow(change *store.Change) bool {
	return change.Lobby != nil || change.Delete || len(change.Keep) > 0
}

// lacksLastMove is true of a result whose game's events were rejected. Stored alone, it would show a game
// that has not finished.
func (o *outcome) lacksLastMove(part store.Batch) bool {
	if len(part.Changes) != 1 || len(part.Changes[0].Results) == 0 {
		return false
	}
	rejected := o.rejected[part.Changes[0].Code]
	return rejected != nil && len(rejected.Runs) > 0
}

func (o *outcome) reject(change *store.Change, cause error) {
	part := &entry{Change: *change}
	part.Keep = maps.Clone(part.Keep) // the batch in flight shares it, and is read meanwhile
	if earlier := o.rejected[change.Code]; earlier != nil {
		earlier.absorb(part)
	} else {
		o.rejected[change.Code] = part
	}
	o.cause = cause
}

// setAside settles an entry of which a part was rejected. The caller holds the lock.
func (j *Journal) setAside(e, part *entry, cause error, now time.Time, settled *settlement) {
	if _, known := j.rejections[e.Code]; !known {
		j.Log.Error().Err(cause).Str("lobby", e.Code).Bool("moves", len(part.Runs) > 0).
			Msg("a lobby's change cannot be stored, and is set aside")
	}
	shown := j.local != nil || part.Restore
	j.rejections[e.Code] = rejection{cause, now, shown || j.rejections[e.Code].shown}

	if j.local != nil {
		j.memory.note(&part.Change, now)
	} else {
		e.dropWaiters(len(part.Runs) > 0, touchesRow(&part.Change))
	}
	switch {
	case shown:
		part.promised = true
		j.aside.add(part, now, settled)
	case len(part.Results) > 0 && len(part.Runs) == 0:
		// The last move is stored, so the game is over, and nobody will repeat its commit.
		j.memory.noteResults(&part.Change, now)
		j.aside.add(&entry{Change: store.Change{Code: e.Code, Epoch: e.Epoch, Results: part.Results}, promised: true}, now, settled)
	}
}

// addRetries moves what was set aside into a batch that is about to be written: what must be stored
// before that lobby's next commit, and a few others from time to time.
func (j *Journal) addRetries(b *batch, now time.Time, settled *settlement) {
	room := 0
	if j.retryDue {
		room, j.retryDue = retryStep, false
	}
	for code, kept := range j.aside.entries {
		next := b.find(code)
		if next == nil || len(kept.Runs) == 0 && !touchesRow(&next.Change) {
			if room == 0 {
				continue
			}
			room--
		}
		if j.local == nil && next != nil && next.Epoch > kept.Epoch {
			j.stale[code] = struct{}{} // the lobby has woken again, which voids a restore under its old epoch
		}
		b.prepend(j.aside.take(code), now, settled)
	}
}

// groups parts a batch, so that lobbies whose changes are likely to be rejected cost the others no
// search. The caller holds the lock.
func (j *Journal) groups(b *batch) []store.Batch {
	usual, doubtful := store.Batch{Changes: make([]*store.Change, 0, len(b.entries))}, store.Batch{}
	for code, e := range b.entries {
		// A lobby whose row is still set aside has only moves in this batch.
		if _, rejected := j.rejections[code]; rejected && j.aside.find(code) == nil {
			doubtful.Changes = append(doubtful.Changes, &e.Change)
		} else {
			usual.Changes = append(usual.Changes, &e.Change)
		}
	}
	for _, quota := range b.quotas {
		usual.Quotas = append(usual.Quotas, quota)
	}
	if len(doubtful.Changes) == 0 {
		return []store.Batch{usual}
	}
	return []store.Batch{usual, doubtful}
}

// clearRejections follows a write. The caller holds the lock.
func (j *Journal) clearRejections(now time.Time) {
	for code, last := range j.rejections {
		// With a shared store nothing is kept, and it is over when the asker has stopped repeating.
		if j.aside.find(code) == nil && j.open.find(code) == nil && (j.local != nil || now.Sub(last.at) >= retryEvery) {
			j.Log.Info().Str("lobby", code).Msg("nothing of this lobby is set aside any more")
			delete(j.rejections, code)
			j.retryDue = true // the others may go through as well
		}
	}
}
