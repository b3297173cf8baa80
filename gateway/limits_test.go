package gateway

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lxzan/gws"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/ops/config"
)

// eachLimit runs a test for both connection limits, set to 3. Its clients come from from().
func eachLimit(t *testing.T, test func(r *rig, reason string, from func() string)) {
	t.Run("of the server", func(t *testing.T) {
		virtual(t, func(c *config.Serve) { c.MaxConnections = 3 }, func(r *rig) {
			n := 0
			test(r, "max_connections", func() string { n++; return fmt.Sprint("192.0.2.", n) })
		})
	})
	t.Run("of an address", func(t *testing.T) {
		virtual(t, func(c *config.Serve) { c.MaxConnectionsPerIP, c.ConnectRate = 3, 1e9 }, func(r *rig) {
			n := 0
			test(r, "max_connections_per_ip", func() string {
				n++
				time.Sleep(time.Microsecond) // refills the connect rate
				return fmt.Sprintf("2001:db8:0:%x::1", n)
			})
			r.enter("2001:db8:0:100::1", "")
		})
	})
}

func TestANewcomerOverALimitHearsBusy(t *testing.T) {
	eachLimit(t, func(r *rig, reason string, from func() string) {
		first := r.enter(from(), "")
		r.enter(from(), "")
		slow := r.open(from())
		r.open(from()).hello("").wantBusy(reason)
		r.wantLogged(reason)

		mute, since := r.open(from()), time.Now()
		mute.wantBusy(reason)
		equal(r, "time for a hello", time.Since(since), 2*time.Second)

		r.enter(from(), "seated")
		equal(r, "one who came within the limit is welcomed", slow.hello("").next().GetWelcome() != nil, true)

		lucky := r.open(from())
		_, _ = first.conn.Close(), slow.conn.Close()
		r.wantOpen(3)
		equal(r, "one for whom room was made is welcomed", lucky.hello("").next().GetWelcome() != nil, true)
	})
}

func TestSeatedPlayersTakeALimitToTwiceItsValue(t *testing.T) {
	eachLimit(t, func(r *rig, reason string, from func() string) {
		for i := range 3 {
			r.enter(from(), fmt.Sprint("visitor", i))
		}
		for i := range 3 {
			r.enter(from(), fmt.Sprint("seated", i))
		}
		c := r.request(from(), handshake())
		if reason == "max_connections" {
			equal(r, "status", c.status, http.StatusServiceUnavailable)
			equal(r, "has Retry-After", c.header.Get("Retry-After") != "", true)
		} else {
			c.hello("seated3").wantBusy(reason)
		}
		r.wantOpen(6)
	})
}

func TestSilentStrangersCannotKeepASeatedPlayerOut(t *testing.T) {
	eachLimit(t, func(r *rig, _ string, from func() string) {
		for range 3 {
			r.enter(from(), "")
		}
		oldest := r.open(from())
		r.open(from())
		r.open(from())
		player := r.open(from())
		oldest.wantBusy("crowded_out")
		r.open(from())
		r.open(from())
		r.wantOpen(6)
		equal(r, "welcomed", player.hello("seated").next().GetWelcome() != nil, true)
	})
}

func TestASocketThatSaidHelloOutlastsSilentOnes(t *testing.T) {
	virtual(t, func(c *config.Serve) { c.MaxConnections = 1 }, func(r *rig) {
		r.accept = func(s socket.Socket) bool { s.Listen(ignore); r.sockets <- s; return true }
		player, mute := r.open(home), r.open(stranger)
		player.hello("seated")
		synctest.Wait()
		r.open(stranger)
		mute.wantBusy("crowded_out")
		equal(r, "admitted", (<-r.sockets).Admit(true), true)
	})
}

func TestAHelloIsInTimeThoughItsActorIsLate(t *testing.T) {
	virtual(t, func(c *config.Serve) { c.MaxConnections = 1 }, func(r *rig) {
		r.enter(stranger, "")
		r.accept = func(s socket.Socket) bool { time.AfterFunc(5*time.Second, func() { r.answer(s) }); return true }
		r.enter(home, "seated")
	})
}

func TestAReturnTakesThePlaceOfItsOwnHangingSocket(t *testing.T) {
	virtual(t, func(c *config.Serve) { c.MaxConnectionsPerIP, c.ConnectRate = 2, 1e9 }, func(r *rig) {
		visitor := r.enter(home, "visitor")
		player := r.enter(home, "seated1")
		r.enter(home, "seated2")
		r.enter(home, "seated3")
		for token, hanging := range map[string]*client{"visitor": visitor, "seated1": player} {
			r.enter(home, token)
			hanging.wantError("replaced")
			hanging.wantClose("4001 replaced")
			r.wantOpen(4)
		}
		time.Sleep(time.Second)
		r.enter(stranger, "seated4")
		r.open(home).hello("seated4").wantBusy("max_connections_per_ip")
	})
}

func TestConnectRate(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		for range 30 {
			_ = r.open(home).conn.Close()
		}
		for range 500 {
			refused := r.request(home, handshake())
			equal(r, "status", refused.status, http.StatusTooManyRequests)
			equal(r, "Retry-After", refused.header.Get("Retry-After"), "1")
		}
		equal(r, "lines in the log", strings.Count(r.log.String(), "connect_rate"), 1)
		r.enter(stranger, "")
		time.Sleep(500 * time.Millisecond)
		r.enter(home, "")
		equal(r, "status", r.request(home, handshake()).status, http.StatusTooManyRequests)
	})
}

