package operators_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// fast is a .env for games without pauses, on a machine that may be crowded.
const fast = "AI_MOVE_DELAY=0\nTRICK_PAUSE=0\nAI_AGENT=heuristic\nMESSAGE_RATE=100000\nMESSAGE_BURST=100000\nLOAD_FORCE_LEVEL=normal\n"

// forger is a browser on that origin which claims to be at another address.
func forger(url, origin string) rig.Dialer {
	return rig.Dialer{URL: url, From: clientIP, Header: http.Header{"Origin": {origin}, "X-Forwarded-For": {"203.0.113.7"}}}
}

func playAsForger(t *testing.T, settings rig.Settings, dialer rig.Dialer) {
	t.Helper()
	table := rig.Play(t, game(dialer))
	if last := table.Wait(); last.Round != 15 {
		t.Errorf("the game ended in round %d", last.Round)
	}
	if creator := listed(t, settings, table.Code()).Creator; creator != clientIP {
		t.Errorf("the server takes the player to be at %q, not at %s", creator, clientIP)
	}
}

// wantPage fetches the page and the files that it names, as a browser would.
func wantPage(t *testing.T, url string) {
	t.Helper()
	page := get(t, url)
	wantAll(t, page, "<title>Wizard")
	for _, file := range regexp.MustCompile(`(?:src|href)="([^":]+)"`).FindAllStringSubmatch(page, -1) {
		get(t, url+strings.TrimPrefix(file[1], "./"))
	}
}

func TestComposeWithoutDotEnv(t *testing.T) {
	t.Parallel()
	s := up(t, "", 3)
	rig.Eventually(t, "three workers answer", func() bool {
		return adminJSON[admin.Status](t, s.server.settings, "status").AI.Connections == 3
	})
	wantPage(t, "http://"+s.addr+"/")
	if body, _ := tryGet("http://" + s.addr + "/metrics"); strings.Contains(body, "wizard_connections") {
		t.Error("players can read the metrics")
	}
	secret := strings.TrimSpace(read(t, s.server.settings["AI_SHARED_SECRET_FILE"]))
	if len(secret) < 32 || strings.Contains(s.server.Log()+s.workers[0].Log(), secret) {
		t.Errorf("the secret %q is short, or is in a log", secret)
	}
	for _, c := range []*container{s.server, s.workers[0]} {
		if strings.Contains(c.Log(), "refused another node") || strings.Contains(c.Log(), `"level":"error"`) {
			t.Errorf("a plain start, or a health check, leaves trouble in the log:\n%s", c.Log())
		}
	}

	s.workers[0].Kill()
	if s.healthy(s.workers[0]) || !s.healthy(s.server) {
		t.Error("a dead worker must be unhealthy, and leave the server healthy")
	}
}

func TestGameThroughCaddy(t *testing.T) {
	t.Parallel()
	s := up(t, fast+"AI_DECISION_TIMEOUT=60\n", 1)
	rig.Eventually(t, "the worker answers", func() bool {
		status := adminJSON[admin.Status](t, s.server.settings, "status")
		return status.AIAvailable && status.AI.Breaker == "serving"
	})
	playAsForger(t, s.server.settings, forger("ws://"+s.addr+"/ws", "http://"+s.addr))

	// The server has no pool of its own. On a crowded machine it may give up on the worker for a while.
	decided := scrape(t, s.server.settings).value(`wizard_ai_decisions_total{agent="heuristic",outcome="ok"}`)
	if decided < 20 || strings.Contains(runAdmin(t, s.server.settings, "tree"), "pool") {
		t.Errorf("the worker decided only %v moves", decided)
	}

	direct := s.server.settings["LISTEN_ADDR"]
	_, code := createLobby(t, forger("ws://"+direct+"/ws", "http://"+direct), "Mallory")
	if creator := listed(t, s.server.settings, code).Creator; creator != clientIP {
		t.Errorf("a neighbour of Caddy's got the address %q", creator)
	}
}

