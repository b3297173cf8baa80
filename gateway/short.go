package gateway

import (
	"sync"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

const (
	maskedFrame = 0x80
	// maxShort holds any move in protobuf, with its request_id.
	maxShort = 16
)

var encodedPing, _ = proto.Marshal(&messages.ClientMessage{Kind: &messages.ClientMessage_Ping{Ping: &messages.Ping{}}})

// shortcut takes a socket's moves and pings past gws, and has them decoded on a shared goroutine.
//
// During a collection the runtime makes each goroutine that allocates at all pay for 64 KB of marking.
// There is one for each socket, and gws allocates for every message. At 10,000 games the p99 of a move was
// 45 and 70 ms in two runs with the shortcut, and from 76 to 603 ms in four runs without it.
//
// To remove it, delete this file and the calls of init, take and wait.
type shortcut struct {
	owner      *conn
	handedOver sync.WaitGroup // counts the one message that is with a shared goroutine
	pass       func()         // made once, so that handing over allocates nothing

	buffer  [maxShort]byte
	size    uint8
	payment payment
}

func (s *shortcut) init(owner *conn) { s.owner, s.pass = owner, s.passOn }

// wait returns when no message is with a shared goroutine. The socket's own goroutine must call it before
// it touches the meter or delivers anything.
func (s *shortcut) wait() { s.handedOver.Wait() }

// take deals with the bytes of one read, and returns true, if they are exactly one short binary
// message that the actor has room for. They must begin where a message would.
func (s *shortcut) take(wire []byte) bool {
	c, size := s.owner, len(wire)-shortHeader
	if !c.binary || size < 0 || size > maxShort || wire[0] != finalFrame|byte(gws.OpcodeBinary) || wire[1] != maskedFrame|byte(size) {
		return false
	}
	if s.wait(); !s.mayHandOver() {
		return false
	}
	mask := wire[2:shortHeader]
	for i, b := range wire[shortHeader:] {
		s.buffer[i] = b ^ mask[i%len(mask)]
	}
	c.in.handling = true
	switch s.size, s.payment = uint8(size), c.pay(true); {
	case s.payment == dropped:
	case s.payment == paid && string(s.buffer[:size]) == string(encodedPing) && c.isQuiet():
		c.Send(pong)
	default:
		s.handedOver.Add(1)
		c.g.options.Go(s.pass)
	}
	c.in.handling = false
	return true
}

// mayHandOver stays true until the socket delivers again, so a shared goroutine never waits for the actor.
func (s *shortcut) mayHandOver() bool {
	c := s.owner
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.clock.admitted() && c.actorHasRoom()
}

func (s *shortcut) passOn() {
	defer s.handedOver.Done()
	defer func() {
		if cause := recover(); cause != nil {
			s.owner.crash(cause)
		}
	}()
	s.owner.pass(s.buffer[:s.size], true, s.payment)
}
