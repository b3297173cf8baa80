// Package cluster makes a server one node of many: Proto.Actor's cluster, with PostgreSQL as its
// ClusterProvider and its IdentityLookup.
//
// PostgreSQL alone says who is a member and who owns a lobby. A lobby changes its owner only when
// that has parked it or is no member any more, so a join moves nothing, and a node loses all its
// lobbies or none. One that has lost them stops its copies and joins again. No timing here is needed
// for safety, since the store fences every commit.
//
// Each node reads the members (roster.go), tests its links to them (links.go), decides from both whether
// it should serve players (standing.go), and says so to operators (health.go).
package cluster

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	protocluster "github.com/asynkron/protoactor-go/cluster"
	"github.com/asynkron/protoactor-go/remote"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

const (
	beatEvery = 500 * time.Millisecond
	// evictAfter of silence ends a membership. A node that is only slow has this long.
	evictAfter = 4 * time.Second
	// evictHungUpAfter is enough for a node whose connections have closed too, as a dead process's do at once.
	evictHungUpAfter = 2 * beatEvery

	// DirectoryName and lobbiesName are top-level actors on every node.
	DirectoryName = "directory"
	lobbiesName   = "lobbies"
	lobbyKind     = "lobby"
)

// Host is the rest of the node. No method may wait.
type Host interface {
	// LobbiesLost says that every lobby on this node must stop.
	LobbiesLost()
	// CutOff says that the cluster goes on without this node, and its clients should go elsewhere.
	CutOff()
	// Relink says that messages and watches between this node and that one may have been lost.
	Relink(address string)
	// RoomElsewhere says, at each beat, whether another node would admit a new game.
	RoomElsewhere(found bool)
}

// Options configure a Node.
type Options struct {
	Config *config.Serve
	// System has a running remote endpoint.
	System  *actor.ActorSystem
	Members store.Membership
	Host    Host
	Board   *status.Board
	Log     zerolog.Logger
}

// Node is this server's part in the cluster. It is safe for concurrent use, and only Join and Leave wait.
type Node struct {
	Options
	cluster *protocluster.Cluster
	roster  roster
	links   links
	queries chan query
	held    heldQueries

	// Only the heartbeat's goroutine writes these.
	standing atomic.Int32
	twinSeen atomic.Pointer[time.Time] // when another node last joined with this one's address

	// status is what admission has last said of this node, or nil.
	status   atomic.Pointer[messages.NodeStatus]
	capacity atomic.Pointer[capacity]

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
}

// New returns a node that has not joined.
func New(options Options) *Node {
	n := &Node{Options: options, queries: make(chan query, maxQueries)}
	n.SetCapacity(n.Config.MaxLobbies, n.Config.MaxActiveGames)
	n.ctx, n.stop = context.WithCancel(context.Background())
	n.cluster = protocluster.New(n.System, protocluster.Configure(n.Config.ClusterName, &provider{Node: n}, lookup{n}, nil))
	return n
}

// Join makes the node a member, and waits a few seconds at most for its links to the others. If they do
// not come up, the node is a member that is not ready, and keeps trying.
func (n *Node) Join() error {
	// This is Cluster.StartMember without what does harm here: a second endpoint, and gossip, which
	// blocks members for good on a verdict of its own.
	c := n.cluster
	c.Remote, c.IdentityLookup = remote.GetRemote(n.System), c.Config.IdentityLookup
	c.IdentityLookup.Setup(c, []string{lobbyKind}, false)
	return c.Config.ClusterProvider.StartMember(c)
}

// Leave gives up the node's lobbies at once, so that nobody waits for its eviction.
func (n *Node) Leave() error {
	n.stop()
	n.workers.Wait()
	return n.cluster.Config.ClusterProvider.Shutdown(true)
}

// Observe takes this node's status, which the next heartbeat shares with the others.
func (n *Node) Observe(status *messages.NodeStatus) { n.status.Store(status) }

// Peers returns the addresses of the other members that can be reached.
func (n *Node) Peers() (addresses []string) {
	others, _ := n.roster.others()
	for _, m := range others {
		if n.links.usable(m.Address) {
			addresses = append(addresses, m.Address)
		}
	}
	return addresses
}

// AllUpgraded is false while a member runs the first release, and until the members have been read.
func (n *Node) AllUpgraded() bool {
	others, readAt := n.roster.others()
	return !readAt.IsZero() && !slices.ContainsFunc(others, func(m store.Member) bool { return m.FirstRelease })
}

// Hear takes another node's beat.
func (n *Node) Hear(beat *messages.NodeBeat) {
	if n.links.hear(beat) {
		n.Host.Relink(beat.Address)
	}
}

// every runs step at each beat, until Leave.
func (n *Node) every(step func()) {
	n.workers.Go(func() {
		ticker := time.NewTicker(beatEvery)
		defer ticker.Stop()
		for {
			select {
			case <-n.ctx.Done():
				return
			case <-ticker.C:
				step()
			}
		}
	})
}
