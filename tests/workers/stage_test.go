//go:build unix

package workers

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

const (
	secret  = "the secret of these tests alone"
	timeout = time.Second
	// slack is for a crowded machine. The bridge's own tests check the deadline to the millisecond.
	slack = 2 * time.Second
)

// stage is a server that asks workers, and tables that keep playing against search bots.
type stage struct {
	*rig.Server
	t      *testing.T
	tables []*rig.Table
	agents []string // of each table's bots; empty for the server's choice

	mu      sync.Mutex
	slowest time.Duration // of the bot moves, as the players saw them
}

func newStage(t *testing.T, workers string, more ...rig.Settings) *stage {
	t.Helper()
	return &stage{t: t, Server: rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{
		"AI_AGENT": "search", "AI_MOVE_DELAY": "0.1", "AI_WORKER_ADDRS": workers, "AI_SHARED_SECRET": secret,
		"AI_DECISION_TIMEOUT": timeout.String(), "AI_BREAKER_FAILURES": "3", "AI_BREAKER_COOLDOWN": "1s",
		"METRICS_ADDR": rig.FreeAddr(t),
	}.With(more...))}
}

func workerSettings(addr string, more []rig.Settings) rig.Settings {
	return rig.Settings{"REMOTE_ADDR": addr, "AI_SHARED_SECRET": secret}.With(more...)
}

func startWorker(t *testing.T, addr string, more ...rig.Settings) *rig.Process {
	t.Helper()
	return awaitStart(t, rig.Command(t, workerSettings(addr, more), "worker"))
}

func startFaulty(t *testing.T, addr, fault string, more ...rig.Settings) *rig.Process {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), faultVariable+"="+fault)
	for name, value := range workerSettings(addr, more) {
		cmd.Args = append(cmd.Args, name+"="+value)
	}
	return awaitStart(t, cmd)
}

func awaitStart(t *testing.T, cmd *exec.Cmd) *rig.Process {
	t.Helper()
	worker := rig.Start(t, cmd)
	rig.Eventually(t, "the worker listens", func() bool { return strings.Contains(worker.Log(), "listening") })
	return worker
}

func (s *stage) play(tables int) {
	s.playAgainst(make([]string, tables)...)
}

// playAgainst adds one table for each agent.
func (s *stage) playAgainst(agents ...string) {
	for _, agent := range agents {
		s.tables, s.agents = append(s.tables, s.newTable(agent)), append(s.agents, agent)
	}
	for _, table := range s.tables {
		table.AwaitSeq(0)
	}
}

func (s *stage) newTable(agent string) *rig.Table {
	var botsTurnSince time.Time
	return rig.Play(s.t, rig.Plan{Humans: []rig.Dialer{s.Dialer()}, Bots: 2, Agent: agent, OnMessage: func(_ int, message proto.Message, _ *rig.Client) {
		state, ok := message.(*messages.GameState)
		if !ok {
			return
		}
		if !botsTurnSince.IsZero() {
			s.mu.Lock()
			s.slowest = max(s.slowest, time.Since(botsTurnSince))
			s.mu.Unlock()
		}
		if botsTurnSince = (time.Time{}); state.Turn != nil && state.GetTurn() != state.GetYou() {
			botsTurnSince = time.Now()
		}
	}})
}

// await keeps the tables playing until the condition holds.
func (s *stage) await(what string, holds func() bool) {
	s.t.Helper()
	rig.Eventually(s.t, what, func() bool {
		for i, table := range s.tables {
			if table.Finished() {
				s.tables[i] = s.newTable(s.agents[i])
			}
		}
		time.Sleep(50 * time.Millisecond) // a scrape is not cheap
		return holds()
	})
}

func (s *stage) awaitAI(breaker string, connections int) {
	s.t.Helper()
	s.await(fmt.Sprintf("the AI is %s with %d workers", breaker, connections), func() bool {
		h := s.Health()
		shedding := breaker == "shedding"
		return h.AI.Breaker == breaker && h.AI.Connections == connections && h.AI.Paused == shedding && h.AIAvailable == (!shedding && connections > 0)
	})
}

