package gateway

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
)

func unmetered(cfg *config.Serve) { cfg.MessageRate, cfg.MessageBurst = 1e9, 1e9 }

func encodedBid(seq int) []byte {
	bid := &messages.PlaceBid{Seq: new(int32(seq)), Bid: new(int32(1))}
	payload, _ := proto.Marshal(&messages.ClientMessage{Kind: &messages.ClientMessage_PlaceBid{PlaceBid: bid}})
	return payload
}

// shortBid is a whole frame, under a mask that changes every byte.
func shortBid(seq int) []byte {
	wire := whole(gws.OpcodeBinary, string(encodedBid(seq)))
	for i := 2; i < len(wire); i++ {
		wire[i] ^= byte(0x51 + (i-2)%4)
	}
	return wire
}

// listen has the stand-in admit every hello, and give all else to hear, which must call Handled.
func (r *rig) listen(hear func(socket.Socket, proto.Message)) {
	r.accept = func(s socket.Socket) bool {
		s.Listen(func(m proto.Message) {
			if client, _ := m.(*messages.ClientMessage); client.GetHello() == nil {
				hear(s, m)
				return
			}
			r.welcome(s, "")
			s.Handled()
		})
		return true
	}
}

func TestMessagesKeepTheirOrderHoweverTheyAreCut(t *testing.T) {
	virtual(t, unmetered, func(r *rig) {
		const bids = 500
		var heard, sent []int
		var shared atomic.Int32
		r.options.Go = func(work func()) {
			shared.Add(1)
			time.AfterFunc(time.Millisecond, work)
		}
		r.listen(func(s socket.Socket, m proto.Message) {
			if client, ok := m.(*messages.ClientMessage); ok {
				heard = append(heard, int(client.GetPlaceBid().GetSeq()))
			} else {
				heard = append(heard, -1)
			}
			s.Handled()
		})
		c, rng := r.enter(home, "", offerProto), rand.New(rand.NewPCG(1, 1))
		for seq := range bids {
			sent = append(sent, seq)
			wire, payload := shortBid(seq), encodedBid(seq)
			switch rng.IntN(5) {
			case 0:
				cut := 1 + rng.IntN(len(wire)-1)
				c.write(wire[:cut])
				c.write(wire[cut:])
			case 1:
				c.write(frame(byte(gws.OpcodeBinary), payload[:2]))
				c.write(whole(gws.OpcodeContinuation, string(payload[2:])))
			case 2:
				c.write(append(whole(gws.OpcodePong, "x"), wire...))
			default:
				c.write(wire)
			}
		}
		c.write(shortBid(bids))
		_ = c.conn.Close()
		r.wantOpen(1)
		time.Sleep(time.Second)
		r.wantOpen(0)
		if !slices.Equal(heard, append(sent, bids, -1)) || shared.Load() < bids/4 {
			t.Errorf("%d went to a shared goroutine, and the actor heard %v", shared.Load(), heard)
		}
	})
}

func TestWhatLooksLikeAShortMessageInsideAnotherIsNone(t *testing.T) {
	virtual(t, unmetered, func(r *rig) {
		c, inner := r.enter(home, "", offerProto), shortBid(1)
		outer := whole(gws.OpcodeBinary, string(inner))
		c.write(outer[:shortHeader])
		c.write(inner)
		equal(r, "the answer", c.next().GetError().GetCode(), messages.ErrorCode_ERROR_CODE_BAD_MESSAGE)
	})
}

func TestAShortMessageCountsEvenIfItsSocketClosesFirst(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		r.options.Go = func(work func()) { time.AfterFunc(time.Second, work) }
		r.enter(home, "", offerProto).write(shortBid(1))
		synctest.Wait()
		(<-r.sockets).(*conn).close(lost)
		time.Sleep(2 * time.Second)
		equal(r, "messages heard, with the hello", r.heard.Load(), 2)
	})
}

func TestShortMessagesAreLimitedLikeAnyOther(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "", offerProto)
		for seq := range 79 { // 29 pass, and the fiftieth drop closes the socket
			c.write(shortBid(seq))
		}
		r.wantOpen(0)
		equal(r, "messages heard, with the hello", r.heard.Load(), 30)
		r.wantLogged("flood")
	})
}

func TestOnlyAQuietSocketsShortPingSparesTheActor(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "", offerProto)
		for _, silence := range []time.Duration{0, quietAfter} {
			time.Sleep(silence)
			c.write(whole(gws.OpcodeBinary, string(encodedPing)))
			equal(r, "a pong has come", c.next().GetPong() != nil, true)
			equal(r, "messages heard, with the hello", r.heard.Load(), 2)
		}
	})
}

func TestASharedGoroutineNeverWaitsForAnActor(t *testing.T) {
	virtual(t, unmetered, func(r *rig) {
		var working, heard atomic.Int32
		r.options.Go = func(work func()) {
			working.Add(1)
			go func() {
				work()
				working.Add(-1)
			}()
		}
		r.listen(func(socket.Socket, proto.Message) { heard.Add(1) })
		c := r.enter(home, "", offerProto)
		for seq := range 17 {
			c.write(shortBid(seq))
		}
		synctest.Wait()
		equal(r, "messages delivered", heard.Load(), 16)
		equal(r, "shared goroutines at work", working.Load(), 0)
	})
}

func TestAPanicOnASharedGoroutineClosesOnlyItsSocket(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		r.listen(func(_ socket.Socket, m proto.Message) {
			if _, ok := m.(*messages.ClientMessage); ok {
				panic("cursed")
			}
		})
		r.enter(stranger, "", offerProto)
		r.enter(home, "", offerProto).write(shortBid(1))
		r.wantLogged("cursed")
		r.wantOpen(1)
	})
}

func TestASocketsGoroutineAllocatesNothingForAMove(t *testing.T) {
	virtual(t, unmetered, func(r *rig) {
		r.enter(home, "", offerProto)
		c, wire := (<-r.sockets).(*conn), shortBid(1)
		synctest.Wait()
		r.options.Go = func(func()) { c.short.handedOver.Done() }
		equal(r, "allocations", testing.AllocsPerRun(100, func() { equal(r, "taken", c.short.take(wire), true) }), 0)
	})
}
