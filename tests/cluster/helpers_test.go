//go:build unix

// Package cluster tests real servers on a real PostgreSQL. Each test plays games whose players sit on
// different nodes, and the scripted players fail it if a move that one of them saw is ever undone.
package cluster

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// failover is how soon a table must move again after its node has died or frozen.
const failover = 10 * time.Second

func TestMain(m *testing.M) {
	defer storetest.StopShared()
	m.Run()
}

type cluster struct {
	t        *testing.T
	postgres *storetest.Postgres
	url      string
	settings rig.Settings
	// rushing lets the players stop thinking. Until then, games last.
	rushing atomic.Bool
	tables  []*rig.Table

	mu    sync.Mutex
	nodes []*node
}

type node struct {
	*rig.Server
	// name is the address at which the others reach it, which is that of the wire in front of it.
	name              string
	inbound, database *wire
}

// start starts three nodes at once, on an empty database.
func start(t *testing.T, settings ...rig.Settings) (c *cluster, a, b, d *node) {
	t.Parallel()
	return startOn(t, storetest.SharedPostgres(t), settings...)
}

func startOn(t *testing.T, postgres *storetest.Postgres, settings ...rig.Settings) (c *cluster, a, b, d *node) {
	c = newCluster(t, postgres, settings...)
	a, b, d = c.add(), c.add(), c.add()
	c.startAll()
	return c, a, b, d
}

// unstarted is a cluster without nodes.
func unstarted(t *testing.T) *cluster {
	t.Parallel()
	return newCluster(t, storetest.SharedPostgres(t))
}

func newCluster(t *testing.T, postgres *storetest.Postgres, settings ...rig.Settings) *cluster {
	// Without stand-ins, a player who is left behind stops the game.
	all := rig.Fast.With(rig.Roomy, rig.Settings{"STAND_IN_AFTER": "1h"}).With(settings...)
	return &cluster{t: t, postgres: postgres, url: postgres.NewURL(t), settings: all}
}

func (c *cluster) startAll() {
	var starting sync.WaitGroup
	for _, n := range c.nodes {
		starting.Go(n.Start)
	}
	if starting.Wait(); c.t.Failed() {
		c.t.FailNow()
	}
	c.awaitAcquaintance()
}

// add prepares one more node.
func (c *cluster) add() *node {
	remote := rig.FreeAddr(c.t)
	n := &node{database: newWire(c.t, c.postgres.Addr, func([]byte) string { return "node" })}
	n.inbound = newWire(c.t, remote, func(sent []byte) string {
		var others []string
		for _, other := range c.all() {
			if other != n {
				others = append(others, other.name)
			}
		}
		return firstOf(others, sent)
	})
	n.name = n.inbound.addr
	n.Server = rig.NewServer(c.t, c.settings, rig.Settings{"CLUSTER_NAME": "test", "METRICS_ADDR": rig.FreeAddr(c.t), "AI_SHARED_SECRET": "a secret for this test",
		"DATABASE_URL": strings.Replace(c.url, c.postgres.Addr, n.database.addr, 1), "REMOTE_ADDR": remote, "REMOTE_ADVERTISE": n.name})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.nodes = append(c.nodes, n)
	return n
}

func (c *cluster) all() []*node {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.nodes)
}

func (c *cluster) awaitAcquaintance() {
	c.t.Helper()
	for _, n := range c.all() {
		for _, other := range c.all() {
			rig.Eventually(c.t, "the nodes know each other", func() bool { return strings.Contains(n.Log(), `"node":"`+other.name) })
		}
	}
}

