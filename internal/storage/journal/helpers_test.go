package journal

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// faulty is a real store whose writes can be made to fail or to hang.
type faulty struct {
	store.Store
	shared bool // it poses as a store that others write to as well
	fault  atomic.Pointer[func() error]
	reject atomic.Pointer[func(*store.Change) bool]
	writes atomic.Int64
}

func (f *faulty) Write(ctx context.Context, batch store.Batch) ([]string, error) {
	if fault := f.fault.Load(); fault != nil {
		if err := (*fault)(); err != nil {
			return nil, err
		}
	}
	if reject := f.reject.Load(); reject != nil && slices.ContainsFunc(batch.Changes, *reject) {
		return nil, store.ErrRejected
	}
	f.writes.Add(1)
	return f.Store.Write(ctx, batch)
}

func (f *faulty) Local() store.Local {
	if f.shared {
		return nil
	}
	return f.Store.Local()
}

func (f *faulty) set(fault func() error) { f.fault.Store(&fault) }

func (f *faulty) heal() {
	f.fault.Store(nil)
	f.reject.Store(nil)
}

// harness is a journal with calls that wait for their answers.
type harness struct {
	*Journal
	disk *faulty
	t    testing.TB
	ids  atomic.Uint64

	closeOnce sync.Once
}

type setup struct {
	store   store.Options
	journal Options
	shared  bool
}

func open(t testing.TB, s setup) *harness {
	t.Helper()
	if s.store.Dir == "" {
		s.store.Dir = t.TempDir()
	}
	opened, err := store.Open(context.Background(), s.store)
	if err != nil {
		t.Fatal(err)
	}
	d := &harness{disk: &faulty{Store: opened, shared: s.shared}, t: t}
	d.Journal = New(d.disk, s.journal)
	t.Cleanup(d.close)
	return d
}

func (d *harness) close() {
	d.closeOnce.Do(func() {
		d.disk.heal()
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		if err := d.Close(ctx); err != nil {
			d.t.Error(err)
		}
		if err := d.disk.Close(ctx); err != nil {
			d.t.Error(err)
		}
	})
}

// pending is a request on its way.
type pending chan proto.Message

func (d *harness) send(request proto.Message) pending {
	answers := make(pending, 8)
	answer := func(m proto.Message) { answers <- m }
	m := request.ProtoReflect()
	if id := m.Descriptor().Fields().ByName("id"); !m.Has(id) {
		m.Set(id, protoreflect.ValueOfUint64(d.ids.Add(1)))
	}
	if commit, ok := request.(*messages.Commit); ok {
		d.Commit(commit, answer)
	} else {
		d.Read(request, answer)
	}
	return answers
}

func await[A proto.Message](d *harness, answers pending) (answer A) {
	d.t.Helper()
	select {
	case m := <-answers:
		return m.(A)
	case <-time.After(time.Minute):
		d.t.Fatalf("no %T came", answer)
		return answer
	}
}

func (d *harness) commit(commit *messages.Commit) {
	d.t.Helper()
	if await[*messages.Committed](d, d.send(commit)).Fenced {
		d.t.Fatalf("fenced: %v", commit)
	}
}

func (d *harness) load(code string, create bool) *messages.LobbyLoaded {
	d.t.Helper()
	return await[*messages.LobbyLoaded](d, d.send(&messages.LoadLobby{Code: code, Create: create}))
}

// seat stores a new lobby whose game is 1, and returns its epoch.
func (d *harness) seat(code string, players ...string) uint64 {
	d.t.Helper()
	epoch := d.load(code, true).Epoch
	d.commit(row(code, epoch, players...))
	return epoch
}

func (d *harness) wantSeat(player, code string) {
	d.t.Helper()
	if got := await[*messages.SeatFound](d, d.send(&messages.FindSeat{Player: player})).Code; got != code {
		d.t.Fatalf("%s sits at %q, want %q", player, got, code)
	}
}

func (d *harness) wantMoves(code string, count int) {
	d.t.Helper()
	d.checkMoves(await[*messages.GameLoaded](d, d.send(&messages.LoadGame{Code: code, Game: 1})), count)
}

func (d *harness) checkMoves(loaded *messages.GameLoaded, count int) {
	d.t.Helper()
	if len(loaded.Events) != count || loaded.Damage != "" {
		d.t.Fatalf("%d events and the damage %q, want %d", len(loaded.Events), loaded.Damage, count)
	}
	for i, event := range loaded.Events {
		if bid := event.GetMove().GetMove().GetBid(); int(bid) != i {
			d.t.Fatalf("event %d was committed as %d", i, bid)
		}
	}
}

func (d *harness) degraded() bool { return d.Board.StorageDegraded.Load() }

func (d *harness) awaitDegraded(want bool) {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); d.degraded() != want; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("degraded is still %v", !want)
		}
	}
}

func row(code string, epoch uint64, players ...string) *messages.Commit {
	now := time.Now()
	until := now.Add(time.Hour).UnixMilli()
	lobby := &messages.LobbyRecord{Code: code, Game: 1, ExpiresMs: until, GameExpiresMs: until}
	for _, player := range players {
		lobby.Seats = append(lobby.Seats, &messages.SeatRecord{Player: player, SinceMs: now.UnixMilli()})
	}
	return &messages.Commit{Code: code, Epoch: epoch, Lobby: lobby}
}

// move is an event of game 1 that carries its own number.
func move(code string, epoch uint64, number int) *messages.Commit {
	made := &messages.MoveMade{Seat: 1, Move: &messages.Move{Kind: &messages.Move_Bid{Bid: int32(number)}}}
	return &messages.Commit{Code: code, Epoch: epoch, Game: 1, First: uint32(number), Events: []*messages.Event{{Kind: &messages.Event_Move{Move: made}}}}
}
