package cluster

import (
	"maps"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

func member(id string, lobbies, capacity int) store.Member {
	return store.Member{ID: id, Address: id, Accepting: true, Lobbies: lobbies, Capacity: capacity}
}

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
		var r roll
		r.update("self", []store.Member{test.other, test.self}, time.Now())
		if got := r.place(func(address string) bool { return address != "parted" }).ID; got != test.want {
			t.Errorf("%s: it goes to %s", test.name, got)
		}
	}
}

func TestACrowdBetweenTwoHeartbeatsIsSpread(t *testing.T) {
	var r roll
	r.update("a", []store.Member{member("a", 0, 50), member("b", 0, 50), member("c", 0, 50)}, time.Now())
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
		var r roll
		var chosen []string
		for range 2 {
			r.update("a", []store.Member{member("a", 1, 1), member("b", 0, 1), member("c", 0, 1)}, time.Now())
			chosen = append(chosen, r.place(func(string) bool { return true }).ID)
		}
		if chosen[0] == chosen[1] {
			t.Fatalf("chose %v", chosen)
		}
	}
}

func TestANodeEvictsOnlyAfterAnUnbrokenRunOfItsOwnHeartbeats(t *testing.T) {
	var r roll
	now := time.Now()
	for range 2 {
		for beat := range evictTicks + 3 {
			r.update("self", nil, now)
			if now = now.Add(beatEvery); r.settled(now) != (beat >= evictTicks) {
				t.Fatalf("after heartbeat %d it is the other way round", beat)
			}
		}
		if now = now.Add(doubtAfter); r.settled(now) {
			t.Fatal("it would evict straight after a gap")
		}
	}
}

func TestABreakEitherWayIsNewsAtBothEnds(t *testing.T) {
	var a, b links
	exchange := func() (atA, atB bool) {
		toB, toA := a.tick([]string{"b"}, time.Now()), b.tick([]string{"a"}, time.Now())
		return a.hear(&messages.NodeBeat{Address: "b", Link: toA.beats["a"]}), b.hear(&messages.NodeBeat{Address: "a", Link: toB.beats["b"]})
	}
	exchange()
	for range 2 {
		if atA, atB := exchange(); atA || atB {
			t.Fatal("news without a break")
		}
		a.broke("b")
		if atA, atB := exchange(); !atA || !atB {
			t.Fatalf("a is told: %v, b is told: %v", atA, atB)
		}
	}
}

func TestASilentLinkIsGivenUpOnceAndAFormerMemberForgotten(t *testing.T) {
	var l links
	silenced := 0
	for tick := range 2 * partedTicks {
		silenced += len(l.tick([]string{"b"}, time.Unix(int64(tick), 0)).silenced)
	}
	if silenced != 1 || l.usable("b") || !l.parted("b") || l.isCutOff() {
		t.Errorf("given up %d times, and is %+v", silenced, l.peers["b"])
	}
	if l.tick(nil, time.Now()); len(l.peers) > 0 {
		t.Error("it is still known")
	}
}

func TestWhenANodeWithoutTheDatabaseIsCutOff(t *testing.T) {
	for _, test := range []struct {
		name    string
		members []string
		beat    *messages.NodeBeat
		want    int
	}{
		{"all have lost it", []string{"b"}, &messages.NodeBeat{Address: "b"}, 0},
		{"another still has it", []string{"b"}, &messages.NodeBeat{Address: "b", Settled: true}, 1},
		{"it hears nobody", []string{"b"}, nil, 1},
		{"it was alone", nil, nil, 0},
	} {
		var l links
		told, read := 0, time.Now()
		for tick := range 3 * evictTicks {
			if test.beat != nil {
				l.hear(test.beat)
			}
			if l.tick(test.members, read).cutOff {
				if told++; tick < evictTicks {
					t.Errorf("%s: cut off at tick %d already", test.name, tick)
				}
			}
		}
		if l.tick(test.members, read.Add(time.Second)); told != test.want || l.isCutOff() {
			t.Errorf("%s: told %d times, and with the database back it is cut off: %v", test.name, told, l.isCutOff())
		}
	}
}
