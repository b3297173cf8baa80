package gateway

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wizard/wizard/internal/network/certificate/certtest"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/protect/limit"
)

var certificate = certtest.Valid()

type starter func(testing.TB, func(*config.Serve)) *rig

func overTLS(t testing.TB, change func(*config.Serve)) *rig {
	r := onLoopback(t, change, certificate.Server())
	dial := r.dial
	r.dial = func(from string) net.Conn { return tls.Client(dial(from), certificate.Client()) }
	return r
}

// withAndWithoutTLS is for what depends on the kernel, since the two write to it in different ways.
func withAndWithoutTLS(t *testing.T, test func(*testing.T, starter)) {
	t.Run("plain", func(t *testing.T) { test(t, overTCP) })
	t.Run("TLS", func(t *testing.T) { test(t, overTLS) })
}

// virtualTLS is virtual for the HTTPS port. Each handshake computes for cost. r.dial speaks no TLS by itself.
func virtualTLS(t *testing.T, cost time.Duration, change func(*config.Serve), test func(*rig)) {
	pair := certificate.Server().Certificates[0]
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) }) // for the log's summaries
		listener := &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
		r := start(t, change, listener, &tls.Config{SessionTicketsDisabled: true, CurvePreferences: []tls.CurveID{tls.X25519},
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
				time.Sleep(cost)
				return &pair, nil
			}})
		r.dial = listener.dial
		r.handshakes.clock = func() time.Duration { return time.Duration(time.Now().UnixNano()) }
		test(r)
	})
}

func (r *rig) shakeHands(from string) bool {
	conn := r.dial(from)
	defer conn.Close()
	client := certificate.Client()
	client.CurvePreferences = []tls.CurveID{tls.X25519}
	return tls.Client(conn, client).Handshake() == nil
}

func TestAnAddressHasARateOfHandshakes(t *testing.T) {
	const proxy = "192.0.2.9"
	virtualTLS(t, 0, func(c *config.Serve) {
		c.MaxConnectionsPerIP, c.TrustedProxies = 1, []netip.Prefix{netip.MustParsePrefix(proxy + "/32")}
	}, func(r *rig) {
		burst := returnBurstFactor * r.options.Config.ConnectBurst()
		for range burst {
			equal(r, "a handshake within the burst", r.shakeHands(home) && r.shakeHands(proxy), true)
		}
		equal(r, "one beyond it", r.shakeHands(home), false)
		r.wantLogged("handshake_rate")
		equal(r, "another address's", r.shakeHands(stranger), true)
		equal(r, "a proxy's", r.shakeHands(proxy), true)
		time.Sleep(time.Second)
		equal(r, "one a second later", r.shakeHands(home), true)
	})
}

func TestHandshakesFromManyAddressesGetAFifthOfTheTime(t *testing.T) {
	const cost, crowd = 10 * time.Millisecond, 100
	virtualTLS(t, cost, nil, func(r *rig) {
		var all sync.WaitGroup
		done := make(chan bool, crowd)
		for i := range crowd {
			all.Go(func() {
				if r.shakeHands(fmt.Sprint("198.51.100.", i)) {
					done <- true
				}
			})
		}
		time.Sleep(time.Second)
		equal(r, fmt.Sprint(len(done), " handshakes in a second are about 20"), len(done) >= 19 && len(done) <= 21, true)
		since := time.Now()
		equal(r, "/health meanwhile", r.get("/health").status, http.StatusOK)
		equal(r, "its delay", time.Since(since), 0)

		all.Wait()
		equal(r, fmt.Sprint(len(done), " handshakes are those of four seconds"), len(done) >= 79 && len(done) <= 82, true)
		r.wantLogged("handshake_queue")
	})
}

func TestAHandshakeIsNotChargedForTimeThatOthersTook(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere it is")
	}
	h := tlsHandshake{limiter: overTLS(t, nil).handshakes}
	h.limiter.budget = limit.NewBucket(1, int(longestStep.Microseconds())) // it does not refill meanwhile
	h.resume()
	time.Sleep(2 * longestStep)
	h.pause()
	equal(t, "most of the budget is left", h.limiter.budget.Tokens(time.Now()) > float64(longestStep.Microseconds()/2), true)
}

func TestHandshakesThatStallHoldUpNobodyAndAreBounded(t *testing.T) {
	virtualTLS(t, 0, nil, func(r *rig) {
		var stalled []net.Conn
		for range r.arrivals.maxPerAddress + 1 {
			conn := r.dial(stranger)
			// It sends its hello, and never reads the answer.
			go func() { _ = tls.Client(deaf{conn}, certificate.Client()).Handshake() }()
			synctest.Wait()
			stalled = append(stalled, conn)
		}
		since := time.Now()
		equal(r, "a handshake beside them", r.shakeHands(home), true)
		equal(r, "its delay", time.Since(since), 0)

		isOpen := func(conn net.Conn) bool { return conn.SetDeadline(time.Time{}) == nil } // as pipes tell
		equal(r, "the oldest is open", isOpen(stalled[0]), false)
		equal(r, "the next is open", isOpen(stalled[1]), true)
		time.Sleep(requestTimeout)
		synctest.Wait()
		equal(r, "it is open after the time for a request", isOpen(stalled[1]), false)
	})
}

type deaf struct{ net.Conn }

func (deaf) Read([]byte) (int, error) { return 0, net.ErrClosed }

func TestPlainHTTPOnTheHTTPSPortIsRedirected(t *testing.T) {
	virtualTLS(t, 0, func(c *config.Serve) { c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix(home + "/32")} }, func(r *rig) {
		equal(r, "the page", r.get("/a%2Fb?c=d").header.Get("Location"), "https://wizard.example/a%2Fb?c=d")
		equal(r, "a websocket", r.request(home, handshake()).status, http.StatusTemporaryRedirect)
		equal(r, "/ready", r.get("/ready").status, http.StatusOK)
		equal(r, "the log", r.log.String(), "")

		r.request(home, handshake("X-Forwarded-For: "+stranger))
		r.wantLogged("a proxy speaks plain HTTP")
	})
}

func TestTheRestOfARecordArrivesThoughNothingFollowsIt(t *testing.T) {
	r := overTLS(t, nil)
	c, s := r.enter(home, ""), (<-r.sockets).(*conn)
	sent := 0
	for ; !s.out.tls.hasUnsent(); sent++ { // until the kernel's buffers are full
		if s.closing.Load() {
			t.Skip("this system queues every write")
		}
		s.Send(record(3000))
	}
	leftOver := make(chan bool, 1)
	go func() {
		s.out.wait()
		leftOver <- s.out.tls.hasUnsent()
	}()
	for range sent {
		equal(t, "size", len(c.next().GetGameRecord().GetText()), 3000)
	}
	equal(t, "bytes were left for the next ping to take along", <-leftOver, false)
}