// get returns the status and body of an answer, and 0 if none comes within a second.
func get(url string) (status int, body string) {
	client := http.Client{Timeout: time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(url)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (n *node) ready() bool {
	status, _ := get(n.URL("ready"))
	return status == http.StatusOK
}

// awaitText waits until an address answers with that text in its body.
func awaitText(t *testing.T, url, text string) {
	t.Helper()
	rig.Eventually(t, url+" says "+text, func() bool {
		_, body := get(url)
		return strings.Contains(body, text)
	})
}

func (n *node) metricsURL() string { return "http://" + n.Settings["METRICS_ADDR"] + "/metrics" }

func (c *cluster) signal(n *node, signal syscall.Signal) {
	c.t.Helper()
	if err := n.Signal(signal); err != nil {
		c.t.Fatal(err)
	}
}

// balance is a load balancer: it chooses any of these nodes that is ready.
func balance(nodes []*node) rig.Dialer {
	for _, i := range rand.Perm(len(nodes)) {
		if nodes[i].ready() {
			return nodes[i].Dialer()
		}
	}
	return rig.Dialer{URL: ":no node is ready"}
}

// part cuts a node off from the others, or ends that.
func (c *cluster) part(n *node, parted bool) {
	for _, other := range c.all() {
		n.inbound.silence(other.name, parted)
		other.inbound.silence(n.name, parted)
	}
}

// plan seats a player on each of these nodes, and a bot. A lobby is made where its host is, since all have room.
func (c *cluster) plan(seats ...*node) rig.Plan {
	plan := rig.Plan{Bots: max(1, 3-len(seats)), Options: &messages.SetOptions{Rounds: new(int32(8))},
		Elsewhere: func() rig.Dialer { return balance(c.all()) },
		OnMessage: func(_ int, message proto.Message, _ *rig.Client) {
			if state, ok := message.(*messages.GameState); ok && rig.AnyMove(state) != nil && !c.rushing.Load() {
				// The nodes' clocks are real. At a person's pace, a game outlasts the fault.
				time.Sleep(400 * time.Millisecond)
			}
		}}
	for _, n := range seats {
		plan.Humans = append(plan.Humans, n.Dialer())
	}
	return plan
}

func (c *cluster) play(plan rig.Plan) *rig.Table {
	c.t.Helper()
	table := rig.Play(c.t, plan)
	c.tables = append(c.tables, table)
	table.AwaitSeq(0)
	return table
}

// playEverywhere starts a game on each node, with a player on each, and returns them in the nodes' order.
func (c *cluster) playEverywhere() []*rig.Table {
	c.t.Helper()
	var tables []*rig.Table
	for nodes := c.all(); len(tables) < len(nodes); nodes = append(nodes[1:], nodes[0]) {
		tables = append(tables, c.play(c.plan(nodes...)))
	}
	owners := c.nodes[0].owners(c.t)
	for i, table := range tables {
		if table.AwaitSeq(2); owners[table.Code()] != c.nodes[i].name {
			c.t.Fatalf("game %d does not run on node %d: %v", i, i, owners)
		}
	}
	return tables
}

// playFromAfar starts a game on one node whose players all sit on the others.
func (c *cluster) playFromAfar(owner *node, others ...*node) *rig.Table {
	c.t.Helper()
	plan := c.plan(append([]*node{owner}, others...)...)
	plan.Elsewhere = func() rig.Dialer { return balance(others) }
	table := c.play(plan)
	table.Drop(0)
	table.AwaitSeq(table.Seq() + 6)
	return table
}

// wantMovingAgain expects moves that were not on their way already at the time of the fault.
func (c *cluster) wantMovingAgain(fault time.Time, tables ...*rig.Table) {
	c.t.Helper()
	c.wantMovingWithin(failover, fault, tables...)
}

func (c *cluster) wantMovingWithin(limit time.Duration, fault time.Time, tables ...*rig.Table) {
	c.t.Helper()
	// Nothing tells when the last of those has arrived, so they get a real second.
	time.Sleep(time.Until(fault.Add(time.Second)))
	c.awaitMoves(tables...)
	took := time.Since(fault)
	if c.t.Logf("moving again after %v", took.Round(100*time.Millisecond)); took > limit {
		c.t.Errorf("that is more than %v", limit)
	}
}

func (c *cluster) awaitMoves(tables ...*rig.Table) {
	c.t.Helper()
	for i, seq := range seqs(tables) {
		if tables[i].Finished() {
			c.t.Fatal("a game has finished too early to show anything")
		}
		tables[i].AwaitSeq(seq + 1)
	}
}

func seqs(tables []*rig.Table) (all []int) {
	for _, table := range tables {
		all = append(all, table.Seq())
	}
	return all
}

// finish expects every game to end, and no actor to have panicked.
func (c *cluster) finish() {
	c.t.Helper()
	c.rushing.Store(true)
	for _, table := range c.tables {
		table.Wait()
	}
	for _, n := range c.all() {
		if strings.Contains(n.Log(), "panic") {
			c.t.Errorf("%s has logged a panic", n.name)
		}
	}
}

func (n *node) admin(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := rig.Run(t, rig.Settings{"DATA_DIR": n.Settings["DATA_DIR"]}, append([]string{"admin"}, args...)...)
	if status != 0 {
		t.Fatalf("admin %v: %s", args, stderr)
	}
	return stdout
}

// owners is each lobby's node, as this one lists them.
func (n *node) owners(t *testing.T) map[string]string {
	t.Helper()
	var tables []admin.Table
	if err := json.Unmarshal([]byte(n.admin(t, "list", "--json")), &tables); err != nil {
		t.Fatal(err)
	}
	owners := map[string]string{}
	for _, table := range tables {
		owners[table.Code] = table.Node
	}
	return owners
}
