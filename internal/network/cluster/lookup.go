package cluster

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	protocluster "github.com/asynkron/protoactor-go/cluster"

	"github.com/wizard/wizard/internal/storage/store"
)

const (
	// Beyond this many waiting queries, the next is dropped, and its connection asks again.
	maxQueries = 16 << 10
	finders    = 3
	// A query this old is dropped, since its connection has asked again by then.
	staleAfter = 2 * time.Second
)

type query struct {
	code   string
	create bool
	asked  time.Time
	found  func(lobbies *actor.PID)
}

func (q query) stale(now time.Time) bool { return now.Sub(q.asked) >= staleAfter }

// Find looks for the node on which a lobby lives or is to be woken, and calls found with that node's
// `lobbies`, from another goroutine. It passes nil if that node cannot be reached from here.
func (n *Node) Find(code string, create bool, found func(lobbies *actor.PID)) {
	n.enqueue(query{code, create, time.Now(), found})
}

func (n *Node) enqueue(q query) {
	select {
	case n.queries <- q:
	default:
	}
}

func (n *Node) answerQueries() {
	for {
		select {
		case <-n.ctx.Done():
			return
		case q := <-n.queries:
			if !q.stale(time.Now()) {
				n.answer(q)
			}
		}
	}
}

func (n *Node) answer(q query) {
	lobbies := n.find(q)
	if lobbies != nil && lobbies.Address != n.System.Address() && n.links.inDoubt(lobbies.Address) {
		n.held.hold(lobbies.Address, q)
		return
	}
	q.found(lobbies)
}

// resumeQueries asks again for the lobbies whose owner has gone, or can be reached after all.
func (n *Node) resumeQueries(members, evicted []store.Member) {
	inDoubt := func(owner string) bool {
		isOwner := func(m store.Member) bool { return m.Address == owner }
		return n.links.inDoubt(owner) && slices.ContainsFunc(members, isOwner) && !slices.ContainsFunc(evicted, isOwner)
	}
	for _, q := range n.held.release(inDoubt, time.Now()) {
		n.enqueue(q)
	}
}

func (n *Node) find(q query) *actor.PID {
	if n.links.isCutOff() || standing(n.standing.Load()) == withdrawn {
		return nil
	}
	if owner := n.cluster.Get(q.code, lobbyKind); owner != nil {
		if n.links.parted(owner.Address) {
			return nil
		}
		return owner
	}
	// There is no such lobby, or the database is away. This node's `lobbies` answers the first, and waits
	// out the second.
	address := n.System.Address()
	if q.create {
		address = cmp.Or(n.roster.place(n.links.usable).Address, address)
	}
	return actor.NewPID(address, lobbiesName)
}

// lookup is the IdentityLookup. It keeps no cache: only the database can say that a copy is not an old one.
type lookup struct{ *Node }

// Get returns the activator on the owner's node, which wakes the lobby under the same supervision as
// on a single server. It returns nil if there is no such lobby, or the database is away.
func (l lookup) Get(identity *protocluster.ClusterIdentity) *actor.PID {
	if l.status.Load().GetStorageDegraded() {
		return nil
	}
	ctx, cancel := context.WithTimeout(l.ctx, callLimit)
	defer cancel()
	address, err := l.Members.Owner(ctx, identity.Identity, func() string { return l.roster.place(l.links.usable).ID })
	if err != nil || address == "" {
		return nil
	}
	return actor.NewPID(address, lobbiesName)
}

// RemovePid has nothing to do: a lobby that stops gives its row up by itself.
func (lookup) RemovePid(*protocluster.ClusterIdentity, *actor.PID) {}

func (l lookup) Setup(*protocluster.Cluster, []string, bool) {
	for range finders {
		l.workers.Go(l.answerQueries)
	}
}

func (l lookup) Shutdown() { l.stop() }