func TestAFloodIsDroppedAndThenClosed(t *testing.T) {
	for name, one := range map[string][]byte{
		"messages": pingMessage, "rubbish": whole(gws.OpcodeText, "?"),
		"pings": whole(gws.OpcodePing, ""), "pongs": whole(gws.OpcodePong, ""),
	} {
		t.Run(name, func(t *testing.T) {
			virtual(t, nil, func(r *rig) {
				c := r.enter(home, "")
				c.write(bytes.Repeat(one, 29))
				for i := 0; i < 29 && name != "pongs"; i++ {
					c.nextFrame()
				}
				heard := r.heard.Load()
				for drop := 1; drop < 50; drop++ {
					c.write(one)
					if drop == 1 || drop%10 == 0 {
						wait := c.wantError("rate_limited").RetryAfterMs
						equal(r, "the wait is long enough for a token", wait >= 100 && wait <= 150, true)
					}
				}
				r.wantOpen(1)
				c.write(bytes.Repeat(one, 10_000))
				c.wantError("rate_limited")
				c.wantClose("1008 flood")
				equal(r, "dropped messages that reached the actor", r.heard.Load()-heard, 0)
			})
		})
	}
}

func TestOldDropsFade(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "")
		for range 100 {
			time.Sleep(8 * time.Second)
			c.write(bytes.Repeat(whole(gws.OpcodePong, ""), 35))
			c.wantError("rate_limited")
		}
		time.Sleep(time.Second)
		c.wantAlive()
	})
}

func TestAnOrdinaryEveningTripsNoLimit(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		for _, token := range []string{"visitor", "seated"} { // on the start page, then at the table
			var phones [6]*client
			for range 20 {
				// The Wi-Fi drops, and all six load the page and return at once. Their old sockets hang.
				for i := range phones {
					for range 6 {
						equal(r, "the page", r.get("/").status, http.StatusOK)
					}
					phones[i] = r.open(home)
				}
				for i := len(phones) - 1; i >= 0; i-- {
					equal(r, "welcomed", phones[i].hello(fmt.Sprint(token, i)).next().GetWelcome() != nil, true)
				}
				for range 40 { // quick clicking
					time.Sleep(125 * time.Millisecond)
					for _, phone := range phones {
						phone.wantAlive()
					}
				}
				r.wantOpen(6)
			}
			time.Sleep(time.Minute)
			r.wantOpen(0)
		}
		equal(r, "warnings", strings.Count(r.log.String(), `"warn"`), 0)
	})
}

func isClosed(conn net.Conn) bool {
	synctest.Wait()
	return errors.Is(conn.SetReadDeadline(time.Time{}), io.ErrClosedPipe)
}

func TestConnectionsThatSendNoRequestAreBounded(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		player, other := r.enter(home, ""), r.dial(stranger)
		var mute []net.Conn
		for range 61 {
			mute = append(mute, r.dial(home))
		}
		equal(r, "the address's oldest is closed", isClosed(mute[0]), true)
		equal(r, "its second is closed", isClosed(mute[1]), false)
		equal(r, "another address's is closed", isClosed(other), false)
		r.wantLogged("waiting_requests")
		r.enter(home, "seated")
		player.wantAlive()

		for i := range 1024 {
			mute = append(mute, r.dial(fmt.Sprintf("2001:db8:%x::1", i)))
		}
		equal(r, "the oldest of all is closed", isClosed(other), true)
		r.enter(stranger, "seated")

		last := mute[len(mute)-1]
		_, _ = io.WriteString(last, "GET /ws HTTP/1.1\r\nHost: and then nothing")
		go func() { _, _ = io.Copy(io.Discard, last) }()
		time.Sleep(requestTimeout + time.Second)
		equal(r, "half a request is closed in time", isClosed(last), true)
		r.arrivals.mu.Lock()
		defer r.arrivals.mu.Unlock()
		equal(r, "still counted", r.arrivals.open.len()+len(r.arrivals.open.byAddress)+len(r.arrivals.idle), 0)
	})
}

func TestSocketsThatNeverHangUpAreBounded(t *testing.T) {
	virtual(t, func(c *config.Serve) { c.MaxConnections = 1 }, func(r *rig) {
		for i := range 1200 {
			r.open(fmt.Sprintf("2001:db8:%x::1", i))
			synctest.Wait()
		}
		equal(r, "closing", r.closing.Load(), 1024)
		time.Sleep(helloWithin + closeGrace + time.Second)
		equal(r, "closing", r.closing.Load(), 0)
		r.wantOpen(0)
	})
}

func TestAPlaceComesBackHoweverASocketEnds(t *testing.T) {
	virtual(t, func(c *config.Serve) { c.MaxConnections = 1 }, func(r *rig) {
		for _, end := range []func(*client, socket.Socket){
			func(c *client, _ socket.Socket) { _ = c.conn.Close() },
			func(c *client, _ socket.Socket) { c.write(pingMessage[:8]); _ = c.conn.Close() },
			func(c *client, _ socket.Socket) { c.write(whole(gws.OpcodeCloseConnection, "")) },
			func(c *client, _ socket.Socket) { c.write([]byte{0xff, 0}) },
			func(c *client, _ socket.Socket) { c.write(bytes.Repeat(pingMessage, 100)) },
			func(_ *client, s socket.Socket) { s.Close(socket.Crashed) },
			func(_ *client, s socket.Socket) { s.Send(record(maxQueuedBytes)) },
			func(*client, socket.Socket) { time.Sleep(maxSilence) },
		} {
			before := r.ended.Load()
			end(r.enter(home, ""), <-r.sockets)
			r.wantOpen(0)
			equal(r, "ends that the actor heard of", r.ended.Load()-before, 1)
		}
	})
}
