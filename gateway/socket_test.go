package gateway

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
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

const offerProto = "Sec-WebSocket-Protocol: " + protoSubprotocol

func TestTheSubprotocolChoosesTheEncoding(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		for _, test := range []struct{ offered, chosen string }{
			{"", ""},
			{"chat", ""},
			{"wizard.v1.json", "wizard.v1.json"},
			{"wizard.v1.proto", "wizard.v1.proto"},
			{"wizard.v1.json, wizard.v1.proto", "wizard.v1.proto"},
			{"chat\r\nSec-WebSocket-Protocol: wizard.v1.proto", "wizard.v1.proto"},
		} {
			c := r.enter(home, "", "Sec-WebSocket-Protocol: "+test.offered, "Sec-WebSocket-Extensions: permessage-deflate")
			equal(r, "chosen of "+test.offered, c.header.Get("Sec-WebSocket-Protocol"), test.chosen)
			equal(r, "extensions", c.header.Get("Sec-WebSocket-Extensions"), "")
		}
	})
}

func TestMessagesOfEverySizeArriveInOrder(t *testing.T) {
	withAndWithoutTLS(t, func(t *testing.T, serve starter) {
		r := serve(t, nil)
		for _, headers := range [][]string{nil, {offerProto}} {
			c := r.enter(home, "", headers...)
			s := <-r.sockets
			for _, from := range []int{80, 65490} { // around each change of the frame header
				for size := from; size < from+60; size += 2 {
					s.Send(record(size), pong, record(size+1))
					equal(t, "size", len(c.next().GetGameRecord().GetText()), size)
					c.wantPong()
					equal(t, "size", len(c.next().GetGameRecord().GetText()), size+1)
				}
			}
		}
	})
}

func TestAHelloSentWithTheRequestIsNotLost(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.request(home, handshake()+string(whole(gws.OpcodeText, `{"type":"hello","token":"eager"}`)))
		equal(r, "token", c.next().GetWelcome().GetToken(), "eager")
	})
}

func TestAnUnreadableMessageLeavesTheSocketOpen(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "")
		for _, bad := range [][]byte{whole(gws.OpcodeText, ""), whole(gws.OpcodeText, "{"), whole(gws.OpcodeBinary, `{"type":"ping"}`)} {
			c.write(bad)
			c.wantError("bad_message")
			c.wantAlive()
		}
	})
}

func paddedPing(size int) []byte {
	const ping = `{"type":"ping"}`
	return []byte(ping + strings.Repeat(" ", size-len(ping)))
}

func fragments(payload []byte, size int) (frames []byte) {
	first := byte(gws.OpcodeText)
	for part := range slices.Chunk(payload, size) {
		frames, first = append(frames, frame(first, part)...), 0
	}
	return append(frames, frame(0x80, nil)...)
}

func TestTheLargestMessagePasses(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "")
		for range 3 {
			c.write(whole(gws.OpcodeText, string(paddedPing(64<<10))))
			c.wantPong()
			c.write(fragments(paddedPing(64<<10), 100))
			c.wantPong()
		}
	})
}

func TestBadFramesCloseOnlyTheirSocket(t *testing.T) {
	withAndWithoutTLS(t, func(t *testing.T, serve starter) {
		empty := func(n int) []byte { return append(frame(1, nil), bytes.Repeat(frame(0, nil), n)...) }
		r := serve(t, func(c *config.Serve) { c.ConnectRate = 1000 })
		other := r.enter(home, "")
		tests := []struct {
			name  string
			bytes []byte
			want  string
		}{
			{"a length with the top bit set", []byte{0x81, 0xff, 0x80, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0}, "1002 broken_frame"},
			{"a length of minus one", []byte{0x81, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0}, "1002 broken_frame"},
			{"no mask", []byte{0x81, 0}, "1002 broken_frame"},
			{"a reserved bit", frame(0xc1, nil), "1002 broken_frame"},
			{"an unknown opcode", frame(0x83, nil), "1002 broken_frame"},
			{"a continuation of nothing", frame(0x80, nil), "1002 broken_frame"},
			{"text that is not UTF-8", whole(gws.OpcodeText, "\xff"), "1007 invalid_utf8"},
			{"one byte too many", whole(gws.OpcodeText, string(paddedPing(64<<10+1))), "1009 too_large"},
			{"one byte too many, in fragments", fragments(paddedPing(64<<10+1), 1000), "1009 too_large"},
			{"a megabyte, all sent before reading", whole(gws.OpcodeText, string(paddedPing(1<<20))), "1009 too_large"},
			{"empty fragments without end", empty(20_000), "1009 too_large"},
			{"thousands of empty fragments", append(empty(2000), frame(0x80, paddedPing(20))...), "1009 too_large"},
			{"a close", whole(gws.OpcodeCloseConnection, "\x03\xe9bye"), "1000 client_closed"},
			{"a close without a code", whole(gws.OpcodeCloseConnection, ""), "1000 client_closed"},
		}
		for _, test := range tests {
			t.Log(test.name)
			c := r.enter(home, "")
			c.write(test.bytes)
			c.wantClose(test.want)
			if _, err := c.reader.ReadByte(); err != io.EOF {
				t.Fatalf("after the close frame: %v, want a clean end", err)
			}
			other.wantAlive()
		}
		r.eventually("each actor hears of the end", func() bool { return int(r.ended.Load()) == len(tests) })
		equal(t, "connections", r.board.Connections.Load(), 1)
	})
}

