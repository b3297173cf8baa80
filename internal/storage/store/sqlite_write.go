package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wizard/wizard/messages"
)

// A longer row of the tail is split, so that catching up never needs one huge buffer.
const tailRowSize = 256 << 10

func (s *sqlite) Write(_ context.Context, batch Batch) (fenced []string, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()

	changes := make([]*Change, 0, len(batch.Changes))
	onlyEvents, size := len(batch.Quotas) == 0, 0
	for _, change := range batch.Changes {
		if !change.Owned && !s.Owns(change.Code, change.Epoch) {
			fenced = append(fenced, change.Code)
			continue
		}
		changes = append(changes, change)
		onlyEvents = onlyEvents && change.Lobby == nil && !change.Delete && len(change.Keep)+len(change.Results) == 0
		for _, run := range change.Runs {
			size += len(change.Code) + len(run.Body) + entryOverhead
		}
	}

	firstRow := s.lastRow + 1
	if onlyEvents && size < tailRowSize {
		err = s.noteDamage(s.writeTail(changes)) // one statement is a transaction by itself
	} else {
		err = s.writer.transact(func() error {
			if err := s.writeQuotas(batch.Quotas); err != nil {
				return err
			}
			return s.noteDamage(s.writeChanges(changes))
		})
	}
	if err != nil {
		s.seated = nil
		if rejected(err) {
			err = fmt.Errorf("%w: %w", ErrRejected, err)
		}
		return nil, err
	}
	s.tail.addChanges(changes, firstRow, time.Now())
	return fenced, nil
}

func (s *sqlite) writeChanges(changes []*Change) error {
	for _, change := range changes {
		if err := s.writeLobby(change); err != nil {
			return err
		}
		for game, until := range change.Keep {
			const keep = "INSERT INTO games VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET expires_ms = excluded.expires_ms"
			if err := s.writer.exec(keep, change.Code, int64(game), until); err != nil {
				return err
			}
		}
		for _, result := range change.Results {
			if err := insertResult(s.writer, result); err != nil {
				return err
			}
		}
	}
	return s.writeTail(changes)
}

func insertResult(to *connections, r Result) error {
	return to.exec("INSERT INTO results VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", r.finishedMs, r.origin, r.ID, r.record)
}

func (s *sqlite) writeQuotas(quotas []*messages.Quota) error {
	for _, quota := range quotas {
		const spend = "INSERT INTO quotas VALUES (?, ?) ON CONFLICT DO UPDATE SET full_ms = max(excluded.full_ms, full_ms + ?)"
		if err := s.writer.exec(spend, quota.Address, quota.FullMs, takeSpent(quota)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sqlite) writeLobby(change *Change) error {
	if change.Delete {
		return s.deleteLobby(change.Code)
	}
	if change.Lobby == nil {
		return nil
	}
	record, err := sealLobby(change.Code, change.Lobby)
	if err != nil {
		return err
	}
	if err := s.writer.exec("REPLACE INTO lobbies VALUES (?, ?, ?)", change.Code, change.Lobby.ExpiresMs, record); err != nil {
		return err
	}
	return s.writeSeats(change.Code, change.Lobby)
}

// Most changes to a lobby come in a burst and leave its players alone. Rewriting them would be half
// of the work, so those of recent lobbies are remembered.
const rememberedLobbies = 4096

func (s *sqlite) writeSeats(code string, lobby *messages.LobbyRecord) error {
	humans := indexed(lobby)
	same := func(a, b *messages.SeatRecord) bool { return a.Player == b.Player && a.SinceMs == b.SinceMs }
	if stored, known := s.seated[code]; known && slices.EqualFunc(stored, humans, same) {
		return nil
	}
	if err := s.writer.exec("DELETE FROM seats WHERE code = ?", code); err != nil {
		return err
	}
	if err := insertSeats(s.writer, code, humans); err != nil {
		return err
	}
	if s.seated == nil || len(s.seated) >= rememberedLobbies {
		s.seated = map[string][]*messages.SeatRecord{}
	}
	s.seated[code] = humans
	return nil
}

func insertSeats(to *connections, code string, seats []*messages.SeatRecord) error {
	for _, seat := range seats {
		if err := to.exec("REPLACE INTO seats VALUES (?, ?, ?)", code, seat.Player, seat.SinceMs); err != nil {
			return err
		}
	}
	return nil
}

func (s *sqlite) deleteLobby(code string) error {
	delete(s.seated, code)
	if err := s.writer.exec("DELETE FROM lobbies WHERE code = ?", code); err != nil {
		return err
	}
	return s.writer.exec("DELETE FROM seats WHERE code = ?", code)
}

func (s *sqlite) writeTail(changes []*Change) error {
	s.buffer = s.buffer[:0]
	for i, change := range changes {
		for _, run := range change.Runs {
			s.buffer = appendEntry(s.buffer, change.Code, run)
		}
		if len(s.buffer) >= tailRowSize || i == len(changes)-1 && len(s.buffer) > 0 {
			// Counted before it is known to be stored: a commit that failed may still have gone through.
			s.lastRow++
			if err := s.writer.exec("INSERT INTO tail VALUES (?, ?)", s.lastRow, s.buffer); err != nil {
				return err
			}
			s.buffer = s.buffer[:0]
		}
	}
	return nil
}

func (s *sqlite) Sweep(ctx context.Context, cutoff time.Time) (more bool, err error) {
	s.epochs.forget(time.Now())
	moreResults, resultsErr := s.sweep(ctx, cutoff)
	s.writing.Lock()
	defer s.writing.Unlock()

	// Each table has a transaction of its own, so that a damaged one does not keep the others from being swept.
	moreLobbies, lobbiesErr := s.sweepLobbies(cutoff.UnixMilli())
	moreGames, gamesErr := s.sweepGames(cutoff.UnixMilli())
	quotasErr := s.writer.exec("DELETE FROM quotas WHERE full_ms <= ?", cutoff.UnixMilli())
	return moreLobbies || moreGames || moreResults, errors.Join(resultsErr, s.noteDamage(lobbiesErr), s.noteDamage(gamesErr), quotasErr)
}

func (s *sqlite) sweepLobbies(cutoff int64) (more bool, err error) {
	var lobbies []string
	err = s.writer.each(func(rows *sql.Rows) error {
		lobbies = append(lobbies, "")
		return rows.Scan(&lobbies[len(lobbies)-1])
	}, "SELECT code FROM lobbies WHERE expires_ms <= ? LIMIT ?", cutoff, sweepStep)
	if err != nil || len(lobbies) == 0 {
		return false, err
	}
	err = s.writer.transact(func() error {
		for _, code := range lobbies {
			if err := s.deleteLobby(code); err != nil {
				return err
			}
		}
		return nil
	})
	return err == nil && len(lobbies) == sweepStep, err
}

func (s *sqlite) sweepGames(cutoff int64) (more bool, err error) {
	var games []gameKey
	err = s.writer.each(func(rows *sql.Rows) error {
		var code string
		var game int64
		err := rows.Scan(&code, &game)
		games = append(games, gameKey{code, uint64(game)})
		return err
	}, "SELECT code, game FROM games WHERE expires_ms <= ? LIMIT ?", cutoff, sweepStep)
	if err != nil || len(games) == 0 {
		return false, err
	}
	err = s.writer.transact(func() error {
		for _, key := range games {
			for _, table := range []string{"games", "events"} {
				if err := s.writer.exec("DELETE FROM "+table+" WHERE code = ? AND game = ?", key.code, int64(key.game)); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	s.tail.remove(games)
	return len(games) == sweepStep, nil
}
