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
	order list.List // of *unfolded, oldest first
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
			if err := s.fold(game, now); err != nil {
				return err
			}
			folded = append(folded, game.key)
		}
		return s.writer.exec("DELETE FROM tail WHERE id < ?", needed)
	})
	if corrupt(err) && len(folded) < len(due) {
		// It cannot be read back either, and must not hold up the others for good.
		lost := due[len(folded)].key
		s.log.Error().Err(err).Str("lobby", lost.code).Uint64("game", lost.game).Msg("a game's record is damaged")
		s.tail.remove([]gameKey{lost})
	}
	if err != nil {
		return false, err
	}
	s.tail.remove(folded)
	s.trimmed = needed
	return len(due) == foldStep, nil
}

func (s *sqlite) foldAll(ctx context.Context) error {
	for ctx.Err() == nil {
		if more, err := s.Fold(ctx, time.Now().Add(foldAfter)); !more {
			return err
		}
	}
	return ctx.Err()
}

func (s *sqlite) fold(game *unfolded, now time.Time) error {
	code, number := game.key.code, int64(game.key.game)
	for _, run := range game.runs {
		// After a restart the tail repeats events that were folded before.
		const insert = "INSERT INTO events VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body WHERE length(excluded.body) > length(body)"
		if err := s.writer.exec(insert, code, number, int64(run.First), sealRun(nil, code, run)); err != nil {
			return err
		}
	}
	return s.writer.exec("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", code, number, now.Add(orphanTTL).UnixMilli())
}

func (s *sqlite) loadTail() error {
	s.tail.games, s.trimmed = map[gameKey]*list.Element{}, 1
	now := time.Now()
	return s.reader.each(func(rows *sql.Rows) error {
		var entries []byte
		if err := rows.Scan(&s.lastRow, &entries); err != nil {
			return err
		}
		skipped := 0
		for len(entries) > 0 {
			code, run, n := consumeEntry(entries)
			if n == 0 {
				// Looking for the next entry byte by byte saves the other games in this row.
				entries, skipped = entries[1:], skipped+1
				continue
			}
			s.tail.add(code, run, s.lastRow, now)
			entries = entries[n:]
		}
		if skipped > 0 {
			s.log.Error().Int64("row", s.lastRow).Int("bytes", skipped).Msg("the journal's tail is damaged; a game that misses events fails when it wakes")
		}
		return nil
	}, "SELECT id, entries FROM tail ORDER BY id")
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
