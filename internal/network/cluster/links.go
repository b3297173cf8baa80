package cluster

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/remote"

	"github.com/wizard/wizard/messages"
)

// Two nodes talk over two streams, one each way. When one breaks, messages and watches are lost, and
// only its sender is told; when the network falls silent, nobody is for 15 s. A player who waits for
// another's move would wait for ever. Beats close that gap.
//
// Silence is counted in this node's own ticks, so that a node that was frozen blames nobody for it.
const (
	doubtTicks = int(doubtAfter / beatEvery)
	evictTicks = int(evictAfter / beatEvery)
	// By then a dead node would have been evicted, so a member that is still silent is out of reach.
	partedTicks = evictTicks + 6
)

// links is what this node knows of its links to the others.
type links struct {
	mu    sync.Mutex
	peers map[string]*link

	read    time.Time // of the members, as of the last tick
	unread  int       // ticks since that changed
	company bool      // there were other members then
	cutOff  bool
}

type link struct {
	silent       int    // ticks since its last beat
	ours, theirs uint64 // NodeBeat.Link each way; theirs is 0 after a break
	settled      bool
}

// round is what a tick has made due.
type round struct {
	beats    map[string]uint64 // the link number to send to each address
	silenced []string          // whose links are to be given up
	cutOff   bool              // newly so
}

func (l *links) peer(address string) *link {
	if l.peers == nil {
		l.peers = map[string]*link{}
	}
	if l.peers[address] == nil {
		l.peers[address] = &link{ours: newLinkNumber()}
	}
	return l.peers[address]
}

func newLinkNumber() uint64 { return rand.Uint64() | 1 }

// hear reports whether the link has broken, either way, since the last beat.
func (l *links) hear(beat *messages.NodeBeat) (relink bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	peer := l.peer(beat.Address)
	relink = peer.theirs != beat.Link
	peer.silent, peer.theirs, peer.settled = 0, beat.Link, beat.Settled
	return relink
}

func (l *links) broke(address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if peer := l.peers[address]; peer != nil {
		peer.ours, peer.theirs = newLinkNumber(), 0
	}
}

func (l *links) tick(members []string, read time.Time) round {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, address := range members {
		l.peer(address)
	}
	r := round{beats: map[string]uint64{}}
	var heard, othersGoOn bool
	for address, peer := range l.peers {
		if peer.silent++; peer.silent == evictTicks {
			r.silenced = append(r.silenced, address)
		}
		member, alive := slices.Contains(members, address), peer.silent < evictTicks
		heard, othersGoOn = heard || alive, othersGoOn || alive && peer.settled
		// One that is no member but still beats has lost the database, and must learn that others have not.
		if member || peer.silent <= 2 {
			r.beats[address] = peer.ours
		} else if !alive {
			delete(l.peers, address)
		}
	}
	if l.unread++; !read.Equal(l.read) {
		l.read, l.unread, l.company = read, 0, len(members) > 0
	}
	// Without the database, a node may keep its tables waiting only if it hears that all do.
	cutOff := l.unread >= evictTicks && (othersGoOn || l.company && !heard)
	r.cutOff, l.cutOff = cutOff && !l.cutOff, cutOff
	return r
}

func (l *links) silentFor(address string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if peer := l.peers[address]; peer != nil {
		return peer.silent
	}
	return 0
}

func (l *links) usable(address string) bool { return l.silentFor(address) <= doubtTicks }

func (l *links) parted(address string) bool { return l.silentFor(address) >= partedTicks }

func (l *links) isCutOff() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.cutOff
}

// watchLinks has a goroutine of its own, since beats must go on while the database hangs.
func (n *Node) watchLinks() {
	n.System.EventStream.Subscribe(func(event any) {
		if broken, ok := event.(*remote.EndpointTerminatedEvent); ok {
			n.links.broke(broken.Address)
		}
	})
	n.every(func() {
		due, settled := n.links.tick(n.roll.others()), n.roll.settled(time.Now())
		for _, address := range due.silenced {
			// This tells all who watch an actor there, and drops what waits to be sent.
			n.System.EventStream.Publish(&remote.EndpointTerminatedEvent{Address: address})
		}
		for address, link := range due.beats {
			n.System.Root.Send(actor.NewPID(address, DirectoryName), &messages.NodeBeat{Address: n.System.Address(), Link: link, Settled: settled})
		}
		if due.cutOff {
			n.Log.Error().Msg("cut off from the cluster: this node's clients are sent elsewhere")
			n.Host.LobbiesLost()
			n.Host.CutOff()
		}
	})
}
