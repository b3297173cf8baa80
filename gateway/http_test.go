package gateway

import (
	"encoding/json"
	"math"
	"net/http"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
)

func TestRoutesLieUnderTheBasePath(t *testing.T) {
	virtual(t, func(c *config.Serve) { c.BasePath = "/games/wizard/" }, func(r *rig) {
		for path, want := range map[string]int{
			"/games/wizard/": 200, "/games/wizard/health": 200, "/games/wizard/api/health": 200, "/games/wizard/ready": 200,
			"/games/wizard/ws": 426, "/games/wizard": 307,
			"/": 404, "/health": 404, "/ws": 404, "/games/wizardry": 404,
		} {
			equal(r, path, r.get(path).status, want)
		}
		equal(r, "what the page sees", r.get("/games/wizard/assets/a.js").body, "page /assets/a.js")
		equal(r, "redirect", r.get("/games/wizard?join=X").header.Get("Location"), "/games/wizard/?join=X")
		equal(r, "upgrade", r.request(home, strings.Replace(handshake(), "/ws", "/games/wizard/ws", 1)).status, 101)
		equal(r, "POST", r.request(home, "POST /games/wizard/health HTTP/1.1\r\nHost: x\r\n\r\n").status, 405)
	})
}

func TestALinkWhoseHashWasEscapedLeadsToThePage(t *testing.T) {
	for _, base := range []string{"", "/games/wizard"} {
		virtual(t, func(c *config.Serve) { c.BasePath = base + "/" }, func(r *rig) {
			links := map[string]string{
				"/%23join=CDFHJK": "/#join=CDFHJK", "/%23watch%3DCDFHJK": "/#watch=CDFHJK", "/%23seat=Se-cr_et": "/#seat=Se-cr_et",
				"/%23result=a1?fbclid=x": "/#result=a1", "/index.html%23join=CDFHJK": "/#join=CDFHJK",
				"/%23/../..//other.example%0d%0a": "/#/../..//other.example%0D%0A",
			}
			if base != "" {
				links["%23join=CDFHJK"] = "/#join=CDFHJK"
			}
			for link, want := range links {
				c := r.get(base + link)
				equal(r, link, c.status, http.StatusSeeOther)
				equal(r, link, c.header.Get("Location"), base+want)
				equal(r, "caching", c.header.Get("Cache-Control"), "no-store")
			}
			equal(r, "log", r.log.String(), "")
		})
	}
}

func TestHealth(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		want := func(text string) {
			var got, want any
			c := r.get("/health")
			_, _ = json.Unmarshal([]byte(c.body), &got), json.Unmarshal([]byte(text), &want)
			if c.status != 200 || c.header.Get("Content-Type") != "application/json" || got == nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %d %s, want %s", c.status, c.body, text)
			}
		}
		b := &r.board
		r.enter(home, "")
		b.Lag.Store(0.0002)
		b.CPU.Store(0.01)
		b.AcceptingGames.Store(true)
		b.Lobbies.Store(2)
		b.ActiveGames.Store(3)
		b.Sessions.Store(5)
		b.AIAvailable.Store(true)
		b.AIConnections.Store(4)
		want(`{"status":"ok","load":"normal","loop_lag":0.0002,"cpu":0.01,"throttled":0,"memory":0,"accepting_games":true,
			"draining":false,"admission":"serving","storage":"ok","lobbies":2,"active_games":3,"sessions":5,"connections":1,
			"ai_available":true,"ai":{"connections":4,"pending":0,"paused":false,"breaker":"serving"}}`)

		b.Load.Store(int32(messages.Load_LOAD_OVERLOADED))
		b.CPU.Store(math.NaN())
		b.Throttled.Store(0.75)
		b.Memory.Store(0.5)
		b.AcceptingGames.Store(false)
		b.Draining.Store(true)
		b.Admission.Store("shedding")
		b.StorageDegraded.Store(true)
		b.AIPending.Store(7)
		b.AIPaused.Store(true)
		b.AIBreaker.Store("recovering")
		want(`{"status":"ok","load":"overloaded","loop_lag":0.0002,"cpu":0,"throttled":0.75,"memory":0.5,"accepting_games":false,
			"draining":true,"admission":"shedding","storage":"degraded","lobbies":2,"active_games":3,"sessions":5,"connections":1,
			"ai_available":true,"ai":{"connections":4,"pending":7,"paused":true,"breaker":"recovering"}}`)
	})
}

