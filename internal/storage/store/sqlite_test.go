package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// killed returns a new folder with the files as a kill at this moment would leave them.
func (s *subject) killed() Options {
	s.t.Helper()
	options := onSQLite(s.t)
	for _, name := range []string{FileName, FileName + "-wal"} {
		s.check(os.WriteFile(filepath.Join(options.Dir, name), s.file(name), 0o600))
	}
	return options
}

func (s *subject) file(name string) []byte {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.options.Dir, name))
	s.check(err)
	return content
}

func TestAKillLosesNothingWhateverWasFolded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, onSQLite(t))
		early := s.deal("AAAA", 2)
		time.Sleep(30 * time.Second)
		s.deal("BBBB", 2)
		s.write(&Change{Code: "AAAA", Epoch: early, Runs: bids(1, 2, 2)})
		_, err := s.Local().Fold(t.Context(), time.Now())
		s.check(err)
		s.write(&Change{Code: "AAAA", Epoch: early, Runs: bids(1, 4, 1)})
		if events, tail := s.rows("events"), s.rows("tail"); events != 1 || tail != 3 {
			t.Fatalf("%d rows in events and %d in the tail; only the older game should have been folded", events, tail)
		}

		after := start(t, s.killed())
		for range 2 {
			after.wantEvents("AAAA", 1, 5)
			after.wantEvents("BBBB", 1, 2)
			after.restart()
		}
		if tail := after.rows("tail"); tail != 0 {
			t.Errorf("%d rows are left in the tail", tail)
		}
	})
}

func TestALargeBatchIsSplitIntoRows(t *testing.T) {
	s := start(t, onSQLite(t))
	var changes []*Change
	for i := range 100 {
		changes = append(changes, &Change{Code: fmt.Sprint("C", i), Runs: bids(1, 0, 600)})
	}
	s.write(changes...)
	if rows := s.rows("tail"); rows < 2 {
		t.Errorf("%d rows", rows)
	}
	after := start(t, s.killed())
	for _, change := range changes {
		after.wantEvents(change.Code, 1, 600)
	}
}

func TestAnyDamagedByteOfTheTailCostsOneGame(t *testing.T) {
	codes := []string{"AAAA", "BBBB", "CCCC"}
	var row []byte
	for _, code := range codes {
		row = appendEntry(row, code, bids(1, 0, 2)[0])
	}
	s := start(t, onSQLite(t))
	local := s.Store.(*sqlite)
	var later []byte
	for _, code := range codes {
		later = appendEntry(later, code, bids(1, 2, 1)[0])
	}
	for i := range row {
		damaged := bytes.Clone(row)
		damaged[i] ^= 0x81
		s.check(local.writer.exec("REPLACE INTO tail VALUES (1, ?), (2, ?)", damaged, later))
		s.check(local.loadTail())

		for j, code := range codes {
			if j != i*len(codes)/len(row) {
				s.wantEvents(code, 1, 3)
			} else if _, err := s.events(code, 1); !errors.Is(err, ErrDamaged) {
				t.Fatalf("byte %d: reading %s: %v", i, code, err)
			}
		}
	}
	s.restart()
	if _, err := s.events("CCCC", 1); !errors.Is(err, ErrDamaged) {
		t.Errorf("folding has hidden the damage: %v", err)
	}
}

func TestStartingAndWakingWriteNothing(t *testing.T) {
	s := start(t, onSQLite(t))
	s.deal("AAAA", 3, "ann")
	s.restart()
	s.claim("AAAA", false)
	s.claim("BBBB", true)
	s.wantEvents("AAAA", 1, 3)
	s.sweep(time.Now())
	s.check(s.Store.(*sqlite).foldAll(t.Context()))
	if size := len(s.file(FileName + "-wal")); size > 0 {
		t.Errorf("%d bytes were written", size)
	}
}

func TestCommitsAreSyncedAndPrivate(t *testing.T) {
	s := start(t, Options{Dir: filepath.Join(t.TempDir(), "odd #name%20", "data")})
	s.deal("AAAA", 1)
	var synchronous int
	s.check(s.Store.(*sqlite).writer.db.QueryRow("PRAGMA synchronous").Scan(&synchronous))
	if synchronous != 2 {
		t.Errorf("synchronous is %d, want FULL", synchronous)
	}
	for _, name := range []string{FileName, FileName + "-wal"} {
		info, err := os.Stat(filepath.Join(s.options.Dir, name))
		s.check(err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

func TestWhatIsRefusedIsLeftUntouched(t *testing.T) {
	newer := start(t, onSQLite(t))
	newer.exec("INSERT INTO " + versionTable + " (version_id, is_applied) VALUES (9999, true)")
	foreign := &subject{t: t, options: onSQLite(t)}
	foreign.exec("CREATE TABLE recipes (name)")
	garbage := onSQLite(t)
	newer.check(os.WriteFile(filepath.Join(garbage.Dir, FileName), bytes.Repeat([]byte("no database "), 100), 0o600))

	for want, options := range map[string]Options{"newer version": newer.killed(), "another program": foreign.options, "not a database": garbage} {
		s := &subject{t: t, options: options}
		before := s.file(FileName)
		if _, err := Open(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), FileName) {
			t.Errorf("got %v, want the file's name and %q", err, want)
		}
		if !bytes.Equal(before, s.file(FileName)) {
			t.Errorf("%s: the file has changed", want)
		}
	}
}

func TestABackupHoldsTheTailAndOverwritesNothing(t *testing.T) {
	s := start(t, onSQLite(t))
	s.deal("AAAA", 3, "ann")
	options := onSQLite(t)
	path := filepath.Join(options.Dir, FileName)
	s.check(s.Backup(t.Context(), path))
	if err := s.Backup(t.Context(), path); !errors.Is(err, os.ErrExist) {
		t.Errorf("the second backup: %v", err)
	}
	restored := start(t, options)
	restored.wantEvents("AAAA", 1, 3)
	restored.wantSeats("ann", "AAAA")
}
