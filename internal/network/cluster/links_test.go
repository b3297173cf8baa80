package cluster

import (
	"slices"
	"strings"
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

// network is the links and judges of some nodes, which are named by letters, around one members table.
type network struct {
	rows   []store.Member
	links  map[string]*links
	judges map[string]*judge
	lost   []string // "ab" loses the beats from a to b
	now    time.Time
}

func (n *network) join(names string) {
	for name := range strings.SplitSeq(names, "") {
		n.rows = append(n.rows, store.Member{ID: name, Address: name, Draining: true})
		n.links[name], n.judges[name] = &links{}, &judge{}
	}
	slices.SortFunc(n.rows, func(a, b store.Member) int { return strings.Compare(a.Address, b.Address) })
}

// run returns the nodes that serve at the end. each is told those that serve after each beat.
func (n *network) run(d time.Duration, each func(serving string)) (ready string) {
	for range d / beatEvery {
		n.now, ready = n.now.Add(beatEvery), ""
		for i, self := range n.rows {
			for to, beat := range n.links[self.ID].tick(slices.Delete(slices.Clone(n.rows), i, i+1), n.now).beats {
				if beat.Address = self.ID; !slices.Contains(n.lost, self.ID+to) {
					n.links[to].hear(beat)
				}
			}
			judge := n.judges[self.ID]
			n.rows[i].Draining = judge.standing != serving
			if judge.review(self.ID, n.rows, n.links[self.ID]); judge.standing == serving {
				ready += self.ID
			}
		}
		each(ready)
	}
	return ready
}

func TestWhichNodesServeWhenLinksAreLost(t *testing.T) {
	for _, test := range []struct{ name, nodes, newcomers, lost, serve string }{
		{name: "a newcomer that reaches everybody", nodes: "bc", newcomers: "a", serve: "abc"},
		{name: "a newcomer with the wrong secret", nodes: "b", newcomers: "a", lost: "ab ba", serve: "b"},
		{name: "two of them do not outvote the node that was there", nodes: "c", newcomers: "ab", lost: "ac ca bc cb", serve: "c"},
		{name: "a newcomer that advertises a wrong address", nodes: "b", newcomers: "a", lost: "ba", serve: "b"},
		{name: "one of three is parted", nodes: "abc", lost: "ac ca bc cb", serve: "ab"},
		{name: "the first of three is parted", nodes: "abc", lost: "ab ba ac ca", serve: "bc"},
		{name: "one hears all, and nobody hears it", nodes: "abc", lost: "ca cb", serve: "ab"},
		{name: "two equal sides", nodes: "abcd", lost: "ab ba ac ca db bd dc cd", serve: "ad"},
		{name: "nobody reaches anybody", nodes: "abc", lost: "ab ba ac ca bc cb", serve: "a"},
		{name: "one link of three is lost, and each still reaches a majority", nodes: "abc", lost: "ac ca", serve: "abc"},
	} {
		t.Run(test.name, func(t *testing.T) {
			n := &network{links: map[string]*links{}, judges: map[string]*judge{}}
			n.join(test.nodes)
			n.run(5*time.Second, func(string) {})

			n.lost = strings.Fields(test.lost)
			n.join(test.newcomers)
			n.run(15*time.Second, func(serving string) {
				for name := range strings.SplitSeq(test.nodes+test.newcomers, "") {
					old, serves, should := strings.Contains(test.nodes, name), strings.Contains(serving, name), strings.Contains(test.serve, name)
					if old && should && !serves || !old && !should && serves {
						t.Fatalf("for a moment those that serve are %q", serving)
					}
				}
			})
			n.run(15*time.Second, func(serving string) {
				if serving != test.serve {
					t.Fatalf("%q serve, want %q", serving, test.serve)
				}
			})
			for name, judge := range n.judges {
				if !strings.Contains(test.serve, name) && judge.standing != withdrawn {
					t.Errorf("%s keeps its lobbies", name)
				}
			}

			n.lost = nil
			if serving := n.run(3*time.Second, func(string) {}); len(serving) != len(n.rows) {
				t.Errorf("with the links back only %q serve", serving)
			}
		})
	}
}
