package journal

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
	"pgregory.net/rapid"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
)

func TestMain(m *testing.M) {
	defer storetest.StopShared()
	m.Run()
}

// wholeGame returns the events of a game of four.
func wholeGame(t testing.TB) []*messages.Event {
	game, err := rules.NewGame(4, rules.Options{})
	events := []*messages.Event{convert.BeganEvent(&game)}
	for err == nil && !game.Finished() {
		if game.NeedsDeal() {
			events = append(events, convert.DealEvent(game.NextDeal(rules.SecureRand())))
		} else {
			view := game.View(game.Turn())
			events = append(events, convert.MoveEvent(game.Turn(), view.Moves()[0]))
		}
		err = convert.Apply(&game, events[len(events)-1])
	}
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func TestAHistoryGivesBackItsEventsHoweverTheyCame(t *testing.T) {
	events, words := wholeGame(t), &dictionary{}
	rapid.Check(t, func(t *rapid.T) {
		var h history
		for int(h.count) < len(events) {
			first := rapid.IntRange(max(0, int(h.count)-3), int(h.count)).Draw(t, "first")
			run, _ := store.NewRun(1, uint32(first), events[first:min(len(events), first+rapid.IntRange(4, 200).Draw(t, "count"))])
			h.extend(run, words)
		}
		want, _ := store.NewRun(1, 0, events)
		if got := h.unpack(1, words); got.Count != want.Count || !bytes.Equal(got.Body, want.Body) {
			t.Fatal("the events differ")
		}
	})
}

// BenchmarkMemory reports what the journal remembers of a table of four at the end of its game.
func BenchmarkMemory(b *testing.B) {
	const tables = 1000
	run, _ := store.NewRun(1, 0, wholeGame(b))
	live := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	for b.Loop() {
		m, before := newMemory(&store.Clock{}), live()
		for i := range tables {
			seat := func(n int) string { return fmt.Sprintf("%021d%d", i, n) }
			lobby := row(fmt.Sprint("C", i), 1, seat(0), seat(1), seat(2), seat(3)).Lobby
			m.note(&store.Change{Code: lobby.Code, Lobby: lobby, Runs: []store.Run{run}}, time.Now())
		}
		b.ReportMetric(float64(live()-before)/tables, "B/table")
		b.ReportMetric(float64(len(run.Body)), "B/unpacked")
		runtime.KeepAlive(m)
	}
}

func (d *harness) wantStored(code string, count int) {
	d.t.Helper()
	runs, err := d.disk.Runs(context.Background(), code, 1)
	if events, _ := store.Events(runs); err != nil || len(events) != count {
		d.t.Fatalf("the store has %d events of %s, want %d: %v", len(events), code, count, err)
	}
}

func TestMoreLobbiesThanOneWriteTakesAreStoredAgain(t *testing.T) {
	url := storetest.SharedPostgres(t).NewURL(t)
	d := open(t, setup{store: store.Options{URL: url}})
	epochs := map[string]uint64{}
	playAll := func(commit func(code string) *messages.Commit, only int) {
		var answers []pending
		for code := range epochs {
			if len(answers) < only {
				answers = append(answers, d.send(commit(code)))
			}
		}
		for _, answer := range answers {
			if await[*messages.Committed](d, answer).Fenced {
				t.Fatal("a commit was fenced")
			}
		}
	}
	for i := range restoreStep + 50 {
		code := fmt.Sprint("C", i)
		epochs[code] = d.load(code, true).Epoch
	}
	playAll(func(code string) *messages.Commit { return row(code, epochs[code], code) }, len(epochs))
	playAll(func(code string) *messages.Commit { return move(code, epochs[code], 0) }, len(epochs))

	if err := storetest.Exec(url, "TRUNCATE secrets, lobbies, games, events; ALTER SEQUENCE epochs RESTART"); err != nil {
		t.Fatal(err)
	}
	d.wantSeat("C7", "C7")
	moves := map[string]int{}
	playAll(func(code string) *messages.Commit { moves[code]++; return move(code, epochs[code], 1) }, restoreStep+20)
	d.awaitDegraded(false)
	for code := range epochs {
		d.wantStored(code, 1+moves[code])
	}
	if loaded := d.load("C7", false); loaded.Lobby == nil || loaded.Epoch <= epochs["C7"] {
		t.Errorf("a lobby under epoch %d is loaded as %v", epochs["C7"], loaded)
	}
}

func TestALobbyThatCannotBeStoredAgainIsNamed(t *testing.T) {
	url := storetest.SharedPostgres(t).NewURL(t)
	var log bytes.Buffer
	d := open(t, setup{store: store.Options{URL: url}, journal: Options{Log: zerolog.New(zerolog.SyncWriter(&log))}})
	epoch := d.seat("AAAA", "ann")
	if err := storetest.Exec(url, "DELETE FROM secrets; UPDATE lobbies SET epoch = 1000"); err != nil {
		t.Fatal(err)
	}
	if !await[*messages.Committed](d, d.send(move("AAAA", epoch, 0))).Fenced {
		t.Error("it was not fenced")
	}
	if d.close(); !bytes.Contains(log.Bytes(), []byte(`"lobby":"AAAA","message":"a lobby cannot be stored again`)) {
		t.Errorf("the log is %s", &log)
	}
}

func TestARejectedRestoreOutlivesTheLobbysNextWaking(t *testing.T) {
	url := storetest.SharedPostgres(t).NewURL(t)
	d := open(t, setup{store: store.Options{URL: url}})
	d.commit(move("AAAA", d.seat("AAAA", "ann"), 0))
	d.disk.reject.Store(new(func(c *store.Change) bool { return len(c.Runs) > 0 && c.Runs[0].First == 0 }))
	if err := storetest.Exec(url, "DELETE FROM secrets; DELETE FROM events"); err != nil {
		t.Fatal(err)
	}
	other := d.seat("BBBB", "bob") // answered after the restore has been tried
	if !d.Board.StorageUnsafe.Load() {
		t.Error("a move is in memory only, and storage counts as safe")
	}

	epoch := d.load("AAAA", false).Epoch
	d.wantMoves("AAAA", 1)
	d.send(move("AAAA", epoch, 1))
	d.commit(row("BBBB", other, "bob")) // answered after the move has been tried
	d.disk.heal()
	d.commit(move("AAAA", epoch, 1))
	d.wantStored("AAAA", 2)
}

func TestWhatIsSetAsideIsReadAndIsStoredWhenItCanBe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := open(t, setup{})
		epochs := map[string]uint64{}
		for _, code := range []string{"AAAA", "BBBB", "CCCC", "DDDD"} {
			epochs[code] = d.seat(code, code)
		}
		d.disk.reject.Store(new(func(c *store.Change) bool {
			return c.Code == "AAAA" && c.Lobby != nil || slices.Contains([]string{"BBBB", "CCCC"}, c.Code)
		}))
		d.send(row("AAAA", epochs["AAAA"], "ann"))
		for i := range 3 {
			for _, code := range []string{"AAAA", "BBBB", "DDDD"} {
				d.commit(move(code, epochs[code], i))
			}
		}
		d.wantStored("AAAA", 3)
		d.wantStored("DDDD", 3)
		d.wantMoves("BBBB", 3)
		d.wantSeat("ann", "AAAA")
		if pass(time.Minute); d.Board.StorageOK() || d.degraded() {
			t.Error("two lobbies must show in the status, and refuse no new game")
		}
		if d.commit(move("CCCC", epochs["CCCC"], 0)); !d.degraded() {
			t.Error("with three, new games must be refused")
		}

		d.disk.heal()
		if pass(retryEvery + foldEvery); !d.Board.StorageOK() {
			t.Error(d.Board.StorageProblem())
		}
		d.wantStored("BBBB", 3)
	})
}
