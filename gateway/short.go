package gateway

import (
	"sync"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// During a collection the runtime makes each goroutine that allocates at all pay for 64 KB of marking.
// There is one for each socket, and with 10,000 of them that takes half a core from the games. gws
// allocates for every message, so moves and pings go past it, and are decoded on a shared goroutine.

const (
	maskedFrame = 0x80
	// maxShort holds any move.
	maxShort = 16
)

var encodedPing, _ = proto.Marshal(&messages.ClientMessage{Kind: &messages.ClientMessage_Ping{Ping: &messages.Ping{}}})

// shortMessage is a socket's one message that may be with a shared goroutine.
type shortMessage struct {
	away   sync.WaitGroup // run waits for it before it touches the rest, or delivers anything else
	buffer [maxShort]byte
	size   int
	pass   func() // made once
}

// takeShort deals with the bytes of one read, and returns true, if they are exactly one short binary
// message that the actor has room for. They must begin where a message would.
func (c *conn) takeShort(wire []byte) bool {
	size := len(wire) - shortHeader
	if !c.binary || size < 0 || size > maxShort || wire[0] != finalFrame|byte(gws.OpcodeBinary) || wire[1] != maskedFrame|byte(size) {
		return false
	}
	short := &c.short
	if short.away.Wait(); !c.mayHandOver() {
		return false
	}
	short.size = size
	mask := wire[2:shortHeader]
	for i, b := range wire[shortHeader:] {
		short.buffer[i] = b ^ mask[i%len(mask)]
	}
	c.in.handling = true
	switch {
	case !c.spendToken():
	case string(short.buffer[:size]) == string(encodedPing) && c.isQuiet():
		c.Send(pong)
	default:
		short.away.Add(1)
		c.g.options.Go(short.pass)
	}
	c.in.handling = false
	return true
}

// mayHandOver stays true until run delivers, so a shared goroutine never waits for the actor.
func (c *conn) mayHandOver() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.clock.admitted() && c.actorHasRoom()
}

func (c *conn) passShort() {
	defer c.short.away.Done()
	defer func() {
		if cause := recover(); cause != nil {
			c.crash(cause)
		}
	}()
	c.pass(c.short.buffer[:c.short.size], true)
}
