package cluster

import (
	"maps"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
)

func member(id string, lobbies, capacity int) store.Member {
	return store.Member{ID: id, Address: id, Accepting: true, Lobbies: lobbies, Capacity: capacity}
}

func nobody(string) bool { return false }

func TestWhereALobbyGoes(t *testing.T) {
	with := func(m store.Member, change func(*store.Member)) store.Member { change(&m); return m }
	draining, refusing := func(m *store.Member) { m.Draining = true }, func(m *store.Member) { m.Accepting = false }
	silent := func(m *store.Member) { m.Silent = doubtAfter }
	for _, test := range []struct {
		name        string
		self, other store.Member
		want        string
	}{
		{"it stays where its host is", member("self", 14, 100), member("other", 5, 100), "self"},
		{"unless another is much emptier", member("self", 16, 100), member("other", 5, 100), "other"},
		{"for its size", member("self", 100, 1000), member("other", 5, 10), "self"},
		{"or has the last slot", member("self", 100, 100), member("other", 99, 100), "other"},
		{"an overloaded node gets none", with(member("self", 0, 100), refusing), member("other", 150, 100), "other"},
		{"a draining node gets none, even if all are full", with(member("self", 0, 100), draining), with(member("other", 100, 100), refusing), "other"},
		{"unless it is the last alive", with(member("self", 0, 100), draining), with(member("other", 0, 100), silent), "self"},
		{"a node that cannot be reached gets none", member("self", 90, 100), member("parted", 0, 100), "self"},
	} {
		var r roster
		r.update("self", []store.Member{test.other, test.self}, nobody, time.Now())
		if got := r.place(func(address string) bool { return address != "parted" }).ID; got != test.want {
			t.Errorf("%s: it goes to %s", test.name, got)
		}
	}
}

func TestACrowdBetweenTwoHeartbeatsIsSpread(t *testing.T) {
	var r roster
	r.update("a", []store.Member{member("a", 0, 50), member("b", 0, 50), member("c", 0, 50)}, nobody, time.Now())
	placed := map[string]int{}
	for range 150 {
		placed[r.place(func(string) bool { return true }).ID]++
	}
	if !maps.Equal(placed, map[string]int{"a": 50, "b": 50, "c": 50}) {
		t.Errorf("got %v", placed)
	}
}

func TestTheLastSlotIsNotGivenOutTwiceWhileItsNodeHasYetToReport(t *testing.T) {
	for range 20 {
		var r roster
		var chosen []string
		for range 2 {
			r.update("a", []store.Member{member("a", 1, 1), member("b", 0, 1), member("c", 0, 1)}, nobody, time.Now())
			chosen = append(chosen, r.place(func(string) bool { return true }).ID)
		}
		if chosen[0] == chosen[1] {
			t.Fatalf("chose %v", chosen)
		}
	}
}

// beat is a heartbeat of "self" at that time. It reads the row of "other", which was last renewed at seen.
func (r *roster) beat(now, seen time.Time) (evicts bool) {
	return len(r.update("self", []store.Member{{ID: "other", Seen: seen, Silent: now.Sub(seen)}, {ID: "self", Seen: now}}, nobody, now)) > 0
}

func TestADatabaseThatStallsDelaysAnEvictionAndEvictsNobodyAlive(t *testing.T) {
	for _, test := range []struct{ stall, every, within time.Duration }{
		{0, time.Second, 5 * time.Second},
		{1200 * time.Millisecond, 4 * time.Second, 8 * time.Second},
		{3 * time.Second, 4 * time.Second, 20 * time.Second},
		{time.Minute, time.Hour, time.Minute + 5*time.Second},
	} {
		var seesDead, seesLiving roster
		start := time.Now()
		last := start
		for now, evicted := start, false; !evicted; now = now.Add(beatEvery) {
			if now.Sub(start)%test.every < test.stall {
				continue
			}
			// The living node's heartbeat always comes just after this one's, so it looks as silent as it can.
			if seesLiving.beat(now, last) {
				t.Fatalf("%v in every %v: a living node is evicted", test.stall, test.every)
			}
			evicted, last = seesDead.beat(now, start), now
		}
		if took := last.Sub(start); took < 4*time.Second || took > test.within {
			t.Errorf("%v in every %v: a dead node is evicted after %v", test.stall, test.every, took)
		}
	}
}

func TestAStepOfTheDatabasesClockEvictsNobody(t *testing.T) {
	var r roster
	now := time.Now()
	for _, step := range []time.Duration{0, 48 * time.Hour, -49 * time.Hour} {
		seen := now
		now = now.Add(step)
		for range 2 * evictTicks {
			if now = now.Add(beatEvery); r.beat(now, seen) {
				t.Fatalf("after a step of %v", step)
			}
			seen = now
		}
	}
}

func TestANodeThatHasHungUpIsEvictedSoonerUnlessItsHeartbeatGoesOn(t *testing.T) {
	evictedAt := func(hungUp, beating bool) int {
		var r roster
		now, seen := time.Now(), time.Now()
		for beat := range 2 * evictTicks {
			if now = now.Add(beatEvery); beating {
				seen = now
			}
			if dead := r.update("self", []store.Member{{ID: "other", Seen: seen}}, func(string) bool { return hungUp }, now); len(dead) > 0 {
				return beat
			}
		}
		return -1
	}
	if dead, slow, behindAFirewall := evictedAt(true, false), evictedAt(false, false), evictedAt(true, true); dead != 2 || slow != 8 || behindAFirewall != -1 {
		t.Errorf("evicted at heartbeats %d, %d and %d", dead, slow, behindAFirewall)
	}
}

// The heartbeat that a stall has held up is followed at once by the next, maybe before the other node's has gone through.
func TestAStallOfTheDatabaseDoesNotCountAgainstANodeThatHasHungUp(t *testing.T) {
	var r roster
	now := time.Now()
	other, hungUp := []store.Member{{ID: "other", Seen: now}}, func(string) bool { return true }
	gaps := []time.Duration{0, 3 * beatEvery, time.Millisecond, beatEvery, beatEvery}
	for beat, gap := range gaps {
		now = now.Add(gap)
		if evicted := len(r.update("self", other, hungUp, now)) > 0; evicted != (beat == len(gaps)-1) {
			t.Errorf("evicted at heartbeat %d: %v", beat, evicted)
		}
	}
}
