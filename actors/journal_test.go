package actors_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/storage/journal"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

type failingDisk struct {
	store.Store
	failing atomic.Bool
}

func (d *failingDisk) Write(ctx context.Context, batch store.Batch) ([]string, error) {
	if d.failing.Load() {
		return nil, errors.New("no space left on device")
	}
	return d.Store.Write(ctx, batch)
}

func TestTheBacklogOutlivesTheJournalsActor(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		opened, err := store.Open(t.Context(), store.Options{Dir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		disk := &failingDisk{Store: opened}
		disk.failing.Store(true)
		j := journal.New(disk, journal.Options{Board: k.Env.Board})
		defer func() {
			disk.failing.Store(false)
			if err := errors.Join(j.Close(t.Context()), disk.Close(t.Context())); err != nil {
				t.Error(err)
			}
		}()
		pid, game := k.Spawn(actors.Journal(k.Env, j)), k.Probe("game")

		events := k.Events(actortest.Deal{Hands: []string{"red_1", "red_2", "red_3"}, Turned: "blue_4"})
		game.Send(pid, &messages.Commit{Id: 1, Code: actortest.Code, Game: 1, Events: events})
		actortest.Expect[*messages.Committed](game)
		if told := actortest.All[*messages.StorageStatus](k.Admission); !told[len(told)-1].Degraded {
			t.Error("admission has not heard at once that it must refuse new games")
		}

		k.Crash("journal")
		game.Send(pid, &messages.Probe{})
		k.Advance(time.Second)
		game.Send(pid, &messages.LoadGame{Id: 2, Code: actortest.Code, Game: 1})
		if loaded := actortest.Expect[*messages.GameLoaded](game); loaded.Id != 2 || len(loaded.Events) != len(events) {
			t.Errorf("got %v", loaded)
		}
		game.Send(pid, &messages.Probe{})
		actortest.Expect[*messages.Probe](game)
	})
}
