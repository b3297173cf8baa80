package cluster

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	protoremote "github.com/asynkron/protoactor-go/remote"

	"github.com/wizard/wizard/internal/network/remote"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// Two nodes talk over two streams, one each way. When one breaks, messages and watches are lost, and
// only its sender is told. When the network falls silent, nobody is told for 15 s. A player who waits for
// another's move would wait for ever, so nodes send each other beats.
//
// Silence is counted in this node's own ticks, so that a node that was frozen blames nobody for it.
const (
	doubtTicks  = int(doubtAfter / beatEvery)
	evictTicks  = int(evictAfter / beatEvery)
	hungUpTicks = int(evictHungUpAfter / beatEvery)
	// partedTicks leaves a link the time to come back by itself.
	partedTicks = evictTicks + 6
)

// links is what this node knows of its links to the others.
type links struct {
	mu    sync.Mutex
	peers map[string]*link

	readAt    time.Time // of the members, as of the last tick
	unread    int       // ticks since that changed
	hadOthers bool      // there were other members then
	cutOff    bool
}

type linkState int

const (
	// linkDown has yet to come up, or has lately stopped working. Its peer may be dead.
	linkDown linkState = iota
	// linkUp carries beats both ways.
	linkUp
	// linkParted has been down for long, although its peer is alive.
	linkParted
)

type link struct {
	state linkState
	// silent counts the ticks since the peer's last beat, and down those since one said that it hears this node.
	silent, down int
	ours, theirs uint64 // NodeBeat.Link each way; theirs is 0 before the first beat and after a break
	broken       bool   // the stream to the peer has ended since its last beat
	evictedUs    bool   // NodeBeat.Settled
	failure      string // why the stream to the peer last failed, since the link was up
}

func (l *link) heard() bool { return l.theirs != 0 && l.silent <= doubtTicks }

// due is what a tick asks the node to do.
type due struct {
	beats    map[string]*messages.NodeBeat // to send, by address
	silenced []string                      // whose streams are to be given up
	cutOff   bool                          // the node has just been cut off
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
	peer.silent, peer.theirs, peer.broken, peer.evictedUs = 0, beat.Link, false, beat.Settled
	if !beat.Unheard {
		peer.state, peer.down, peer.failure = linkUp, 0, ""
	}
	return relink
}

func (l *links) broke(address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if peer := l.peers[address]; peer != nil {
		peer.broken = peer.broken || peer.heard()
		peer.ours, peer.theirs = newLinkNumber(), 0
	}
}

func (l *links) failed(address, reason string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if peer := l.peers[address]; peer != nil {
		peer.failure = reason
	}
}

// tick takes the other members, and when they were read.
func (l *links) tick(members []store.Member, readAt time.Time) due {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unread++; !readAt.Equal(l.readAt) {
		l.readAt, l.unread, l.hadOthers = readAt, 0, len(members) > 0
	}
	for _, m := range members {
		l.peer(m.Address)
	}
	d := due{beats: map[string]*messages.NodeBeat{}}
	for address, peer := range l.peers {
		i := slices.IndexFunc(members, func(m store.Member) bool { return m.Address == address })
		member := i >= 0
		peer.age(member && l.unread == 0 && members[i].Silent < doubtAfter)
		if peer.silent == evictTicks {
			d.silenced = append(d.silenced, address)
		}
		// A node that is no member but still beats has lost the database, and must learn that others have not.
		if member || peer.silent <= 2 {
			d.beats[address] = &messages.NodeBeat{Link: peer.ours, Settled: !member, Unheard: !peer.heard()}
		} else if peer.silent >= evictTicks {
			delete(l.peers, address)
		}
	}
	cutOff := l.leftBehind()
	d.cutOff, l.cutOff = cutOff && !l.cutOff, cutOff
	return d
}

// age counts one tick. alive says that the database has just shown a recent heartbeat of the peer.
func (l *link) age(alive bool) {
	l.silent++
	switch l.down++; {
	case l.down >= partedTicks && alive:
		l.state = linkParted
	case l.down > doubtTicks && l.state == linkUp:
		l.state = linkDown
	}
}

// leftBehind reports whether this node has lost the database while others may not have. It may keep its
// tables waiting only for as long as it hears that the others wait too.
func (l *links) leftBehind() bool {
	if l.unread < evictTicks {
		return false
	}
	hearsAny := false
	for _, peer := range l.peers {
		if peer.silent < evictTicks {
			if hearsAny = true; peer.evictedUs {
				return true
			}
		}
	}
	return l.hadOthers && !hearsAny
}

func (l *links) state(address string) linkState {
	l.mu.Lock()
	defer l.mu.Unlock()
	if peer := l.peers[address]; peer != nil {
		return peer.state
	}
	return linkDown
}

// usable reports whether a message sent now would arrive.
func (l *links) usable(address string) bool { return l.state(address) == linkUp && !l.hungUp(address) }

// hungUp reports whether a peer that was heard lately has closed its stream, and has not been heard since.
func (l *links) hungUp(address string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	peer := l.peers[address]
	return peer != nil && peer.broken && peer.silent < evictTicks
}

// inDoubt reports whether it is too early to say if the peer is dead, out of reach or only late.
func (l *links) inDoubt(address string) bool { return !l.usable(address) && !l.parted(address) }

func (l *links) parted(address string) bool { return l.state(address) == linkParted }

// problem tells an operator why a link is not up.
func (l *links) problem(address string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	peer := cmp.Or(l.peers[address], &link{})
	switch {
	case peer.failure != "":
		return peer.failure
	case peer.heard():
		return "nothing from this node arrives there: check its REMOTE_ADVERTISE and the network"
	}
	return "nothing from there arrives here: check this node's REMOTE_ADVERTISE and the network"
}

func (l *links) isCutOff() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.cutOff
}

// watchLinks has a goroutine of its own, since beats must go on while the database hangs.
func (n *Node) watchLinks() {
	n.System.EventStream.Subscribe(func(event any) {
		switch event := event.(type) {
		case *protoremote.EndpointTerminatedEvent:
			n.links.broke(event.Address)
		case remote.LinkFailed:
			n.links.failed(event.Address, event.Reason)
		}
	})
	n.every(func() {
		due := n.links.tick(n.roster.others())
		for _, address := range due.silenced {
			// This tells all who watch an actor there, and drops what waits to be sent.
			n.System.EventStream.Publish(&protoremote.EndpointTerminatedEvent{Address: address})
		}
		for address, beat := range due.beats {
			beat.Address = n.System.Address()
			n.System.Root.Send(actor.NewPID(address, DirectoryName), beat)
		}
		if due.cutOff {
			n.Log.Error().Msg("cut off from the cluster: this node's clients are sent elsewhere")
			n.Host.LobbiesLost()
			n.Host.CutOff()
		}
	})
}
