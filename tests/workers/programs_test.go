//go:build unix

package workers

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// programs are copies of testdata/faulty.py, each named for its fault.
type programs struct {
	t      *testing.T
	folder string
}

func newPrograms(t *testing.T) programs {
	folder := t.TempDir()
	// A program that is just starting outlives its killed server for a moment, and may still write here.
	t.Cleanup(func() {
		rig.Eventually(t, "the programs' folder is gone", func() bool { return os.RemoveAll(folder) == nil })
	})
	return programs{t, folder}
}

func (p programs) settings(faults ...string) rig.Settings {
	// A version manager's wrapper would take longer to start than the program itself.
	python, err := exec.Command(rig.Program(p.t, "python3"), "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		p.t.Fatal(err)
	}
	var entries []string
	for _, fault := range faults {
		entries = append(entries, fmt.Sprintf("%s='%s' testdata/faulty.py %s '%s'", fault, python, fault, p.folder))
	}
	return rig.Settings{"AI_PROGRAMS": strings.Join(entries, "; "), "AI_PROGRAM_LOAD_TIMEOUT": "2m"}
}

// read returns a file that a program has written, or nothing if it has not yet.
func (p programs) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.folder, name))
	return string(content)
}

// pids lists each process of that program so far, followed by its child.
func (p programs) pids(fault string) []string {
	return strings.Fields(p.read(fault + ".pids"))
}

func (p programs) awaitGone(pids []string) {
	p.t.Helper()
	if len(pids) == 0 {
		p.t.Fatal("no process was started")
	}
	rig.Eventually(p.t, fmt.Sprint("processes ", pids, " are gone"), func() bool { return !slices.ContainsFunc(pids, isRunning) })
}

