package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/wizard/wizard/messages"
)

func TestWhatWasWrittenIsThereAfterARestart(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		secret, lobby := s.Secret(), lobbyOf("AAAA", "ann", "bob")
		s.write(&Change{Code: "AAAA", Epoch: s.claim("AAAA", true).Epoch, Lobby: lobby, Runs: bids(1<<62, 0, 3)})
		s.restart()

		if got := s.claim("AAAA", false).Lobby; !proto.Equal(got, lobby) {
			t.Errorf("the lobby is %v, want %v", got, lobby)
		}
		s.wantEvents("AAAA", 1<<62, 3)
		if seats, _ := s.Seats(t.Context(), "bob"); !slices.Equal(seats, []Seat{{"AAAA", 101}}) {
			t.Errorf("bob's seats are %v", seats)
		}
		if len(secret) != 32 || !bytes.Equal(secret, s.Secret()) || bytes.Equal(secret, start(t, onSQLite(t)).Secret()) {
			t.Error("the secret must be 32 bytes, stay the same, and differ between databases")
		}
	})
}

func TestAnOldOwnerIsFencedAndTheRestOfItsBatchIsStored(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		old, other := s.deal("AAAA", 2, "ann"), s.deal("BBBB", 2)
		current := s.claim("AAAA", false).Epoch

		fenced := s.write(
			&Change{Code: "AAAA", Epoch: old, Lobby: lobbyOf("AAAA", "eve"), Runs: bids(1, 2, 1), Keep: map[uint64]int64{2: inAnHour()}},
			&Change{Code: "BBBB", Epoch: other, Runs: bids(1, 2, 1)})
		fenced = append(fenced, s.write(&Change{Code: "AAAA", Epoch: old, Runs: bids(1, 2, 1)})...)
		fenced = append(fenced, s.write(&Change{Code: "AAAA", Epoch: old, Delete: true})...)
		if !slices.Equal(fenced, []string{"AAAA", "AAAA", "AAAA"}) {
			t.Fatalf("fenced: %v", fenced)
		}
		s.wantEvents("AAAA", 1, 2)
		s.wantEvents("BBBB", 1, 3)
		s.wantSeats("ann", "AAAA")
		s.wantSeats("eve")
		if latest, _ := s.LatestGame(t.Context(), "AAAA"); latest != 1 {
			t.Errorf("the latest game is %d", latest)
		}
		s.write(&Change{Code: "AAAA", Epoch: current, Runs: bids(1, 2, 1)})
		s.wantEvents("AAAA", 1, 3)
	})
}

func TestRepeatsAndOverlapsAreHarmless(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		epoch, game := s.deal("AAAA", 1), uint64(1)
		rapid.Check(t, func(t *rapid.T) {
			game++
			end := uint32(0)
			for range rapid.IntRange(1, 3).Draw(t, "writes") {
				change := &Change{Code: "AAAA", Epoch: epoch}
				for range rapid.IntRange(1, 3).Draw(t, "runs") {
					first, count := rapid.Uint32Range(0, end).Draw(t, "first"), rapid.Uint32Range(1, 4).Draw(t, "count")
					change.Runs, end = append(change.Runs, bids(game, first, count)...), max(end, first+count)
				}
				s.write(change)
				if local, ok := s.Store.(*sqlite); ok && rapid.Bool().Draw(t, "fold") {
					s.check(local.foldAll(t.Context()))
				}
			}
			s.wantEvents("AAAA", game, int(end))
		})
	})
}

func TestALobbyIsOneRowThatIsOverwritten(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		epoch := s.deal("AAAA", 1, "ann", "bob")
		s.deal("BBBB", 1, "bob")
		s.write(&Change{Code: "AAAA", Epoch: epoch, Lobby: lobbyOf("AAAA", "bob", "cyd")})
		s.wantSeats("ann")
		s.wantSeats("bob", "AAAA", "BBBB")
		s.wantSeats("")
		if rows := s.rows("lobbies"); rows != 2 {
			t.Errorf("%d rows for two lobbies", rows)
		}

		for range 2 {
			if fenced := s.write(&Change{Code: "AAAA", Epoch: epoch, Delete: true}); len(fenced) > 0 {
				t.Error("the deletion was fenced")
			}
		}
		s.wantSeats("bob", "BBBB")
		if claim := s.claim("AAAA", false); claim.Lobby != nil || claim.Damage != "" {
			t.Errorf("the deleted lobby is %+v", claim)
		}
		s.wantEvents("AAAA", 1, 1) // for export
	})
}

