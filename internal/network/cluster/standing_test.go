package cluster

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
)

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

func TestAnOldRowDoesNotLetAPartedNodeServe(t *testing.T) {
	n := &network{links: map[string]*links{}, judges: map[string]*judge{}, lost: []string{"ab", "ba"}}
	for _, name := range []string{"a", "b"} {
		n.join(name)
		n.run(10*time.Second, func(string) {})
	}
	n.rows[0].Silent = time.Minute // as after a stall of the database
	if serving := n.run(beatEvery, func(string) {}); serving != "a" {
		t.Errorf("%q serve", serving)
	}
}

func TestANodeThatStartsAfterAllHaveDiedServesAtOnce(t *testing.T) {
	var j judge
	if j.review("b", []store.Member{{ID: "a", Address: "a", Silent: time.Minute}, {ID: "b", Address: "b"}}, &links{}); j.standing != serving {
		t.Error("it waits for a dead node")
	}
}
