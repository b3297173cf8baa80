package journal

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// restoreStep bounds the lobbies that one write stores again, so that it ends within its time limit.
const restoreStep = 256

// wentBack follows the news that the store has lost commits. The caller holds the lock.
func (j *Journal) wentBack(cause error) {
	j.Board.StorageRollbacks.Add(1)
	j.Log.Error().Err(cause).Int("lobbies", len(j.memory.lobbies)).
		Msg("the database went back in time: the lobbies in this server's memory are stored again, and any others stay as the database has them")
	j.restoreAll(cause)
}

// restoreAll has everything in memory stored again. The caller holds the lock.
func (j *Journal) restoreAll(cause error) {
	j.restoring = cause
	for code := range j.memory.lobbies {
		j.stale[code] = struct{}{}
	}
	for address, fullMs := range j.memory.quotas {
		j.open.addQuota(&messages.Quota{Address: address, FullMs: fullMs}, time.Now())
	}
	j.retryDue = true
	j.probe()
}

// restoreOne is for a lobby that a read has found incomplete. The caller holds the lock.
func (j *Journal) restoreOne(code string) {
	if _, known := j.stale[code]; !known && j.aside.find(code) == nil {
		j.Log.Warn().Str("lobby", code).Msg("the database lacks a part of this lobby, which is stored again from memory")
		j.stale[code] = struct{}{}
		j.nudge()
	}
}

// addRestores puts stale lobbies into a batch that is about to be written. A commit of a stale lobby
// goes with its restore or waits in the open batch: stored first, it would lie behind a gap.
func (j *Journal) addRestores(b *batch, now time.Time, settled *settlement) {
	if len(j.stale) == 0 {
		return
	}
	room := restoreStep
	var waiting []string
	for code, e := range b.entries {
		if _, stale := j.stale[code]; stale {
			waiting = append(waiting, code)
		} else if e.Restore {
			room--
		}
	}
	restore := func(code string) {
		delete(j.stale, code)
		if j.memory.lobbies[code] != nil {
			e := &entry{Change: j.memory.restore(code)}
			e.Owned = j.local != nil
			b.prepend(e, now, settled)
			room--
		}
	}
	for _, code := range waiting {
		if room > 0 {
			restore(code)
		} else {
			j.open.add(b.take(code), b.since, settled)
		}
	}
	for code := range j.stale {
		if room <= 0 {
			break
		}
		restore(code)
	}
}

// giveUp forgets a lobby that has another owner. The caller holds the lock.
func (j *Journal) giveUp(code string, needsRestore bool) {
	if r := j.memory.lobbies[code]; needsRestore && r != nil && r.stoppedAt.IsZero() {
		j.Log.Error().Str("lobby", code).
			Msg("a lobby cannot be stored again: it has a new owner, and goes on from what the database has")
	}
	j.memory.forget(code)
	delete(j.stale, code)
}

var errRepaired = errors.New("the database file has been repaired")

// Repair has a local store make a new file, and returns when all that is in memory is stored there too.
func (j *Journal) Repair(ctx context.Context) (store.Repaired, error) {
	if j.local == nil {
		return store.Repaired{}, errors.New("this server stores in PostgreSQL: repair that with its own tools, such as REINDEX")
	}
	repaired, err := j.local.Repair(ctx)
	if err != nil {
		return repaired, err
	}
	j.update(func(*settlement) {
		j.fileFault = nil
		j.restoreAll(errRepaired)
		repaired.Lost = slices.DeleteFunc(repaired.Lost, func(code string) bool { return j.memory.lobbies[code] != nil })
		repaired.Broken = slices.DeleteFunc(repaired.Broken, func(code string) bool {
			r := j.memory.lobbies[code]
			return r != nil && r.history.count > 0
		})
	})
	j.Log.Warn().Strs("lost", repaired.Lost).Strs("broken", repaired.Broken).Str("replaced", repaired.Replaced).
		Msg("an operator repaired the database")

	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for j.Board.StorageProblem() != "" {
		if !sleep(ctx, tidyPause) {
			return repaired, errors.New("the file was repaired, but storage is still degraded: " + j.Board.StorageProblem())
		}
	}
	return repaired, nil
}
