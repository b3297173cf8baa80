package crashes

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// faults decides what goes wrong. The seed fixes its draws, but not which goroutine gets each.
type faults struct {
	mu     sync.Mutex
	random *rand.Rand
	healed bool
	// everyKind keeps the test going until each kind of fault has happened, which can take long.
	everyKind bool
	// panics counts by kind, by lifecycle message and by actor.
	panics map[string]int
	writes map[string]int
}

// Tables stay within their restart budget, beyond which a game is meant to fail.
const mostPanicsOfATable = 6

func (f *faults) intercept(kind string, self *actor.PID, message any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	chance, on := 0.02, fmt.Sprintf("%T", message)
	switch message.(type) {
	case *actor.Started, *actor.Restarting, *actor.Stopping, *actor.Stopped:
		chance = 0.2
	}
	if kind == "journal" || kind == "bridge" || kind == "pool" {
		chance /= 4
	}
	spent := (kind == "game" || kind == "lobby") && f.panics["/"+self.Id] >= mostPanicsOfATable
	if f.healed || spent || f.random.Float64() >= chance {
		return
	}
	f.panics[kind]++
	f.panics[on]++
	f.panics["/"+self.Id]++
	panic("a seeded fault")
}

func (f *faults) draw(n int) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.random.IntN(n)
}

var writeFaults = []string{"slow", "hung", "failed", "failed after storing"}

func (f *faults) writeFault() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	i := f.random.IntN(400)
	if f.healed || i >= len(writeFaults) {
		return ""
	}
	f.writes[writeFaults[i]]++
	return writeFaults[i]
}

// missing names a kind of fault that has not happened yet.
func (f *faults) missing(kinds []string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, want := range slices.Concat(kinds, writeFaults, []string{"*actor.Started", "*actor.Stopping"}) {
		if f.panics[want]+f.writes[want] == 0 {
			return want
		}
	}
	return ""
}

func (f *faults) heal() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.healed = true
}

func (f *faults) isHealed() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.healed
}

type faultyStore struct {
	store.Store
	faults *faults
}

func (s faultyStore) Write(ctx context.Context, batch store.Batch) ([]string, error) {
	fault := s.faults.writeFault()
	switch fault {
	case "slow":
		time.Sleep(300 * time.Millisecond)
	case "hung":
		time.Sleep(3 * time.Second)
	case "failed":
		return nil, errors.New("a seeded fault")
	}
	fenced, err := s.Store.Write(ctx, batch)
	if fault == "failed after storing" {
		return nil, errors.New("a seeded fault")
	}
	return fenced, err
}

// browseTables asks for the open tables and stays a while. No game gives the listing or the operator a message to panic on.
func browseTables(s *rig.Inside, stay time.Duration) {
	s.Env.System.Root.Send(s.Env.System.PID(actors.OperatorName), &messages.Probe{})
	if visitor, err := s.Dialer().Try(); err == nil {
		defer visitor.Drop()
		visitor.Send(&messages.Hello{})
		visitor.Send(&messages.ListOpenTables{})
	}
	time.Sleep(stay)
}

func TestAllGamesEndAfterSeededFaults(t *testing.T) {
	playThroughFaults(t, func(s store.Store, f *faults) store.Store {
		f.everyKind = true
		return s
	}, nil, func(_ *testing.T, s *rig.Inside, _ []*rig.Table) {
		s.AwaitHealth("storage is ok", func(h rig.Health) bool { return h.Storage == "ok" })
	})
}

func wantOneResult(t *testing.T, s *rig.Inside, table *rig.Table) {
	t.Helper()
	final := table.Wait()
	s.ResultOf(final)
	table.Abandon()
	lobby := rig.Expect[*messages.LobbyState](t, s.Dialer().Hello(t, table.Token(0)))
	if len(lobby.Games) != 1 || lobby.Games[0].Result != final.GetResult() || lobby.Standings[0].Games != 1 {
		t.Errorf("the game has the result %s, and its lobby is %v", final.GetResult(), lobby)
	}
}

// playThroughFaults plays games on a store that wrap has made, and calls after when all have ended.
// The rig's players check every state against the rules' invariants and against all that was seen before.
func playThroughFaults(t *testing.T, wrap func(store.Store, *faults) store.Store, more rig.Settings, after func(*testing.T, *rig.Inside, []*rig.Table)) {
	t.Parallel()
	f := &faults{random: seeded(t), panics: map[string]int{}, writes: map[string]int{}}
	seams := server.Seams{Intercept: f.intercept, WrapStore: func(s store.Store) store.Store { return faultyStore{wrap(s, f), f} }}
	settings := rig.Fast.With(rig.Roomy, more, rig.Settings{"AI_MOVE_DELAY": "0.1", "TRICK_PAUSE": "0.2", "STAND_IN_AFTER": "2", "LOAD_SAMPLE_INTERVAL": "1"})
	rig.Virtual(t, seams, settings, func(t *testing.T, s *rig.Inside) {
		var tables []*rig.Table
		kinds := []string{"connections", "connection", "lobbies", "lobby", "game", "admission", "monitor", "journal", "bridge", "pool"}
		for step := 0; step < 240 || f.everyKind && f.missing(kinds) != ""; step++ {
			if step > 5000 {
				t.Fatalf("no fault of the kind %q has happened", f.missing(kinds))
			}
			if step < 8 || step%30 == 0 {
				tables = append(tables, rig.Play(t, rig.Plan{Humans: []rig.Dialer{s.Dialer(), s.Dialer()}, Bots: 1 + f.draw(3), Agent: "random",
					Options: &messages.SetOptions{Rounds: new(int32(5))}, Think: 200 * time.Millisecond}))
			}
			tables[f.draw(len(tables))].Drop(f.draw(2))
			browseTables(s, 500*time.Millisecond)
			for _, entry := range s.Env.System.Tree() {
				if !slices.Contains(kinds, entry.Kind) {
					kinds = append(kinds, entry.Kind)
				}
			}
		}
		f.heal()
		for _, table := range tables {
			table.Wait()
		}
		s.AwaitHealth("all is well again", func(h rig.Health) bool {
			return h.ActiveGames == 0 && h.Connections == 2*len(tables) && h.AcceptingGames
		})
		for _, table := range tables {
			wantOneResult(t, s, table)
		}
		after(t, s, tables)
	})
}
