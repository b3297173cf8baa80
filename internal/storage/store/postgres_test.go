package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wizard/wizard/messages"
)

// clusterNode is a store that has joined.
type clusterNode struct {
	*subject
	Membership
	self Member
}

func joined(t *testing.T, url, id string) *clusterNode {
	t.Helper()
	s := start(t, Options{Dir: t.TempDir(), URL: url, Cluster: "test"})
	n := &clusterNode{s, s.Store.(Membership), Member{ID: id, Address: id + ":1", Accepting: true, Capacity: 5}}
	s.check(n.Join(t.Context(), n.self))
	return n
}

func (n *clusterNode) wantMembers(ids ...string) []Member {
	n.t.Helper()
	members, err := n.Heartbeat(n.t.Context(), n.self)
	n.check(err)
	var got []string
	for _, member := range members {
		got = append(got, member.ID)
	}
	if !slices.Equal(got, ids) {
		n.t.Fatalf("%s sees the members %v, want %v", n.self.ID, got, ids)
	}
	return members
}

func (n *clusterNode) owner(code string) string {
	address, err := n.Owner(n.t.Context(), code, func() string { return n.self.ID })
	if err != nil {
		n.t.Error(err)
	}
	return address
}

func TestNodesThatStartTogetherMigrateOnce(t *testing.T) {
	url := onPostgres(t).URL
	secrets := make([][]byte, 6)
	var group sync.WaitGroup
	for i := range secrets {
		group.Go(func() {
			s, err := Open(t.Context(), Options{Dir: t.TempDir(), URL: url, Cluster: "test"})
			if err != nil {
				t.Error(err)
				return
			}
			secrets[i] = s.Secret()
			_ = s.Close(t.Context())
		})
	}
	group.Wait()
	if different := slices.CompactFunc(secrets, bytes.Equal); len(different) != 1 {
		t.Errorf("%d different secrets", len(different))
	}
}

func TestALobbyMovesOnlyWhenItsOwnerIsNoMember(t *testing.T) {
	url := onPostgres(t).URL
	a, b := joined(t, url, "a"), joined(t, url, "b")
	epoch := a.deal("AAAA", 2, "ann")
	if !b.claim("AAAA", false).Fenced || !b.claim("AAAA", true).Fenced || b.owner("AAAA") != "a:1" || b.owner("NONE") != "" {
		t.Fatal("b does not respect a's lobby")
	}
	if tables, _ := b.Tables(t.Context(), "", 5); len(tables) != 1 || tables[0].Node != "a:1" {
		t.Errorf("the list is %v", tables)
	}

	before := b.wantMembers("a", "b")[0]
	a.wantMembers("a", "b")
	b.check(b.Evict(t.Context(), before)) // too late: it has renewed its row
	b.check(b.Evict(t.Context(), b.wantMembers("a", "b")[0]))
	a.check(a.Evict(t.Context(), b.wantMembers("b")[0])) // a node that is out evicts nobody
	a.wantMembers("b")
	if !a.claim("AAAA", false).Fenced {
		t.Error("a node that is no member has claimed a lobby")
	}
	if b.owner("AAAA") != "b:1" || len(a.write(&Change{Code: "AAAA", Epoch: epoch, Runs: bids(1, 2, 1)})) != 1 {
		t.Error("the old owner was not fenced")
	}
	if b.claim("AAAA", false).Lobby == nil {
		t.Error("the heir cannot claim the lobby")
	}
	b.wantEvents("AAAA", 1, 2)
}

func TestNodesThatRaceForALobbyAgreeOnOneOwner(t *testing.T) {
	url := onPostgres(t).URL
	old, nodes := joined(t, url, "old"), []*clusterNode{joined(t, url, "a"), joined(t, url, "b"), joined(t, url, "c")}
	const lobbies = 30
	for i := range lobbies {
		old.deal(fmt.Sprint("C", i), 1)
	}
	old.check(old.Leave(t.Context(), "old"))
	for i := range lobbies {
		owners := make([]string, len(nodes))
		var group sync.WaitGroup
		for j, n := range nodes {
			group.Go(func() { owners[j] = n.owner(fmt.Sprint("C", i)) })
		}
		group.Wait()
		if owners[0] == "" || owners[0] != owners[1] || owners[1] != owners[2] {
			t.Fatalf("the owners are %v", owners)
		}
	}
}

func TestANewOwnerReadsEveryCommitThatWasNotFenced(t *testing.T) {
	s := start(t, onPostgres(t))
	for i := range 30 {
		code := fmt.Sprint("C", i)
		epoch, stored := s.deal(code, 1), make(chan int)
		go func() {
			count := uint32(1)
			for ; ; count++ {
				fenced, err := s.Write(t.Context(), Batch{Changes: []*Change{{Code: code, Epoch: epoch, Runs: bids(1, count, 1)}}})
				if err != nil || len(fenced) > 0 {
					break
				}
			}
			stored <- int(count)
		}()
		s.claim(code, false)
		events, err := s.events(code, 1)
		if count := <-stored; err != nil || len(events) != count {
			t.Fatalf("the new owner read %d events, and the old one stored %d: %v", len(events), count, err)
		}
	}
}

