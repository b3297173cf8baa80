package cluster

import (
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

var onlyB = []store.Member{{Address: "b"}}

func TestABreakEitherWayIsNewsAtBothEnds(t *testing.T) {
	var a, b links
	exchange := func() (atA, atB bool) {
		toB, toA := a.tick(onlyB, time.Now()).beats["b"], b.tick([]store.Member{{Address: "a"}}, time.Now()).beats["a"]
		toB.Address, toA.Address = "a", "b"
		return a.hear(toA), b.hear(toB)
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
		silenced += len(l.tick(onlyB, time.Unix(int64(tick), 0)).silenced)
	}
	if silenced != 1 || l.usable("b") || !l.parted("b") || l.isCutOff() {
		t.Errorf("given up %d times, and is %+v", silenced, l.peers["b"])
	}
	if l.tick(nil, time.Now()); len(l.peers) > 0 {
		t.Error("it is still known")
	}
}

// Its players keep their sockets, since their tables will move as soon as it is evicted.
func TestADeadMemberIsNotTakenForOneOutOfReach(t *testing.T) {
	var l links
	for tick := range 2 * partedTicks {
		l.tick([]store.Member{{Address: "b", Silent: time.Duration(tick) * beatEvery}}, time.Unix(int64(tick), 0))
	}
	if l.parted("b") {
		t.Error("it is")
	}
}

func TestWhenANodeWithoutTheDatabaseIsCutOff(t *testing.T) {
	for _, test := range []struct {
		name    string
		members []store.Member
		beat    *messages.NodeBeat
		want    int
	}{
		{"all have lost it", onlyB, &messages.NodeBeat{Address: "b"}, 0},
		{"another goes on without it", onlyB, &messages.NodeBeat{Address: "b", Settled: true}, 1},
		{"it hears nobody", onlyB, nil, 1},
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

func TestOnlyAPeerThatWasHeardLatelyCanHaveHungUp(t *testing.T) {
	var l links
	l.tick(onlyB, time.Now())
	if l.broke("b"); l.hungUp("b") {
		t.Error("one that was never reached has")
	}
	l.hear(&messages.NodeBeat{Address: "b", Link: 1})
	if l.broke("b"); !l.hungUp("b") || l.usable("b") {
		t.Error("one that was heard has not")
	}
	if l.hear(&messages.NodeBeat{Address: "b", Link: 1}); l.hungUp("b") || !l.usable("b") {
		t.Error("one that is heard again has")
	}
	l.broke("b")
	for range evictTicks {
		l.tick(onlyB, time.Now())
	}
	if l.hungUp("b") {
		t.Error("one that has long been out of reach would be evicted for a slow second")
	}
}