func TestAPanicInTheReadLoopClosesOnlyItsSocket(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		other := r.enter(home, "")
		var calls atomic.Int64
		r.accept = func(s socket.Socket) bool {
			s.Listen(func(proto.Message) { calls.Add(1); panic("broken on purpose") })
			return true
		}
		r.open(home).hello("").wantClose("1011 crashed")
		r.wantOpen(1)
		equal(r, "deliveries, with the end", calls.Load(), 2)
		r.wantLogged("broken on purpose")
		other.wantAlive()
	})
}

func TestAMessageThatCannotBeEncodedClosesItsSocket(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "")
		(<-r.sockets).Send(&messages.ServerMessage{})
		c.wantClose("1011 crashed")
	})
}

func TestAPongCarriesThePingsPayload(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "")
		for range 200 { // more bytes than the headers of one message may have
			c.write(whole(gws.OpcodePing, strings.Repeat("p", 125)))
			opcode, payload := c.nextFrame()
			equal(r, "answer", fmt.Sprint(opcode, string(payload)), fmt.Sprint(gws.OpcodePong, strings.Repeat("p", 125)))
			time.Sleep(time.Second)
		}
		c.wantAlive()
	})
}

func TestOnlyAQuietSocketsPingIsAnsweredWithoutTheActor(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.open(home)
		wakesActor := func(after time.Duration) bool {
			time.Sleep(after)
			before := r.heard.Load()
			c.wantAlive()
			return r.heard.Load() > before
		}
		equal(r, "before hello", wakesActor(quietAfter), true)
		c.hello("").next()
		equal(r, "right behind a message", wakesActor(0), true)
		equal(r, "when quiet", wakesActor(quietAfter), false)
		equal(r, "when still quiet", wakesActor(time.Second), false)
	})
}

func TestHeartbeats(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c, since := r.enter(home, ""), time.Now()
		for range 240 {
			opcode, _ := c.readFrame()
			equal(r, "frame", opcode, gws.OpcodePing)
			equal(r, "time between pings", time.Since(since), 15*time.Second)
			c.write(whole(gws.OpcodePong, ""))
			since = time.Now()
		}
		c.readFrame()
		c.wantClose("4002 silent") // and no text of Go's, which would hold addresses
		equal(r, "silence", time.Since(since), 25*time.Second)
		r.wantOpen(0)
	})
}

func TestAServerThatStoodStillAsksBeforeItDrops(t *testing.T) {
	k := clock{nextPing: pingEvery}
	expired, ping, next := k.advance(time.Minute, time.Second)
	if expired != nil || !ping || next != 70*time.Second {
		t.Fatalf("got %v, ping %v, next look at %v", expired, ping, next)
	}
	expired, _, _ = k.advance(next, time.Second)
	equal(t, "with no answer", expired, silent)
}

func TestHelloMustComeWithinTenSeconds(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		late, mute, since := r.open(home), r.open(home), time.Now()
		time.Sleep(9900 * time.Millisecond)
		late.hello("").next()
		mute.wantAlive()
		mute.wantError("not_allowed")
		mute.wantClose("1008 no_hello")
		equal(r, "time", time.Since(since), 10*time.Second)
		late.wantAlive()
	})
}

func TestAHelloThatNoActorAnswersEndsInBusy(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		r.accept = func(s socket.Socket) bool { s.Listen(ignore); return true }
		r.open(home).hello("").wantBusy("unanswered")
		r.accept = func(socket.Socket) bool { return false }
		r.open(home).wantBusy("no_actor")
		r.wantOpen(0)
	})
}

func TestAnActorThatListensTooLateHearsOfTheEndOnce(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		r.accept = func(s socket.Socket) bool { r.sockets <- s; return true }
		r.open(home).wantError("not_allowed")
		r.wantOpen(0)
		s := <-r.sockets
		r.answer(s)
		r.answer(s)
		equal(r, "ends", r.ended.Load(), 1)
		equal(r, "admitted", s.Admit(true), false)
	})
}

