package store

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// idOf pads a name to the length of a real id.
func idOf(name string) string { return fmt.Sprintf("%-26s", name) }

func resultOf(name string, origin uint32, age time.Duration) *messages.StoredResult {
	return &messages.StoredResult{Id: idOf(name), Origin: origin, FinishedMs: time.Now().Add(-age).UnixMilli(), Names: []string{"Zoë", "Bot'; --"}}
}

// finishing is the change that ends game 1 of a lobby.
func (s *subject) finishing(code string, epoch uint64, results ...*messages.StoredResult) *Change {
	s.t.Helper()
	change := &Change{Code: code, Epoch: epoch}
	for _, result := range results {
		encoded, err := NewResult(1, result)
		s.check(err)
		change.Results = append(change.Results, encoded)
	}
	return change
}

func (s *subject) finish(results ...*messages.StoredResult) {
	s.t.Helper()
	s.write(s.finishing("AAAAA", s.claim("AAAAA", true).Epoch, results...))
}

func (s *subject) result(name string) *messages.StoredResult {
	s.t.Helper()
	result, err := s.Results().Find(s.t.Context(), idOf(name))
	s.check(err)
	return result
}

func (s *subject) review(name string, seat int) string {
	s.t.Helper()
	body, err := s.Results().Review(s.t.Context(), idOf(name), seat)
	s.check(err)
	return string(body)
}

func (s *subject) keepReview(name string, seat int, body string) {
	s.t.Helper()
	s.check(s.Results().KeepReview(s.t.Context(), idOf(name), seat, []byte(body)))
}

func (s *subject) bound(ttl time.Duration, limit int) {
	s.options.ResultTTL, s.options.MaxResults = ttl, limit
	s.restart()
}

func (s *subject) wantResults(kept bool, names ...string) {
	s.t.Helper()
	for _, name := range names {
		if (s.result(name) != nil) != kept {
			s.t.Errorf("%s is kept: %v, want %v", name, !kept, kept)
		}
	}
}

func (s *subject) wantRows(table string, want int) {
	s.t.Helper()
	if got := s.rows(table); got != want {
		s.t.Fatalf("%s has %d rows, want %d", table, got, want)
	}
}

func TestAResultIsStoredOnceAndOutlivesItsLobbyAndGame(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		epoch, first := s.deal("AAAAA", 3, "ann"), resultOf("a", 7, time.Minute)
		s.write(s.finishing("AAAAA", epoch, first, first))
		s.write(s.finishing("AAAAA", epoch, resultOf("a", 7, 0)))
		s.restart()
		s.sweep(time.Now().Add(2 * time.Hour))
		s.wantRows("games", 0)
		s.wantRows("results", 1)
		if got := s.result("a"); !proto.Equal(got, first) {
			t.Fatalf("got %v, want %v", got, first)
		}
	})
}

func TestAnOwnerThatWasFencedStoresNoResult(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *subject) {
		epoch := s.deal("AAAAA", 3, "ann")
		s.claim("AAAAA", false)
		s.write(s.finishing("AAAAA", epoch, resultOf("a", 0, 0)))
		s.wantResults(false, "a")
	})
}

func TestAResultExpiresWithItsReviews(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *subject) {
		s.bound(time.Hour, 0)
		s.finish(resultOf("new", 0, 59*time.Minute))
		for i := range resultsStep + 1 {
			s.finish(resultOf(fmt.Sprint("old", i), 0, 61*time.Minute))
		}
		s.keepReview("old0", 0, "review")
		s.wantResults(false, "old0")
		s.sweep(time.Now())
		s.wantResults(true, "new")
		s.wantRows("results", 1)
		s.wantRows("reviews", 0)
	})
}

func TestBeyondTheLimitTheOldestResultsGo(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		s.bound(0, 2)
		s.finish(resultOf("b", 1, 3*time.Hour), resultOf("d", 2, time.Hour), resultOf("a", 3, 4*time.Hour), resultOf("c", 4, 2*time.Hour))
		s.sweep(time.Now())
		s.wantResults(false, "a", "b")
		s.wantResults(true, "c", "d")
		if got := s.Results().Count(); got != 2 {
			t.Errorf("the count is %d, want 2", got)
		}
	})
}

func TestOneAddressPushesOutNoMoreThanItsShare(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *subject) {
		s.bound(0, 200)
		var results []*messages.StoredResult
		for i := range 200 {
			results = append(results, resultOf(fmt.Sprint("other", i), uint32(1+i), time.Hour-time.Duration(i)*time.Second))
		}
		for i := range 500 {
			results = append(results, resultOf(fmt.Sprint("flood", i), 0, 10*time.Minute-time.Duration(i)*time.Second))
		}
		s.finish(results...)
		s.sweep(time.Now())
		s.wantRows("results", 200)
		s.wantResults(false, "other0", "other1", "flood0", "flood497")
		s.wantResults(true, "other2", "other199", "flood498", "flood499")
	})
}

