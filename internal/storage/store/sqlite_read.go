package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/wizard/wizard/messages"
)

// read runs a query on a reader, and notes any damage that it meets.
func (s *sqlite) read(scan func(*sql.Rows) error, query string, args ...any) error {
	s.reading.RLock()
	defer s.reading.RUnlock()
	return s.noteDamage(s.reader.each(scan, query, args...))
}

func (s *sqlite) Claim(_ context.Context, code string, create bool) (Claim, error) {
	var claim Claim
	err := s.read(func(rows *sql.Rows) error {
		var record []byte
		err := rows.Scan(&record)
		claim.Lobby, claim.Damage = unsealLobby(code, record)
		return err
	}, "SELECT record FROM lobbies WHERE code = ? AND expires_ms > ?", code, s.clock.Cutoff().UnixMilli())
	if corrupt(err) {
		claim.Damage = fmt.Sprintf("%v: %v", ErrDamaged, err)
	} else if err != nil {
		return Claim{}, err
	}
	claim.Epoch = s.epochs.raise(code, create || claim.Lobby != nil, time.Now())
	return claim, nil
}

func (s *sqlite) Runs(_ context.Context, code string, game uint64) ([]Run, error) {
	// The tail first: what leaves it meanwhile is in the table by then.
	newest := s.tail.runs(gameKey{code, game})
	runs, err := queryRuns(s.read, code, game)
	if corrupt(err) {
		// Finding nothing may mean that all is lost, so the error then stays.
		if found, failure := s.salvageRuns(code, game); failure != nil || len(found)+len(newest) > 0 {
			runs, err = found, failure
		}
	}
	return append(runs, newest...), err
}

func queryRuns(each func(func(*sql.Rows) error, string, ...any) error, code string, game uint64) (runs []Run, err error) {
	err = each(func(rows *sql.Rows) error {
		var first uint32
		var body []byte
		if err := rows.Scan(&first, &body); err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		runs = append(runs, unsealRun(code, game, first, body))
		return nil
	}, "SELECT first, body FROM events WHERE code = ? AND game = ?", code, int64(game))
	if corrupt(err) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return runs, err
}

func (s *sqlite) LatestGame(_ context.Context, code string) (uint64, error) {
	var game int64
	err := s.read(func(rows *sql.Rows) error { return rows.Scan(&game) },
		"SELECT coalesce(max(game), 0) FROM games WHERE code = ? AND expires_ms > ?", code, s.clock.Cutoff().UnixMilli())
	return uint64(game), err
}

// Seats has three ways to the answer, so that no single damaged page keeps every player out.
func (s *sqlite) Seats(_ context.Context, player string) ([]Seat, error) {
	cutoff := s.clock.Cutoff().UnixMilli()
	seats, err := s.querySeats("SELECT code, since_ms FROM seats CROSS JOIN lobbies USING (code) WHERE player = ? AND expires_ms > ?", player, cutoff)
	if corrupt(err) {
		seats, err = s.searchLobbies(player, cutoff)
	}
	if corrupt(err) {
		seats, err = s.querySeats("SELECT code, since_ms FROM seats WHERE player = ?", player)
	}
	if corrupt(err) {
		return nil, nil
	}
	return seats, err
}

func (s *sqlite) querySeats(query string, args ...any) (seats []Seat, err error) {
	err = s.read(func(rows *sql.Rows) error {
		var seat Seat
		err := rows.Scan(&seat.Code, &seat.SinceMs)
		seats = append(seats, seat)
		return err
	}, query, args...)
	return seats, err
}

func (s *sqlite) searchLobbies(player string, cutoff int64) (seats []Seat, err error) {
	err = s.read(func(rows *sql.Rows) error {
		var code string
		var record []byte
		err := rows.Scan(&code, &record)
		lobby, _ := unsealLobby(code, record)
		seats = append(seats, SeatsIn(lobby, player)...)
		return err
	}, "SELECT code, record FROM lobbies NOT INDEXED WHERE instr(record, ?) AND +expires_ms > ?", []byte(player), cutoff)
	return seats, err
}

func (s *sqlite) Tables(_ context.Context, after string, limit int) ([]*messages.StoredTable, error) {
	var tables []*messages.StoredTable
	err := s.read(func(rows *sql.Rows) error {
		var code string
		var record []byte
		err := rows.Scan(&code, &record)
		tables = append(tables, storedTable(code, "", record))
		return err
	}, "SELECT code, record FROM lobbies WHERE code > ? AND +expires_ms > ? ORDER BY code LIMIT ?", after, s.clock.Cutoff().UnixMilli(), limit)
	return tables, err
}

func (s *sqlite) Quotas(context.Context) ([]*messages.Quota, error) {
	s.reading.RLock()
	defer s.reading.RUnlock()
	// Damage is not noted: no move and no seat depends on this table.
	var quotas []*messages.Quota
	err := s.reader.each(func(rows *sql.Rows) error {
		quota := &messages.Quota{}
		quotas = append(quotas, quota)
		return rows.Scan(&quota.Address, &quota.FullMs)
	}, "SELECT address, full_ms FROM quotas WHERE full_ms > ?", s.clock.Cutoff().UnixMilli())
	return quotas, err
}

// epochs fences lobbies in memory. That is enough where one process writes, since no owner outlives
// it, and so waking a lobby costs no write.
type epochs struct {
	mu      sync.Mutex
	last    uint64
	claimed map[string]claimed
}

type claimed struct {
	epoch uint64
	at    time.Time
}

// Within one process, the owner before has long stopped by then.
const claimMemory = 10 * time.Minute

func (e *epochs) raise(code string, remember bool, now time.Time) uint64 {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.last++
	if remember {
		if e.claimed == nil {
			e.claimed = map[string]claimed{}
		}
		e.claimed[code] = claimed{e.last, now}
	}
	return e.last
}

func (e *epochs) owns(code string, epoch uint64) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return epoch >= e.claimed[code].epoch
}

func (e *epochs) forget(now time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	maps.DeleteFunc(e.claimed, func(_ string, c claimed) bool { return now.Sub(c.at) > claimMemory })
}