func TestReadingPausesWhileSixteenWait(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		delivered := make(chan proto.Message, 100)
		r.accept = func(s socket.Socket) bool {
			s.Listen(func(m proto.Message) { delivered <- m })
			r.sockets <- s
			return true
		}
		c := r.open(home)
		go func() {
			for seq := range 25 {
				_, _ = c.conn.Write(whole(gws.OpcodeText, fmt.Sprintf(`{"type":"place_bid","seq":%d,"bid":0}`, seq)))
			}
		}()
		s := <-r.sockets
		for seq := range 25 {
			synctest.Wait()
			equal(r, "waiting", len(delivered), min(16, 25-seq))
			equal(r, "seq", (<-delivered).(*messages.ClientMessage).GetPlaceBid().GetSeq(), int32(seq))
			s.Handled()
		}
	})
}

func TestCloseSendsWhatIsQueuedFirst(t *testing.T) {
	for reason, want := range map[socket.Reason][2]string{
		socket.Replaced:   {"replaced", "4001 replaced"},
		socket.Unanswered: {"busy", "1013 unanswered"},
		socket.Crashed:    {"", "1011 crashed"},
	} {
		virtual(t, nil, func(r *rig) {
			c, s := r.enter(home, ""), <-r.sockets
			s.Send(pong)
			s.Close(reason)
			s.Send(record(1))
			s.Close(socket.Crashed)
			r.wantOpen(0)
			c.wantPong()
			if want[0] != "" {
				c.wantError(want[0])
			}
			c.wantClose(want[1])
			equal(r, "ends", r.ended.Load(), 1)
		})
	}
}

func TestAStalledReaderIsCaughtByBytes(t *testing.T) {
	withAndWithoutTLS(t, func(t *testing.T, serve starter) {
		r := serve(t, nil)
		r.enter(home, "")
		stalled := <-r.sockets
		other := r.enter(home, "")
		sent := 0
		for ; r.board.Connections.Load() == 2; sent += 1000 {
			if sent > 2<<20 {
				t.Fatal("2 MB wait for a client that does not read")
			}
			stalled.Send(record(1000))
		}
		if sent < 230<<10 {
			t.Fatalf("cut off after only %d bytes, want nearly 256 KiB or more", sent)
		}
		r.wantLogged("slow_reader")
		r.eventually("its actor hears of the end", func() bool { return r.ended.Load() == 1 })
		other.wantAlive()
	})
}

func TestAStalledReaderIsCaughtByTime(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		r.enter(home, "")
		(<-r.sockets).Send(pong)
		time.Sleep(10*time.Second - time.Millisecond)
		r.wantOpen(1)
		time.Sleep(time.Millisecond)
		r.wantOpen(0)
		r.wantLogged("slow_reader")
	})
}

func TestAReaderThatCatchesUpLosesNothing(t *testing.T) {
	withAndWithoutTLS(t, func(t *testing.T, serve starter) {
		r := serve(t, nil)
		c, s := r.enter(home, ""), <-r.sockets
		for range 3 {
			for size := 1000; size < 1200; size++ { // more than the kernel takes
				s.Send(record(size))
			}
			for size := 1000; size < 1200; size++ {
				equal(t, "size", len(c.next().GetGameRecord().GetText()), size)
			}
			s.(*conn).out.wait()
		}
	})
}

func TestShutdownTellsEverybodyWhenToReturn(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		var clients []*client
		for i := range 50 {
			clients = append(clients, r.enter(fmt.Sprint("192.0.2.", i), ""))
		}
		clients = append(clients, r.open(home))
		r.enter(stranger, "") // never reads again

		since, done := time.Now(), make(chan error)
		go func() { done <- r.Shutdown(context.Background()) }()
		waits := map[int32]bool{}
		for _, c := range clients {
			wait := c.wantError("restarting").RetryAfterMs
			equal(r, "a wait of 1 to 2 s", wait >= 1000 && wait <= 2000, true)
			waits[wait] = true
			c.wantClose("1012 restarting")
		}
		equal(r, "waits are spread out", len(waits) > 30, true)
		equal(r, "/ready", r.get("/ready").status, http.StatusServiceUnavailable)
		equal(r, "a new socket", r.request(home, handshake()).status, http.StatusServiceUnavailable)
		equal(r, "error", <-done, nil)
		equal(r, "time taken", time.Since(since), 2*time.Second)
		equal(r, "ends", r.ended.Load(), 52)
	})
}