func TestAWriteThatArrivesLateUndoesNothing(t *testing.T) {
	s := start(t, onPostgres(t))
	epoch := s.deal("AAAA", 1, "ann")
	s.write(&Change{Code: "AAAA", Epoch: epoch, Lobby: lobbyOf("AAAA", "bob")})
	s.Store.(*postgres).writes.Store(0)
	s.write(&Change{Code: "AAAA", Epoch: epoch, Lobby: lobbyOf("AAAA", "ann"), Keep: map[uint64]int64{1: 1}})
	s.wantSeats("bob", "AAAA")
	if game, _ := s.LatestGame(t.Context(), "AAAA"); game != 1 {
		t.Error("the game has expired")
	}

	// The next owner counts from the start.
	s.restart()
	s.write(&Change{Code: "AAAA", Epoch: s.claim("AAAA", false).Epoch, Lobby: lobbyOf("AAAA", "cyd")})
	s.wantSeats("cyd", "AAAA")
}

func TestOnlyItsOwnerReleasesALobby(t *testing.T) {
	url := onPostgres(t).URL
	a, b := joined(t, url, "a"), joined(t, url, "b")
	old := a.deal("AAAA", 1)
	current := a.claim("AAAA", false).Epoch
	if a.write(&Change{Code: "AAAA", Epoch: old, Release: true}); b.owner("AAAA") != "a:1" {
		t.Error("an old copy has released it")
	}
	if a.write(&Change{Code: "AAAA", Epoch: current, Release: true, Lobby: lobbyOf("AAAA", "ann")}); b.owner("AAAA") != "b:1" {
		t.Error("it was not released")
	}
	b.wantSeats("ann", "AAAA")
}

func TestANodeThatStartsAgainReplacesItself(t *testing.T) {
	a := joined(t, onPostgres(t).URL, "a")
	a.deal("AAAA", 1)
	a.self.ID = "a again"
	a.check(a.Join(t.Context(), a.self))
	a.wantMembers("a again")
	if a.claim("AAAA", false).Lobby == nil {
		t.Error("it has to wait for its own lobby")
	}
}

func TestOneDatabaseServesOneClusterOrOneServer(t *testing.T) {
	options := onPostgres(t)
	joined(t, options.URL, "a")
	if _, err := Open(t.Context(), options); !errors.Is(err, ErrInUse) {
		t.Errorf("a single server got %v", err)
	}
	options.Cluster = "other"
	if err := start(t, options).Store.(Membership).Join(t.Context(), Member{ID: "x", Address: "x:1"}); !errors.Is(err, ErrOtherCluster) {
		t.Errorf("another cluster got %v", err)
	}
}

func TestNoErrorShowsThePassword(t *testing.T) {
	for _, url := range []string{"postgres://ann:hunter2@[oops/db", "host=x password=hunter2 port=no", strings.Replace(onPostgres(t).URL, "wizard@", "ann:hunter2@", 1)} {
		_, err := Open(t.Context(), Options{Dir: t.TempDir(), URL: url})
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "DATABASE_URL") {
			t.Errorf("got %v", err)
		}
	}
}

func TestCopyMovesEverythingOnce(t *testing.T) {
	from := start(t, onSQLite(t))
	from.deal("AAAA", 2, "ann")
	from.restart()
	quotas := []*messages.Quota{{Address: "a", FullMs: inAnHour()}}
	_, err := from.Write(t.Context(), Batch{Quotas: quotas, Changes: []*Change{{Code: "AAAA", Runs: bids(1, 2, 2)}}})
	from.check(err)
	options := onPostgres(t)
	start(t, options).stop() // a server has been tried on it, and has made a secret

	if _, err := Copy(t.Context(), Options{Dir: from.options.Dir, URL: options.URL}); !errors.Is(err, ErrInUse) {
		t.Errorf("copying from a running server: %v", err)
	}
	if _, err := Copy(t.Context(), options); err == nil {
		t.Error("an empty folder was copied")
	}
	options.Dir = from.killed().Dir
	if copied, err := Copy(t.Context(), options); err != nil || copied != (Copied{Lobbies: 1, Games: 1}) {
		t.Fatalf("copied %+v: %v", copied, err)
	}
	if _, err := Copy(t.Context(), options); err == nil {
		t.Error("a database that holds games was overwritten")
	}

	to := start(t, options)
	to.write(&Change{Code: "AAAA", Epoch: to.claim("AAAA", false).Epoch, Runs: bids(1, 4, 1)})
	to.wantEvents("AAAA", 1, 5)
	to.wantSeats("ann", "AAAA")
	if !bytes.Equal(to.Secret(), from.Secret()) || to.rows("quotas") != 1 {
		t.Error("the secret or the quotas are missing")
	}
}