func TestUpgradeInMidGameOverHTTPS(t *testing.T) {
	t.Parallel()
	s := up(t, fast+"DOMAIN=localhost\nLISTEN_ADDR=9000\n", 1)
	site := "localhost:" + port(s.tunnel("localhost"))
	dialer := forger("ws://"+site+"/ws", "https://"+site)
	plan := game(dialer)
	upgrading, upgraded := context.WithCancel(t.Context())
	plan.OnMessage = func(_ int, message proto.Message, _ *rig.Client) {
		if state, ok := message.(*messages.GameState); ok && state.Seq > 30 {
			<-upgrading.Done() // so that the game cannot end first
		}
	}
	table := rig.Play(t, plan)

	table.AwaitSeq(30)
	for _, c := range []*container{s.workers[0], s.server} {
		must(t, c.Signal(syscall.SIGTERM))
		if status := c.Wait(); status != 0 {
			t.Errorf("%v stopped with status %d", c.Command, status)
		}
	}
	upgraded()
	s.start(s.workers[0])
	s.start(s.server)
	table.Wait()
	if creator := listed(t, s.server.settings, table.Code()).Creator; creator != clientIP {
		t.Errorf("the server takes the player to be at %q", creator)
	}
}

// Every socket passes through Caddy, and the server allows twice MAX_CONNECTIONS of them. With -v this
// prints the figures of docs/deploying.md.
func TestCaddyFitsItsCaps(t *testing.T) {
	t.Parallel()
	sockets := 2 * defaults(t).MaxConnections
	// Only seated players may go beyond the limit. For Caddy, a higher limit comes to the same.
	s := up(t, fmt.Sprintf("%sDOMAIN=localhost\nMAX_CONNECTIONS=%d\nMAX_CONNECTIONS_PER_IP=%[2]d\n", fast, 2*sockets), 1)
	dialer := rig.Dialer{URL: "ws://localhost:" + port(s.tunnel("localhost")) + "/ws"}

	// Each later round is everyone returning after a restart, which leaves Caddy the most garbage.
	clients := make([]*rig.Client, sockets)
	for round := range 3 {
		before := usageOf(t, s.caddy.Pid)
		reconnect(t, dialer, clients)
		connected := usageOf(t, s.caddy.Pid)
		const pings = 3
		for range pings {
			for _, c := range clients {
				c.Send(&messages.Ping{})
			}
			for _, c := range clients {
				rig.Expect[*messages.Pong](t, c)
			}
		}
		now := usageOf(t, s.caddy.Pid)
		t.Logf("round %d: %d sockets, peak %d MiB, %d threads; CPU: %v a connection, %v a message", round, sockets, now.peak>>20, now.threads,
			(connected.cpu-before.cpu)/time.Duration(sockets), (now.cpu-connected.cpu)/time.Duration(2*pings*sockets))
		// The cap also counts the kernel's memory for two sockets a player.
		if kernel := int64(sockets) * 2 * 8 << 10; now.peak+kernel > s.caddy.Memory || now.threads > s.caddy.PIDs/2 {
			t.Fatalf("that does not fit %d MiB and %d processes", s.caddy.Memory>>20, s.caddy.PIDs)
		}
	}
}

// reconnect gives every client a new socket, fifty at a time.
func reconnect(t *testing.T, dialer rig.Dialer, clients []*rig.Client) {
	t.Helper()
	for batch := range slices.Chunk(clients, 50) {
		var dialling sync.WaitGroup
		failures := make([]error, len(batch))
		for i, old := range batch {
			if old != nil {
				old.Drop()
			}
			dialling.Go(func() {
				// On a crowded machine a handshake can outlast the 5 s that Caddy allows.
				for range 5 {
					if batch[i], failures[i] = dialer.Try(); failures[i] == nil {
						t.Cleanup(batch[i].Drop)
						batch[i].Send(&messages.Hello{})
						return
					}
				}
			})
		}
		dialling.Wait()
		must(t, errors.Join(failures...))
		for _, c := range batch {
			rig.Expect[*messages.Welcome](t, c)
		}
	}
}

type usage struct {
	peak    int64
	threads int
	cpu     time.Duration
}

func usageOf(t *testing.T, pid int) (u usage) {
	t.Helper()
	scan := func(text, after string, into ...any) {
		_, rest, _ := strings.Cut(text, after)
		_, err := fmt.Sscan(rest, into...)
		must(t, err)
	}
	status := read(t, fmt.Sprintf("/proc/%d/status", pid))
	scan(status, "VmHWM:", &u.peak)
	scan(status, "Threads:", &u.threads)
	u.peak <<= 10
	for _, field := range strings.Fields(read(t, fmt.Sprintf("/proc/%d/stat", pid)))[13:15] { // user and system time
		ticks, err := strconv.Atoi(field)
		must(t, err)
		u.cpu += time.Duration(ticks) * 10 * time.Millisecond
	}
	return u
}