// awaitDecisions waits for n more bot moves with that outcome.
func (s *stage) awaitDecisions(outcome string, n float64) {
	s.t.Helper()
	want := s.decisions(outcome) + n
	s.await(fmt.Sprint(n, " more decisions are ", outcome), func() bool { return s.decisions(outcome) >= want })
}

func (s *stage) decisions(outcome string) float64 {
	return metric(s.t, s.Settings["METRICS_ADDR"], "wizard_ai_decisions_total", `outcome="`+outcome+`"`)
}

// expectGamesGoOn checks that every table moves, and that no bot has ever been late.
func (s *stage) expectGamesGoOn() {
	s.t.Helper()
	for _, table := range s.tables {
		table.AwaitSeq(table.Seq() + 2)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	limit, _ := time.ParseDuration(s.Settings["AI_DECISION_TIMEOUT"])
	if s.slowest > limit+slack || strings.Contains(s.Log(), "bridge_silent") {
		s.t.Errorf("a bot took %v, or the bridge did not answer", s.slowest)
	}
}

// expectReturnInSteps waits until a worker is back in full, and checks that it was spared requests on the way.
func (s *stage) expectReturnInSteps(start func()) {
	s.t.Helper()
	spared := s.decisions("recovering")
	start()
	s.awaitAI("serving", 1)
	s.awaitDecisions("ok", 10)
	if states := s.breakerStates(); !slices.Equal(states[max(0, len(states)-3):], []string{"shedding", "recovering", "serving"}) {
		s.t.Errorf("the breaker went through %v", states)
	}
	if s.decisions("recovering") == spared {
		s.t.Error("all traffic came back at once")
	}
}

func (s *stage) breakerStates() (states []string) {
	for text := range strings.Lines(s.Log()) {
		var line struct{ Message, To string }
		if json.Unmarshal([]byte(text), &line) == nil && line.Message == "AI breaker changed" {
			states = append(states, line.To)
		}
	}
	return states
}

func (s *stage) expectBreakerNeverOpened() {
	s.t.Helper()
	if states := s.breakerStates(); len(states) > 0 {
		s.t.Errorf("the breaker went through %v", states)
	}
}

// watchMemory returns a check that a process's live heap and goroutines have not grown since now.
func watchMemory(t *testing.T, metricsAddr string) (expectFlat func()) {
	measure := func() (heap, goroutines float64) {
		get(t, metricsAddr, "/debug/pprof/heap?gc=1")
		get(t, metricsAddr, "/debug/pprof/heap?gc=1") // what sync.Pools hold takes two collections
		return metric(t, metricsAddr, "go_memstats_heap_alloc_bytes", ""), metric(t, metricsAddr, "go_goroutines", "")
	}
	heapBefore, goroutinesBefore := measure()
	return func() {
		t.Helper()
		rig.Eventually(t, "memory is back where it was", func() bool {
			heap, goroutines := measure()
			t.Logf("heap %.1f → %.1f MB, goroutines %v → %v", heapBefore/1e6, heap/1e6, goroutinesBefore, goroutines)
			return heap < heapBefore+3e6 && goroutines < goroutinesBefore+25
		})
	}
}

func (s *stage) watchMemory() func() { return watchMemory(s.t, s.Settings["METRICS_ADDR"]) }

// metric adds up the series of that name which have the label.
func metric(t *testing.T, addr, name, label string) (sum float64) {
	t.Helper()
	for line := range strings.Lines(get(t, addr, "/metrics")) {
		if fields := strings.Fields(line); strings.HasPrefix(line, name) && strings.Contains(line, label) {
			if series, _, _ := strings.Cut(fields[0], "{"); series == name {
				value, _ := strconv.ParseFloat(fields[len(fields)-1], 64)
				sum += value
			}
		}
	}
	return sum
}

func get(t *testing.T, addr, path string) string {
	t.Helper()
	response, err := (&http.Client{Timeout: rig.Patience}).Get("http://" + addr + path)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}