func TestAWrongCodeLeavesNoTrace(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		if claim := s.claim("NONE", false); claim.Lobby != nil || claim.Fenced || claim.Damage != "" {
			t.Errorf("got %+v", claim)
		}
		s.wantSeats("visitor")
		s.wantEvents("NONE", 1, 0)
		if rows := s.rows("lobbies"); rows != 0 {
			t.Errorf("%d rows", rows)
		}
	})
}

func TestAnExpiredLobbyDoesNotExistAndItsCodeIsFree(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		lobby := lobbyOf("AAAA", "ann")
		lobby.ExpiresMs = time.Now().UnixMilli() - 1
		s.write(&Change{Code: "AAAA", Epoch: s.claim("AAAA", true).Epoch, Lobby: lobby})

		if tables, _ := s.Tables(t.Context(), "", 10); len(tables) > 0 || s.claim("AAAA", false).Lobby != nil || s.claim("AAAA", true).Lobby != nil {
			t.Error("it still exists")
		}
		s.wantSeats("ann")
		s.deal("AAAA", 1, "bob")
		s.wantSeats("bob", "AAAA")
	})
}

func TestSweepsLeaveNothingOfWhatHasExpired(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		var changes []*Change
		for i := range sweepStep + 5 {
			code := fmt.Sprintf("C%03d", i)
			changes = append(changes, &Change{Code: code, Epoch: s.claim(code, true).Epoch, Lobby: lobbyOf(code, "ann"),
				Keep: map[uint64]int64{1: inAnHour()}, Runs: slices.Concat(bids(1, 0, 2), bids(2, 0, 2))}) // no lobby names game 2
		}
		changes[0].Keep[1] = time.Now().Add(5 * time.Hour).UnixMilli()
		_, err := s.Write(t.Context(), Batch{Changes: changes, Quotas: []*messages.Quota{{Address: "a", FullMs: inAnHour()}}})
		s.check(err)
		s.restart()

		s.sweep(time.Now())
		if lobbies, quotas := s.rows("lobbies"), s.rows("quotas"); lobbies != len(changes) || quotas != 1 {
			t.Fatalf("%d lobbies and %d quotas are left before their time", lobbies, quotas)
		}
		s.sweep(time.Now().Add(2 * time.Hour))
		s.wantEvents("C000", 1, 2)
		s.wantEvents("C001", 1, 0)
		s.sweep(time.Now().Add(6 * time.Hour))
		tables := []string{"lobbies", "games", "events", "quotas"}
		if s.Local() != nil {
			tables = append(tables, "seats", "tail")
		}
		for _, table := range tables {
			if rows := s.rows(table); rows > 0 {
				t.Errorf("%d rows are left in %s", rows, table)
			}
		}
	})
}

func TestTablesComeInPages(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		for _, code := range []string{"CCCC", "2AAA", "BBBB", "AAAA"} {
			s.deal(code, 1)
		}
		s.claim("ABBB", true) // never written
		tables, err := s.Tables(t.Context(), "2AAA", 2)
		if err != nil || len(tables) != 2 || tables[0].Lobby.Code != "AAAA" || tables[1].Lobby.Code != "BBBB" {
			t.Errorf("got %v, %v", tables, err)
		}
	})
}

