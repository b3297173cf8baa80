package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// atEachRest is a context that has something happen between a slow copy's steps.
type atEachRest struct {
	context.Context
	do func()
}

func (c atEachRest) Done() <-chan struct{} {
	c.do()
	return c.Context.Done()
}

// copySlowly fills the store with enough for several steps, and copies it into the folder of another.
func copySlowly(t *testing.T, s *subject, meanwhile func()) (Options, error) {
	s.check(s.Store.(*sqlite).writer.exec("CREATE TABLE filler AS SELECT zeroblob(1 << 20)"))
	options := onSQLite(t)
	file, err := os.Create(filepath.Join(options.Dir, FileName))
	s.check(err)
	defer file.Close()
	return options, s.Store.(SlowCopier).CopySlowly(atEachRest{t.Context(), meanwhile}, file)
}

func TestASlowCopyIsOneInstantWhileCommitsGoOn(t *testing.T) {
	s := start(t, onSQLite(t))
	s.deal("AAAA", 3, "ann")
	rests := 0
	options, err := copySlowly(t, s, func() {
		if rests++; rests > 20 {
			t.Fatal("the copy begins again after each commit")
		}
		s.deal(fmt.Sprint("LATE", rests), 1, "bob")
	})
	if err != nil || rests < 4 {
		t.Fatalf("%d rests: %v", rests, err)
	}
	s.check(verifyBackup(t.Context(), filepath.Join(options.Dir, FileName)))
	if files, _ := os.ReadDir(options.Dir); len(files) != 1 {
		t.Errorf("reading the copy has left %v", files)
	}
	restored := start(t, options)
	restored.wantEvents("AAAA", 1, 3)
	restored.wantSeats("bob")
	// The reader's connection must not stay at that instant.
	for range 2 * readers {
		s.wantEvents("LATE1", 1, 1)
	}
}

func TestASlowCopyGivesWayToARepair(t *testing.T) {
	s := start(t, onSQLite(t))
	repaired := make(chan error)
	_, err := copySlowly(t, s, func() {
		go func() {
			_, err := s.Local().Repair(context.Background())
			repaired <- err
		}()
		for lock := &s.Store.(*sqlite).reading; lock.TryRLock(); runtime.Gosched() {
			lock.RUnlock()
		}
	})
	if err == nil || !strings.Contains(err.Error(), "being repaired") {
		t.Errorf("got %v", err)
	}
	s.check(<-repaired)
}

func TestNoSlowCopyIsMadeOfADamagedFile(t *testing.T) {
	s := start(t, onSQLite(t))
	s.Store.(*sqlite).damage.Store(&ErrDamaged)
	if _, err := copySlowly(t, s, func() {}); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}