// isRunning does not count a zombie, which only waits for the system's init.
func isRunning(pid string) bool {
	number, _ := strconv.Atoi(pid)
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	return syscall.Kill(number, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// newEmbeddedStage is a server with the pool inside.
func newEmbeddedStage(t *testing.T, more ...rig.Settings) *stage {
	return newStage(t, "", rig.Settings{"AI_DECISION_TIMEOUT": "3s", "AI_DEGRADE_QUEUE": "60"}.With(more...))
}

func (s *stage) movesBy(agent string) float64 {
	return metric(s.t, s.Settings["METRICS_ADDR"], "wizard_ai_decisions_total", `agent="`+agent+`",outcome="ok"`)
}

func (s *stage) awaitMovesBy(agent string, n float64) {
	s.t.Helper()
	want := s.movesBy(agent) + n
	s.await(fmt.Sprint(agent, " has made ", n, " more moves"), func() bool { return s.movesBy(agent) >= want })
}

type failure struct {
	Message, Program, Fault string
	LastStderr              string `json:"last_stderr"`
	RestartIn               string `json:"restart_in"`
}

func failures(log, program string) (found []failure) {
	for text := range strings.Lines(log) {
		var line failure
		if json.Unmarshal([]byte(text), &line) == nil && line.Message == "program failed" && line.Program == program {
			found = append(found, line)
		}
	}
	return found
}

func TestProgramsThatFailCostDecisionsAndNeverAGame(t *testing.T) {
	t.Parallel()
	advice := map[string]string{
		"crashes":       "it crashed (exit status 1)",
		"exits":         "it must keep running",
		"hangs":         "it gave no answer in",
		"chats":         `"thinking \x1b[31mhard", which is not a JSON object`,
		"cheats":        "move must be one of the objects in legal",
		"forgets_id":    "with its id",
		"repeats":       "each request",
		"floods_line":   "it flooded standard output",
		"floods_blanks": "print anything else to standard error",
		"floods_stderr": "it flooded standard error",
	}
	faults, p := slices.Sorted(maps.Keys(advice)), newPrograms(t)
	// With less time, a crowded machine makes every fault look like a hang.
	s := newEmbeddedStage(t, p.settings(faults...), rig.Settings{"AI_DECISION_TIMEOUT": "15s"})
	s.playAgainst(faults...)

	for _, fault := range faults {
		s.await(fault+" has failed", func() bool { return len(failures(s.Log(), fault)) > 0 })
		if got := failures(s.Log(), fault)[0].Fault; !strings.Contains(got, advice[fault]) {
			t.Errorf("%s: the log says %q, want %q", fault, got, advice[fault])
		}
		p.awaitGone(p.pids(fault)[:2])
	}
	for _, fault := range faults {
		s.await(fault+" plays again", func() bool { return s.movesBy(fault) > 4 })
	}
	s.expectGamesGoOn()
	s.expectBreakerNeverOpened()
	if got := failures(s.Log(), "crashes")[0].LastStderr; got != "ValueError: the model has a bug" {
		t.Errorf("the crash is explained by %q", got)
	}
	if size := len(s.Log()); size > 2<<20 {
		t.Errorf("the log has %d bytes", size)
	}

	_ = s.Signal(syscall.SIGTERM)
	if status := s.Wait(); status != 0 {
		t.Errorf("the server ended with status %d", status)
	}
	for _, fault := range faults {
		p.awaitGone(p.pids(fault))
	}
}

func TestProgramThatCannotStartIsRetriedEverMoreSlowly(t *testing.T) {
	t.Parallel()
	p := newPrograms(t)
	settings := p.settings("never_starts")
	settings["AI_PROGRAMS"] += "; missing=./no-such-bot"
	s := newEmbeddedStage(t, settings)
	s.playAgainst("never_starts", "missing")
	for name, cause := range map[string]string{"never_starts": "no module named torch", "missing": "no such file"} {
		s.await(name+" has failed four times", func() bool { return len(failures(s.Log(), name)) >= 4 })
		for i, line := range failures(s.Log(), name)[:4] {
			if want := []string{"0s", "250ms", "500ms", "1s"}[i]; line.RestartIn != want || !strings.Contains(line.Fault+line.LastStderr, cause) {
				t.Errorf("%s, failure %d: %+v, want %q and a wait of %s", name, i+1, line, cause, want)
			}
		}
	}
	s.expectGamesGoOn()
	p.awaitGone(p.pids("never_starts")[:8])
}

func TestProgramThatLoadsSlowlyIsCoveredForAndNotKilled(t *testing.T) {
	t.Parallel()
	p := newPrograms(t)
	s := newEmbeddedStage(t, p.settings("loads_slowly"), rig.Settings{"AI_AGENT": "loads_slowly"})
	s.play(2)
	s.awaitDecisions("degraded", 40)
	s.expectGamesGoOn()

	if err := os.WriteFile(filepath.Join(p.folder, "loaded"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s.awaitMovesBy("loads_slowly", 5)
	if pids := p.pids("loads_slowly"); len(pids) != 2 {
		t.Errorf("want one process and its child, got %v", pids)
	}
}

func TestProgramThatNeverLoadsIsKilled(t *testing.T) {
	t.Parallel()
	p := newPrograms(t)
	s := newEmbeddedStage(t, p.settings("loads_slowly"), rig.Settings{"AI_PROGRAM_LOAD_TIMEOUT": "0.5", "AI_DECISION_TIMEOUT": "1s"})
	s.await("the program runs", func() bool { return len(p.pids("loads_slowly")) >= 2 })
	s.playAgainst("loads_slowly")
	s.await("the log names the setting", func() bool { return strings.Contains(s.Log(), "raise AI_PROGRAM_LOAD_TIMEOUT") })
	p.awaitGone(p.pids("loads_slowly")[:2])
	s.expectGamesGoOn()
}

func TestKilledServerLeavesNoProcessBehind(t *testing.T) {
	t.Parallel()
	p := newPrograms(t)
	// It is stuck before it reads anything, so the end of its input cannot be what ends it.
	s := newEmbeddedStage(t, p.settings("loads_slowly"), rig.Settings{"AI_WORKERS": "2"})
	s.await("two processes run", func() bool { return len(p.pids("loads_slowly")) == 4 })
	s.Kill()
	p.awaitGone(p.pids("loads_slowly"))
}

func TestProgramSeesWhatItsSeatSeesAndNoSecret(t *testing.T) {
	t.Parallel()
	p := newPrograms(t)
	s := newEmbeddedStage(t, p.settings("spies"), rig.Settings{"AI_MOVE_DELAY": "0", "AI_DECISION_TIMEOUT": "1m",
		"PGPASSWORD": secret, "POSTGRES_PASSWORD": secret, "create_password": secret, "MODEL_PATH": "/models/7"})
	var mu sync.Mutex
	human := map[int32]*messages.GameState{}
	final := rig.Play(t, rig.Plan{Humans: []rig.Dialer{s.Dialer()}, Bots: 2, Agent: "spies",
		Options: &messages.SetOptions{Rounds: new(int32(3)), HiddenBids: new(true)},
		OnMessage: func(_ int, message proto.Message, _ *rig.Client) {
			if state, ok := message.(*messages.GameState); ok {
				mu.Lock()
				defer mu.Unlock()
				human[state.Seq] = state
			}
		}}).Wait()

	if environment := p.read("environment"); strings.Contains(environment, secret) || !strings.Contains(environment, "/models/7") {
		t.Error("the program's environment has a secret, or lacks its own variable")
	}
	requests := p.read("requests")
	if n := strings.Count(requests, "\n"); n < 18 || n >= int(final.Seq) {
		t.Errorf("%d requests for the 18 bids and cards of two bots", n)
	}
	mu.Lock()
	defer mu.Unlock()
	compared := 0
	for line := range strings.Lines(requests) {
		var request struct{ View struct{ Seq int32 } }
		if err := json.Unmarshal([]byte(line), &request); err != nil {
			t.Fatal(err)
		}
		state := human[request.View.Seq]
		for _, card := range state.GetHand() {
			compared++
			name := strings.ToLower(strings.TrimPrefix(card.String(), "CARD_"))
			wasPlayed := slices.ContainsFunc(state.LastTrick.GetCards(), func(play *messages.Play) bool { return play.Card == card })
			if strings.Contains(name, "_") && !wasPlayed && strings.Contains(line, `"`+name+`"`) {
				t.Errorf("the player's %s is in %s", name, line)
			}
		}
	}
	if compared == 0 {
		t.Error("no request had the seq of one of the player's states")
	}
}

func TestProgramGivesWayOnABusyServer(t *testing.T) {
	t.Parallel()
	s := newEmbeddedStage(t, newPrograms(t).settings("dawdles"), rig.Settings{"LOAD_FORCE_LEVEL": "busy", "GOMAXPROCS": "1"})
	s.playAgainst("dawdles")
	s.await("the pool has used its share", func() bool { return strings.Contains(s.Log(), `"reason":"cpu","agent":"dawdles"`) })
	s.awaitMovesBy("dawdles", 1)
}

func awaitOffer(t *testing.T, c *rig.Client, programs ...string) {
	t.Helper()
	want := append([]string{"random", "beginner", "heuristic", "search", "master"}, programs...)
	rig.Expect(t, c, func(status *messages.ServerStatus) bool { return slices.Equal(status.Agents, want) })
}

func TestServerOffersItsWorkersProgramsAndAsksOnlyWhoHasThem(t *testing.T) {
	t.Parallel()
	p, plain, special := newPrograms(t), rig.FreeAddr(t), rig.FreeAddr(t)
	plainWorker := startWorker(t, plain)
	s := newStage(t, plain+","+special, rig.Settings{"AI_DECISION_TIMEOUT": "3s"})
	host := s.Dialer().Dial(t)
	host.Send(&messages.Hello{})
	awaitOffer(t, host)
	host.Send(&messages.CreateLobby{Name: "Ada"})
	host.Send(&messages.AddBot{Agent: new("none")})
	if refusal := rig.ExpectError(t, host, messages.ErrorCode_ERROR_CODE_BAD_MESSAGE); !strings.Contains(refusal.Message, "search, master") {
		t.Errorf("the refusal says %q", refusal.Message)
	}

	worker := startWorker(t, special, p.settings("none"))
	awaitOffer(t, host, "none")
	s.playAgainst("none", "none", "search")
	s.awaitMovesBy("none", 20)
	s.awaitMovesBy("search", 1)
	if strings.Contains(plainWorker.Log(), "unknown_agent") {
		t.Error("the worker without the program was asked for it")
	}

	worker.Kill()
	p.awaitGone(p.pids("none"))
	awaitOffer(t, host)
	s.awaitDecisions("no_agent", 5)
	s.awaitMovesBy("search", 1)
	s.expectGamesGoOn()
}

func TestLoadTestPlaysAgainstAProgram(t *testing.T) {
	t.Parallel()
	p := newPrograms(t)
	s := newEmbeddedStage(t, p.settings("none"), rig.Settings{"AI_MOVE_DELAY": "0", "AI_DECISION_TIMEOUT": "1m"})
	s.await("the program runs", func() bool { return len(p.pids("none")) > 0 })
	loadTest := func(agent string) (string, int) {
		stdout, stderr, status := rig.Run(t, nil, "loadtest", "--url", s.Dialer().URL, "--games", "1", "--humans", "1", "--rounds", "2",
			"--duration", "2s", "--ramp", "0", "--think", "10ms", "--agent", agent)
		return stdout + stderr, status
	}
	if output, status := loadTest("none"); status != 0 || s.movesBy("none") == 0 {
		t.Errorf("status %d, %v moves by the program:\n%s", status, s.movesBy("none"), output)
	}
	if output, status := loadTest("oracle"); status == 0 || !strings.Contains(output, "master, none") {
		t.Errorf("an unknown agent gives status %d:\n%s", status, output)
	}
}