func TestQuotasAddUp(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		base := inAnHour()
		for _, step := range []struct{ full, spent, want int64 }{{0, 6000, 0}, {0, 6000, 6000}, {1000, 0, 6000}, {50_000, 6000, 50_000}} {
			quotas := []*messages.Quota{{Address: "b", FullMs: base + step.full, SpentMs: step.spent}, {Address: "a", FullMs: 1, SpentMs: 1}}
			_, err := s.Write(t.Context(), Batch{Quotas: quotas})
			s.check(err)
			if got, err := s.Quotas(t.Context()); err != nil || len(got) != 1 || got[0].FullMs != base+step.want {
				t.Fatalf("after %+v: got %v, %v", step, got, err)
			}
		}
	})
}

func TestARepeatedWriteSpendsAQuotaOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		full := inAnHour()
		batch := Batch{Quotas: []*messages.Quota{{Address: "a", FullMs: full, SpentMs: 6000}}}
		for range 3 {
			_, err := s.Write(t.Context(), batch)
			s.check(err)
		}
		if got, err := s.Quotas(t.Context()); err != nil || len(got) != 1 || got[0].FullMs != full {
			t.Errorf("got %v, %v, want %d", got, err, full)
		}
	})
}

func TestADamagedRecordCostsOnlyItself(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		for _, code := range []string{"AAAA", "BBBB", "CCCC", "DDDD"} {
			s.deal(code, 2, "ann")
		}
		s.restart()
		s.write(&Change{Code: "BBBB", Epoch: s.claim("BBBB", false).Epoch, Runs: bids(1, 2, 1)})
		// Each is well-formed, and only in the wrong place.
		s.tamper("UPDATE events SET body = (SELECT body FROM events WHERE code = 'DDDD') WHERE code = 'AAAA'")
		s.tamper("UPDATE lobbies SET record = (SELECT record FROM lobbies WHERE code = 'DDDD') WHERE code = 'CCCC'")
		s.tamper("DELETE FROM events WHERE code = 'BBBB' AND first = 0")

		for _, code := range []string{"AAAA", "BBBB"} {
			if _, err := s.events(code, 1); !errors.Is(err, ErrDamaged) {
				t.Errorf("reading %s: %v", code, err)
			}
		}
		if claim := s.claim("CCCC", false); claim.Damage == "" || claim.Lobby != nil {
			t.Errorf("the damaged lobby is %+v", claim)
		}
		if tables, err := s.Tables(t.Context(), "", 10); err != nil || len(tables) != 4 || tables[2].Lobby.Code != "CCCC" {
			t.Errorf("the list is %v, %v", tables, err)
		}
		s.wantEvents("DDDD", 1, 2)
	})
}

func TestAStoreInUseIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		second := s.options
		if second.URL != "" {
			second.Dir = t.TempDir()
		}
		if _, err := Open(t.Context(), second); !errors.Is(err, ErrInUse) {
			t.Fatalf("got %v", err)
		}
		s.deal("AAAA", 1)
		s.stop()
		start(t, second).wantEvents("AAAA", 1, 1)
	})
}

func TestAStoreFromANewerVersionIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		s.stop()
		s.exec("INSERT INTO " + versionTable + " (version_id, is_applied) VALUES (9999, true)")
		if _, err := Open(t.Context(), s.options); !errors.Is(err, ErrNewer) {
			t.Fatalf("got %v", err)
		}
		s.exec("DELETE FROM " + versionTable + " WHERE version_id = 9999")
		s.start() // the refusal has kept no lock
	})
}

func TestAReadSeesEveryWriteThatHasReturned(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		epoch := s.deal("AAAA", 1)
		written := make(chan int, 200)
		var group sync.WaitGroup
		group.Go(func() {
			for count := range written {
				if events, err := s.events("AAAA", 1); err != nil || len(events) < count {
					t.Errorf("read %d of %d events: %v", len(events), count, err)
				}
			}
		})
		for i := 1; i < cap(written); i++ {
			s.write(&Change{Code: "AAAA", Epoch: epoch, Runs: bids(1, uint32(i), 1)})
			written <- i + 1
			if local, ok := s.Store.(*sqlite); ok && i%3 == 0 {
				s.check(local.foldAll(t.Context()))
			}
		}
		close(written)
		group.Wait()
	})
}
