package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	protocluster "github.com/asynkron/protoactor-go/cluster"

	"github.com/wizard/wizard/internal/storage/store"
)

const (
	callLimit = 2 * time.Second
	// Failing to join at the start ends the process, which a slow moment of the database should not.
	joinLimit  = 15 * time.Second
	leaveLimit = time.Second
	// linkLimit is how long a starting node waits for its links. By then a dead member has been evicted.
	linkLimit = evictAfter + 2*beatEvery
)

// provider is the ClusterProvider. It keeps this node's row alive, and tells Proto.Actor who else has one.
type provider struct {
	*Node
	id string
	// joined says that the store has confirmed that id, and so has removed this node's row before.
	joined bool
	// handedOver says that a draining or withdrawn node has given up all that it owned, parked lobbies included.
	handedOver bool
	// known is the topology's id for each address. Proto.Actor cuts the link to a member that leaves and
	// blocks its id for good, so an id lasts for exactly as long as its address is a member.
	known map[string]string
	judge judge
}

func (p *provider) StartMember(*protocluster.Cluster) error {
	if err := p.join(joinLimit); err != nil {
		return fmt.Errorf("joining the cluster %s: %w", p.Config.ClusterName, err)
	}
	p.Log.Info().Str("cluster", p.Config.ClusterName).Str("node", p.System.Address()).Msg("joined the cluster")
	p.watchLinks()
	p.handedOver = true // a new member owns nothing
	deadline := time.Now().Add(linkLimit)
	for p.heartbeat(); p.judge.standing != serving && time.Now().Before(deadline); p.heartbeat() {
		time.Sleep(beatEvery)
	}
	p.heartbeat() // tells the others at once that this node serves
	p.every(p.heartbeat)
	p.watchHealth()
	return nil
}

func (p *provider) StartClient(*protocluster.Cluster) error {
	return errors.New("every node of this cluster is a member")
}

func (p *provider) Shutdown(bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), leaveLimit)
	defer cancel()
	err := p.Members.Leave(ctx, p.id)
	p.Host.LobbiesLost()
	return err
}

func (p *provider) self() store.Member {
	status, capacity := p.status.Load(), p.capacity.Load()
	lobbies := int(status.GetLobbies())
	serves := p.judge.standing == serving
	return store.Member{ID: p.id, Address: p.System.Address(), Draining: status.GetDraining() || !serves,
		Accepting: serves && status.GetAcceptingGames() && lobbies < capacity.lobbies, Lobbies: lobbies, Capacity: capacity.games}
}

// join takes a new id, and so owns nothing. If it fails, the next heartbeat misses that id and joins again.
func (p *provider) join(limit time.Duration) error {
	ctx, cancel := context.WithTimeout(p.ctx, limit)
	defer cancel()
	p.id = rand.Text()
	err := p.Members.Join(ctx, p.self())
	p.joined = err == nil
	return err
}

// startOver gives up every lobby. The store hears first, so that their players find them elsewhere.
func (p *provider) startOver() {
	if err := p.join(callLimit); err != nil && p.ctx.Err() == nil {
		p.Log.Error().Err(err).Msg("cannot join the cluster again")
	}
	p.Host.LobbiesLost()
}

func (p *provider) heartbeat() {
	ctx, cancel := context.WithTimeout(p.ctx, callLimit)
	defer cancel()
	self := p.self()
	members, err := p.Members.Heartbeat(ctx, self)
	if err != nil {
		return // The members stay as they were. The journal reports a database that is away.
	}
	if !slices.ContainsFunc(members, func(m store.Member) bool { return m.ID == p.id }) {
		p.Log.Warn().Msg("evicted from the cluster: this node's lobbies have moved, and it joins again")
		if p.joined && slices.ContainsFunc(members, func(m store.Member) bool { return m.Address == self.Address }) {
			p.Log.Error().Str("node", self.Address).Msg(twinProblem)
			p.twinSeen.Store(new(time.Now()))
		}
		p.startOver()
		return
	}
	dead := p.roster.update(p.id, members, p.links.hungUp, time.Now())
	for _, member := range dead {
		_ = p.Members.Evict(ctx, member) // the next heartbeat tries again
	}
	p.resumeQueries(members, dead)
	room := p.roster.hasOther(func(m store.Member) bool { return m.Accepting })
	p.Host.RoomElsewhere(room)
	p.Board.RoomElsewhere.Store(room)
	p.publish(members)

	before := p.judge.standing
	p.judge.review(p.id, members, &p.links)
	p.standing.Store(int32(p.judge.standing))
	p.handOver()
	if p.judge.standing == withdrawn && before != withdrawn {
		p.Host.CutOff()
	}
}

// handOver gives the lobbies of a draining or withdrawn node to the others. If no other node wants
// any, this one keeps them: the games must go on somewhere.
func (p *provider) handOver() {
	draining, lobbies := p.status.Load().GetDraining(), p.status.Load().GetLobbies()
	if !draining && p.judge.standing != withdrawn {
		p.handedOver = false
		return
	}
	if p.handedOver && lobbies == 0 || !p.roster.hasOther(func(m store.Member) bool { return !m.Draining }) {
		return
	}
	reason := "isolated"
	if draining {
		reason = "draining"
	}
	p.Log.Info().Int32("lobbies", lobbies).Msg(reason + ": handing the lobbies over to other nodes")
	p.handedOver = true
	p.startOver()
}

func (p *provider) publish(members []store.Member) {
	known := map[string]string{}
	var topology protocluster.Members
	for _, member := range members {
		if p.known[member.Address] == "" && member.ID != p.id {
			p.Log.Info().Str("node", member.Address).Msg("a node is in the cluster")
		}
		known[member.Address] = cmp.Or(p.known[member.Address], rand.Text())
		_, portText, _ := net.SplitHostPort(member.Address)
		port, _ := strconv.ParseInt(portText, 10, 32)
		// Not the host that was split off: the library joins the two without the brackets of IPv6.
		host := member.Address[:max(0, len(member.Address)-len(portText)-1)]
		topology = append(topology, &protocluster.Member{Id: known[member.Address], Host: host, Port: int32(port), Kinds: []string{lobbyKind}})
	}
	for address := range p.known {
		if known[address] == "" {
			p.Log.Warn().Str("node", address).Msg("a node has left the cluster")
		}
	}
	p.known = known
	p.cluster.MemberList.UpdateClusterTopology(topology)
}
