package store

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
)

func TestMain(m *testing.M) {
	defer storetest.StopShared()
	m.Run()
}

// subject is an open store, with calls that fail the test on an error.
type subject struct {
	Store
	t       testing.TB
	options Options
}

func onSQLite(t testing.TB) Options { return Options{Dir: t.TempDir()} }

func onPostgres(t testing.TB) Options {
	return Options{Dir: t.TempDir(), URL: storetest.SharedPostgres(t).NewURL(t)}
}

// onBoth runs a test of the conformance suite.
func onBoth(t *testing.T, test func(t *testing.T, s *subject)) {
	t.Run("sqlite", func(t *testing.T) { test(t, start(t, onSQLite(t))) })
	t.Run("postgres", func(t *testing.T) { test(t, start(t, onPostgres(t))) })
}

func start(t testing.TB, options Options) *subject {
	t.Helper()
	s := &subject{t: t, options: options}
	s.start()
	t.Cleanup(s.stop)
	return s
}

func (s *subject) start() {
	s.t.Helper()
	var err error
	s.Store, err = Open(context.Background(), s.options)
	s.check(err)
}

func (s *subject) stop() {
	s.t.Helper()
	if s.Store != nil {
		s.check(s.Close(context.Background()))
		s.Store = nil
	}
}

func (s *subject) restart() {
	s.t.Helper()
	s.stop()
	s.start()
}

func (s *subject) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *subject) claim(code string, create bool) Claim {
	s.t.Helper()
	claim, err := s.Claim(context.Background(), code, create)
	s.check(err)
	return claim
}

func (s *subject) write(changes ...*Change) (fenced []string) {
	s.t.Helper()
	fenced, err := s.Write(context.Background(), Batch{Changes: changes})
	s.check(err)
	return fenced
}

// deal stores a lobby with game 1 and its first events, and returns its epoch.
func (s *subject) deal(code string, events uint32, players ...string) uint64 {
	s.t.Helper()
	epoch := s.claim(code, true).Epoch
	s.write(&Change{Code: code, Epoch: epoch, Lobby: lobbyOf(code, players...), Keep: map[uint64]int64{1: inAnHour()}, Runs: bids(1, 0, events)})
	return epoch
}

func (s *subject) events(code string, game uint64) ([]*messages.Event, error) {
	runs, err := s.Runs(context.Background(), code, game)
	if err != nil {
		return nil, err
	}
	return Events(runs)
}

// wantEvents expects what bids made, from 0 up to count.
func (s *subject) wantEvents(code string, game uint64, count int) {
	s.t.Helper()
	events, err := s.events(code, game)
	s.check(err)
	if len(events) != count {
		s.t.Fatalf("game %d of %s has %d events, want %d", game, code, len(events), count)
	}
	for i, event := range events {
		if bid := event.GetMove().GetMove().GetBid(); int(bid) != i {
			s.t.Fatalf("event %d of %s is the one that was written as %d", i, code, bid)
		}
	}
}

func (s *subject) wantSeats(player string, codes ...string) {
	s.t.Helper()
	seats, err := s.Seats(context.Background(), player)
	s.check(err)
	var got []string
	for _, seat := range seats {
		got = append(got, seat.Code)
	}
	if slices.Sort(got); !slices.Equal(got, codes) {
		s.t.Fatalf("%s sits at %v, want %v", player, got, codes)
	}
}

func (s *subject) sweep(now time.Time) {
	s.t.Helper()
	for more := true; more; {
		var err error
		more, err = s.Sweep(context.Background(), now)
		s.check(err)
	}
}

func (s *subject) rows(table string) (count int) {
	s.t.Helper()
	query := "SELECT count(*) FROM " + table
	if local, ok := s.Store.(*sqlite); ok {
		s.check(local.reader.db.QueryRow(query).Scan(&count))
	} else {
		s.check(storetest.Exec(s.options.URL, query, &count))
	}
	return count
}

// tamper runs SQL between a stop and a start.
func (s *subject) tamper(statement string) {
	s.t.Helper()
	s.stop()
	s.exec(statement)
	s.start()
}

func (s *subject) exec(statement string) {
	s.t.Helper()
	if s.options.URL != "" {
		s.check(storetest.Exec(s.options.URL, statement))
		return
	}
	direct, err := connect(s.options.Dir+"/"+FileName, "", 1)
	s.check(err)
	s.check(direct.exec(statement))
	s.check(direct.close())
}

// bids makes events that carry their own numbers.
func bids(game uint64, first, count uint32) []Run {
	var events []*messages.Event
	for i := range count {
		move := &messages.Move{Kind: &messages.Move_Bid{Bid: int32(first + i)}}
		events = append(events, &messages.Event{Kind: &messages.Event_Move{Move: &messages.MoveMade{Seat: 1, Move: move}}})
	}
	run, _ := NewRun(game, first, events)
	return []Run{run}
}

func lobbyOf(code string, players ...string) *messages.LobbyRecord {
	lobby := &messages.LobbyRecord{Code: code, ExpiresMs: inAnHour(), Seats: []*messages.SeatRecord{{Name: "Bot'; --", Agent: "random"}}}
	for i, player := range players {
		lobby.Seats = append(lobby.Seats, &messages.SeatRecord{Name: "Zoë", Player: player, SinceMs: int64(100 + i)})
	}
	return lobby
}

func inAnHour() int64 { return time.Now().Add(time.Hour).UnixMilli() }