func TestAReviewIsKeptBySeatUntilItsResultIsDeleted(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		s.finish(resultOf("a", 0, 0), resultOf("b", 0, 0))
		s.keepReview("a", 1, "first")
		s.keepReview("a", 1, "second")
		s.keepReview("b", 1, "other")
		s.keepReview("unknown", 1, "orphan")
		s.restart()
		if got := []string{s.review("a", 0), s.review("a", 1), s.review("unknown", 1)}; !slices.Equal(got, []string{"", "second", ""}) {
			t.Fatalf("the reviews are %q", got)
		}
		for _, want := range []bool{true, false} {
			if found, err := s.Results().Delete(t.Context(), idOf("a")); err != nil || found != want {
				t.Fatalf("deleting found it: %v, want %v; error %v", found, want, err)
			}
		}
		s.wantResults(false, "a")
		s.wantRows("reviews", 1)
		if err := s.Results().KeepReview(t.Context(), idOf("b"), 0, bytes.Repeat([]byte("x"), maxUnpacked+1)); !errors.Is(err, ErrRejected) {
			t.Errorf("a review that could not be read again got %v", err)
		}
	})
}

func TestADamagedResultSaysSoAndADamagedReviewIsGone(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		s.finish(resultOf("a", 0, 0))
		s.keepReview("a", 0, "review")
		s.tamper("UPDATE results SET record = substr(record, 2)")
		s.tamper("UPDATE reviews SET seat = 1")
		if _, err := s.Results().Find(t.Context(), idOf("a")); !errors.Is(err, ErrDamaged) {
			t.Errorf("got %v, want ErrDamaged", err)
		}
		if got := s.review("a", 1); got != "" {
			t.Errorf("got the review %q", got)
		}
	})
}

func banOf(network string, age, left time.Duration) Ban {
	now := time.UnixMilli(time.Now().UnixMilli())
	ban := Ban{Range: netip.MustParsePrefix(network), Reason: "it's " + network, Since: now.Add(-age)}
	if left != 0 {
		ban.Until = now.Add(left)
	}
	return ban
}

func (s *subject) wantBans(want ...Ban) {
	s.t.Helper()
	if got, err := s.Bans().List(s.t.Context()); err != nil || !slices.Equal(got, want) {
		s.t.Fatalf("the bans are %v, want %v; error %v", got, want, err)
	}
}

func TestBansLastUntilTheyEndOrAreRemoved(t *testing.T) {
	onBoth(t, func(t *testing.T, s *subject) {
		forGood, forNow, ended := banOf("2001:db8::/56", time.Hour, 0), banOf("192.0.2.0/24", 0, time.Hour), banOf("192.0.2.7/32", time.Hour, -time.Second)
		for _, ban := range []Ban{banOf("192.0.2.0/24", 2*time.Hour, 0), forNow, forGood, ended} {
			s.check(s.Bans().Add(t.Context(), ban))
		}
		s.restart()
		s.wantBans(forGood, forNow)
		for ban, want := range map[Ban]bool{forNow: true, ended: false} {
			if found, err := s.Bans().Remove(t.Context(), ban.Range); err != nil || found != want {
				t.Errorf("removing %v found it: %v; error %v", ban.Range, found, err)
			}
		}
		s.sweep(time.Now())
		s.wantRows("bans", 1)
		s.wantBans(forGood)
	})
}

func TestARepairAndACopyKeepResultsAndBans(t *testing.T) {
	s, ban := start(t, onSQLite(t)), banOf("192.0.2.0/24", 0, time.Hour)
	s.finish(resultOf("kept", 9, 0), resultOf("deleted", 9, 0))
	s.keepReview("kept", 2, "review")
	s.check(s.Bans().Add(t.Context(), ban))
	_, err := s.Results().Delete(t.Context(), idOf("deleted"))
	s.check(err)
	wantAll := func() {
		t.Helper()
		s.wantResults(true, "kept")
		s.wantRows("results WHERE origin = 9", 1)
		s.wantRows("games", 0)
		s.wantBans(ban)
	}

	_, err = s.Local().Repair(t.Context())
	s.check(err)
	wantAll()

	s.keepReview("kept", 2, "review")
	s.stop()
	s.options.URL = onPostgres(t).URL
	if copied, err := Copy(t.Context(), s.options); err != nil || copied.Results != 1 {
		t.Fatalf("copied %+v; error %v", copied, err)
	}
	s.start()
	wantAll()
	if got := s.review("kept", 2); got != "review" {
		t.Errorf("the review is %q", got)
	}
}
