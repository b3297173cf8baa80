package store

import (
	"container/list"
	"context"
	"database/sql"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// A row for each move would cost a statement and a page each. So a commit appends one row to the table
// `tail`, for all its games, and each game's events move to `events` later, many at a time.
const (
	// Longer makes folding cheaper, and the tail that a start has to read longer.
	foldAfter = 30 * time.Second
	// Games in one transaction. Commits wait behind it.
	foldStep = 64
)

type gameKey struct {
	code string
	game uint64
}

// tail is the table of that name in memory, sorted by game. Only the writer changes it.
type tail struct {
	mu    sync.Mutex
	games map[gameKey]*list.Element
	order *list.List // of *unfolded, oldest first
}

type unfolded struct {
	key      gameKey
	runs     []Run
	firstRow int64
	since    time.Time
}

func (t *tail) addChanges(changes []*Change, row int64, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, change := range changes {
		for _, run := range change.Runs {
			t.add(change.Code, run, row, now)
		}
	}
}

func (t *tail) add(code string, run Run, row int64, now time.Time) {
	key := gameKey{code, run.Game}
	element := t.games[key]
	if element == nil {
		element = t.order.PushBack(&unfolded{key: key, firstRow: row, since: now})
		t.games[key] = element
	}
	game := element.Value.(*unfolded)
	game.runs = Extend(game.runs, run)
}

func (t *tail) runs(key gameKey) []Run {
	t.mu.Lock()
	defer t.mu.Unlock()
	if element := t.games[key]; element != nil {
		return slices.Clone(element.Value.(*unfolded).runs)
	}
	return nil
}

// due returns the games to fold now, and the oldest of the others, if any.
func (t *tail) due(now time.Time) (due []*unfolded, next *unfolded) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for element := t.order.Front(); element != nil; element = element.Next() {
		game := element.Value.(*unfolded)
		if len(due) == foldStep || now.Sub(game.since) < foldAfter {
			return due, game
		}
		due = append(due, game)
	}
	return due, nil
}

func newTail() *tail { return &tail{games: map[gameKey]*list.Element{}, order: list.New()} }

// replace takes over the content of another.
func (t *tail) replace(other *tail) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.games, t.order = other.games, other.order
}

func (t *tail) remove(keys []gameKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, key := range keys {
		if element := t.games[key]; element != nil {
			t.order.Remove(element)
			delete(t.games, key)
		}
	}
}

func (s *sqlite) Fold(_ context.Context, now time.Time) (more bool, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	due, next := s.tail.due(now)
	needed := s.lastRow + 1
	if next != nil {
		needed = next.firstRow
	}
	if len(due) == 0 && needed <= s.trimmed {
		return false, nil
	}
	var folded []gameKey
	err = s.writer.transact(func() error {
		for _, game := range due {
			if err := s.fold(s.writer, game); err != nil {
				return err
			}
			folded = append(folded, game.key)
		}
		return s.writer.exec("DELETE FROM tail WHERE id < ?", needed)
	})
	if rejected(s.noteDamage(err)) && len(folded) < len(due) {
		return true, s.requeue(due[len(folded)], now)
	}
	if err != nil {
		return false, err
	}
	s.tail.remove(folded)
	s.trimmed = needed
	return len(due) == foldStep, nil
}

// requeue writes a game that cannot be folded to the end of the tail again. It stays durable there,
// and the rows before it can go.
func (s *sqlite) requeue(game *unfolded, now time.Time) error {
	row := s.lastRow + 1
	if err := s.writeTail([]*Change{{Code: game.key.code, Runs: game.runs}}); err != nil {
		return s.noteDamage(err)
	}
	s.tail.mu.Lock()
	defer s.tail.mu.Unlock()
	game.firstRow, game.since = row, now
	s.tail.order.MoveToBack(s.tail.games[game.key])
	return nil
}

func (s *sqlite) foldAll(ctx context.Context) error {
	for later := time.Now().Add(foldAfter); ctx.Err() == nil; {
		if more, err := s.Fold(ctx, later); !more || err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *sqlite) fold(to *connections, game *unfolded) error {
	for _, run := range game.runs {
		if err := insertRun(to, game.key.code, run); err != nil {
			return err
		}
	}
	return to.exec("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", game.key.code, int64(game.key.game), s.clock.Now().Add(orphanTTL).UnixMilli())
}

// insertRun keeps the longer of two runs that begin alike: after a restart the tail repeats events
// that were folded before. Of two that are as long, the new one may be the cure for a damaged one.
func insertRun(to *connections, code string, run Run) error {
	const insert = "INSERT INTO events VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body WHERE length(excluded.body) >= length(body)"
	return to.exec(insert, code, int64(run.Game), int64(run.First), sealRun(code, run))
}

func (s *sqlite) loadTail() error {
	loaded, now := newTail(), time.Now()
	err := s.writer.each(func(rows *sql.Rows) error {
		var row int64
		var entries []byte
		if err := rows.Scan(&row, &entries); err != nil {
			return err
		}
		s.lastRow = max(s.lastRow, row)
		if skipped := eachEntry(entries, func(code string, run Run) { loaded.add(code, run, row, now) }); skipped > 0 {
			s.log.Error().Int64("row", row).Int("bytes", skipped).Msg("the journal's tail is damaged; a game that misses events fails when it wakes")
		}
		return nil
	}, "SELECT id, entries FROM tail ORDER BY id")
	if err == nil {
		s.tail.replace(loaded)
		s.trimmed = 1
	}
	return err
}

// eachEntry reads a row of the tail, and returns how many of its bytes belong to no entry.
func eachEntry(entries []byte, take func(code string, run Run)) (skipped int) {
	for len(entries) > 0 {
		code, run, n := consumeEntry(entries)
		if n == 0 {
			// Looking for the next entry byte by byte saves the other games in this row.
			entries, skipped = entries[1:], skipped+1
			continue
		}
		take(code, run)
		entries = entries[n:]
	}
	return skipped
}

// entryOverhead is the most that an entry adds to its code and its events.
const entryOverhead = 4*binary.MaxVarintLen64 + 2*checksumSize

// appendEntry writes code, game, first event and length, a checksum of these four, and the sealed events.
// With two checksums, damage to the events still tells whose they were.
func appendEntry(to []byte, code string, run Run) []byte {
	start := len(to)
	to = protowire.AppendString(to, code)
	to = protowire.AppendVarint(to, run.Game)
	to = protowire.AppendVarint(to, uint64(run.First))
	to = protowire.AppendVarint(to, uint64(checksumSize+len(run.Body)))
	to = binary.LittleEndian.AppendUint32(to, crc32.Checksum(to[start:], castagnoli))
	return appendSealed(to, code, run.Game, run.First, run.Body)
}

// consumeEntry returns a size of 0 if no entry begins here.
func consumeEntry(data []byte) (code string, run Run, size int) {
	name, at := protowire.ConsumeBytes(data)
	if at < 0 {
		return "", Run{}, 0
	}
	var game, first, length uint64
	for _, field := range []*uint64{&game, &first, &length} {
		value, n := protowire.ConsumeVarint(data[at:])
		if n < 0 {
			return "", Run{}, 0
		}
		*field, at = value, at+n
	}
	rest := len(data) - at - checksumSize
	if rest < 0 || length > uint64(rest) || binary.LittleEndian.Uint32(data[at:]) != crc32.Checksum(data[:at], castagnoli) {
		return "", Run{}, 0
	}
	at += checksumSize
	code, size = string(name), at+int(length)
	return code, unsealRun(code, game, uint32(first), data[at:size]), size
}
