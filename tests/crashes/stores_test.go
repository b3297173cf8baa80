package crashes

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/tests/internal/rig"
)

// rejectingStore never stores one event of one table.
type rejectingStore struct {
	store.Store
	event uint32
	code  atomic.Pointer[string] // of the first table to get that far
}

func (s *rejectingStore) Write(ctx context.Context, batch store.Batch) ([]string, error) {
	for _, change := range batch.Changes {
		for _, run := range change.Runs {
			if run.First > s.event || s.event >= run.First+run.Count {
				continue
			}
			if s.code.CompareAndSwap(nil, new(change.Code)); *s.code.Load() == change.Code {
				return nil, fmt.Errorf("%w: a seeded fault", store.ErrRejected)
			}
		}
	}
	return s.Store.Write(ctx, batch)
}

func TestAStoreThatRejectsOneChangeForGoodKeepsAllOtherGames(t *testing.T) {
	rejecting, dir := &rejectingStore{}, t.TempDir()
	wrap := func(s store.Store, f *faults) store.Store {
		rejecting.Store, rejecting.event = s, uint32(f.draw(40))
		return rejecting
	}
	playThroughFaults(t, wrap, rig.Settings{"DATA_DIR": dir}, func(t *testing.T, s *rig.Inside, tables []*rig.Table) {
		victim := *rejecting.code.Load()
		if s.Health().Storage != "degraded" || !strings.Contains(s.Log.String(), `"lobby":"`+victim+`","moves":true`) {
			t.Error("the server does not say that it has set moves aside")
		}
		for _, table := range tables {
			if table.Code() != victim {
				wantStored(t, rejecting.Store, table)
			}
		}
		if err := s.Stop(); err == nil || !strings.Contains(err.Error(), victim) {
			t.Errorf("the stop says %v", err)
		}
	})
}

// forgettingStore copies its database from time to time, and a little later puts the copy back.
type forgettingStore struct {
	store.Store
	t         *testing.T
	faults    *faults
	dir       string
	copied    bool
	next      time.Time
	forgotten atomic.Int32
}

func (s *forgettingStore) Write(ctx context.Context, batch store.Batch) ([]string, error) {
	if copyPath := filepath.Join(s.dir, "copy.db"); time.Now().After(s.next) && !s.faults.isHealed() {
		var err error
		if s.copied {
			err = errors.Join(putBack(copyPath, filepath.Join(s.dir, store.FileName)), os.Remove(copyPath))
			s.forgotten.Add(1)
		} else {
			err = s.Backup(ctx, copyPath)
		}
		if err != nil {
			s.t.Error(err)
		}
		s.copied, s.next = !s.copied, time.Now().Add(time.Duration(500+s.faults.draw(10_000))*time.Millisecond)
	}
	return s.Store.Write(ctx, batch)
}

func putBack(copyPath, path string) error {
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(30000)")
	if err != nil {
		return err
	}
	script := "ATTACH '" + copyPath + "' AS earlier; BEGIN IMMEDIATE;"
	for table := range strings.FieldsSeq("lobbies seats games events tail quotas results") {
		script += fmt.Sprintf("DELETE FROM main.%[1]s; INSERT INTO main.%[1]s SELECT * FROM earlier.%[1]s;", table)
	}
	_, err = db.Exec(script + "COMMIT")
	return errors.Join(err, db.Close())
}

func TestAStoreThatForgetsItsLastCommitsGetsThemAgain(t *testing.T) {
	forgetting := &forgettingStore{t: t, dir: t.TempDir()}
	wrap := func(s store.Store, f *faults) store.Store {
		forgetting.Store, forgetting.faults = s, f
		return forgetting
	}
	playThroughFaults(t, wrap, rig.Settings{"DATA_DIR": forgetting.dir}, func(t *testing.T, s *rig.Inside, tables []*rig.Table) {
		time.Sleep(10 * time.Second)
		if times := forgetting.forgotten.Load(); times < 3 || s.Health().Storage != "ok" {
			t.Fatalf("the store has forgotten %d times, and storage is %s", times, s.Health().Storage)
		}
		for _, table := range tables {
			wantStored(t, forgetting.Store, table)
		}
	})
}

// wantStored asks the store itself, since the journal would answer from its memory.
func wantStored(t *testing.T, s store.Store, table *rig.Table) {
	t.Helper()
	game, err := s.LatestGame(t.Context(), table.Code())
	runs, runsErr := s.Runs(t.Context(), table.Code(), game)
	events, eventsErr := store.Events(runs)
	moves := int32(0)
	for _, event := range events {
		if event.GetMove() != nil {
			moves++
		}
	}
	if err := errors.Join(err, runsErr, eventsErr); err != nil || moves != table.Wait().Seq {
		t.Errorf("the store has %d of the %d moves of %s: %v", moves, table.Wait().Seq, table.Code(), err)
	}
}