func TestReady(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		r.board.Load.Store(int32(messages.Load_LOAD_OVERLOADED))
		equal(r, "overloaded", r.get("/ready").status, 200)
		r.board.StorageDegraded.Store(true)
		equal(r, "degraded", r.get("/ready").status, 503)
		r.board.StorageDegraded.Store(false)
		r.board.Draining.Store(true)
		equal(r, "draining", r.get("/ready").status, 503)
		r.enter(home, "seated")
	})
}

func TestOrigins(t *testing.T) {
	for _, test := range []struct {
		host, origin, allowed string
		want                  bool
	}{
		{"wizard.example", "", "", true},
		{"wizard.example", "https://wizard.example", "", true},
		{"Wizard.example:443", "https://wizard.EXAMPLE", "", true},
		{"[::1]:8080", "http://[::1]:8080", "", true},
		{"wizard.example:8080", "http://wizard.example:8081", "", false},
		{"wizard.example", "http://wizard.example:443", "", false},
		{"wizard.example", "https://wizard.example.other.example", "", false},
		{"wizard.example", "https://wizard.example@other.example", "", false},
		{"wizard.example", "null", "", false},
		{"wizard.example", "https://friend.example", "https://friend.example", true},
		{"wizard.example", "http://friend.example", "https://friend.example", false},
		{"wizard.example", "https://wizard.example", "https://friend.example", true},
		{"wizard.example", "null", "*", true},
	} {
		request := &http.Request{Host: test.host, Header: http.Header{"Origin": {test.origin}}}
		if got := allowsOrigin(strings.Fields(test.allowed), request); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestAForeignPageIsRefusedAndSpendsNothing(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		for range 50 {
			equal(r, "status", r.request(home, handshake("Origin: https://other.example")).status, http.StatusForbidden)
		}
		r.enter(home, "", "Origin: https://wizard.example")
	})
}

func trustProxies(c *config.Serve) {
	c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("10.0.0.0/24")}
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	virtual(t, trustProxies, func(r *rig) {
		for _, test := range []struct{ peer, forwarded, want string }{
			{"192.0.2.1", "203.0.113.9", "192.0.2.1"},
			{"2001:db8:1:2ab:3:4:5:6", "", "2001:db8:1:200::/56"},
			{"10.0.0.1", "", "10.0.0.1"},
			{"10.0.0.1", "203.0.113.9", "203.0.113.9"},
			{"::ffff:10.0.0.1", "::ffff:203.0.113.9", "203.0.113.9"},
			{"10.0.0.1", "192.0.2.66, 10.0.0.7, 203.0.113.9", "203.0.113.9"},
			{"10.0.0.1", "192.0.2.66\r\nX-Forwarded-For: 203.0.113.9:4711,10.0.0.2", "203.0.113.9"},
			{"10.0.0.1", "[2001:db8::7]:4711", "2001:db8::/56"},
			{"10.0.0.1", "192.0.2.66, unknown", "10.0.0.1"},
			{"10.0.0.1", "10.0.0.3, 10.0.0.2", "10.0.0.3"},
		} {
			r.enter(test.peer, "", "X-Forwarded-For: "+test.forwarded)
			equal(r, test.peer+" for "+test.forwarded, (<-r.sockets).Address(), test.want)
		}
	})
}

func TestATrustedProxyMayHaveManyRequestsWaiting(t *testing.T) {
	virtual(t, trustProxies, func(r *rig) {
		first := r.dial("10.0.0.1")
		for range 200 {
			r.dial("10.0.0.1")
		}
		equal(r, "closed", isClosed(first), false)
	})
}

func TestAnUntrustedProxyIsReportedOnce(t *testing.T) {
	virtual(t, trustProxies, func(r *rig) {
		warnings := func() int { return strings.Count(r.log.String(), "TRUSTED_PROXIES") }
		r.enter(home, "")
		r.enter("10.0.0.1", "", "X-Forwarded-For: 203.0.113.9")
		equal(r, "warnings with nothing wrong", warnings(), 0)
		for range 3 {
			r.enter(stranger, "", "X-Real-IP: 203.0.113.9")
			r.enter("172.18.0.2", "", "X-Forwarded-For: 203.0.113.9")
		}
		equal(r, "warnings", warnings(), 2)
		r.wantLogged("172.18.0.2")
	})
}
