package operators_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
	"github.com/wizard/wizard/tests/internal/rig"
)

// samples are a scrape's values by series, such as `wizard_games_total{event="failed"}`.
type samples map[string]float64

func scrape(t *testing.T, settings rig.Settings) samples {
	t.Helper()
	all := samples{}
	for line := range strings.Lines(get(t, "http://"+settings["METRICS_ADDR"]+"/metrics")) {
		if at := strings.LastIndex(line, " "); line[0] != '#' {
			all[line[:at]], _ = strconv.ParseFloat(strings.TrimSpace(line[at:]), 64)
		}
	}
	return all
}

// value is -1 for a series that does not exist.
func (s samples) value(series string) float64 {
	if value, found := s[series]; found {
		return value
	}
	return -1
}

func defaults(t *testing.T) config.Serve {
	t.Helper()
	settings, err := config.ParseServe(nil)
	must(t, err)
	return settings
}

func TestDashboardAndAlertsNameOnlyRealMetrics(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t)})
	server.AwaitHealth("the pool answers", func(h rig.Health) bool { return h.AIAvailable })
	// Nothing has happened yet: a series that appears with its first event would raise no alert.
	fresh := scrape(t, server.Settings)
	fresh[`wizard_cluster_member_reachable{member=""}`] = 0 // only a cluster has it, and tests/cluster reads it
	series := "\n" + strings.Join(slices.Sorted(maps.Keys(fresh)), "\n") + "\n"

	manual := read(t, repository+"/docs/monitoring.md")
	for _, file := range []string{"dashboard.json", "alerts.yaml"} {
		text := read(t, repository+"/deploy/"+file)
		uses := regexp.MustCompile(`(?:by \(([a-z, ]+)\) \((?:\w+\()?)?\b((?:wizard|go|process)_\w+)(?:\{(\w+="\w+"))?`).FindAllStringSubmatch(text, -1)
		if len(uses) < 10 {
			t.Errorf("found only %d metrics in %s", len(uses), file)
		}
		for _, use := range uses {
			for _, label := range append(strings.Split(use[1], ", "), use[3]) {
				if !regexp.MustCompile(`\n` + use[2] + `(\{.*` + label + `|\n)`).MatchString(series) {
					t.Errorf("%s names %s %s, which a scrape lacks", file, use[2], label)
				}
			}
		}
		for _, alert := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(text, -1) {
			wantAll(t, manual, "`"+alert[1]+"`")
		}
	}
	for _, name := range regexp.MustCompile(`\n(wizard_\w+?)(?:_bucket|_sum|_count)?\b`).FindAllStringSubmatch(series, -1) {
		if !strings.Contains(manual, "`"+name[1]+"`") {
			t.Errorf("docs/monitoring.md lacks %s", name[1])
		}
	}

	rig.Play(t, game(server.Dialer())).AwaitSeq(0)
	for _, entry := range adminJSON[[]supervision.Entry](t, server.Settings, "tree") {
		if fresh.value(`wizard_actor_restarts_total{kind="`+entry.Kind+`"}`) != 0 {
			t.Errorf("the first crash of a %s would raise no alert", entry.Kind)
		}
	}
}

func TestDashboardQueriesParse(t *testing.T) {
	t.Parallel()
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	must(t, json.Unmarshal([]byte(read(t, repository+"/deploy/dashboard.json")), &dashboard))
	rules := "groups:\n- name: dashboard\n  rules:\n"
	for i, panel := range dashboard.Panels {
		for j, target := range panel.Targets {
			rules += fmt.Sprintf("  - {record: panel_%d_%d, expr: %q}\n", i, j, strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	file := filepath.Join(t.TempDir(), "rules.yaml")
	write(t, file, rules)
	if out, err := exec.Command(rig.Program(t, "promtool"), "check", "rules", file).CombinedOutput(); err != nil || strings.Count(rules, "expr") < 20 {
		t.Errorf("%s\n%s", out, rules)
	}
}

func TestMetricsAndDebugLogFollowAGame(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t), "LOG_LEVEL": "debug", "AI_DECISION_TIMEOUT": "60"})
	plan := game(server.Dialer())
	plan.Agent, plan.Options = "random", &messages.SetOptions{Rounds: new(int32(3))}
	table := rig.Play(t, plan)
	moves := float64(table.Wait().Seq)
	rig.Eventually(t, "the game is counted", func() bool { return scrape(t, server.Settings).value(`wizard_games_total{event="finished"}`) == 1 })

	got := scrape(t, server.Settings)
	for series, want := range map[string]float64{
		`wizard_games_total{event="started"}`: 1, "wizard_connections": 1, "wizard_lobbies": 1, "wizard_move_seconds_count": moves,
	} {
		if got.value(series) != want {
			t.Errorf("%s is %v, want %v", series, got.value(series), want)
		}
	}
	awaitLine(t, server.Process, "bot move decided", "lobby="+table.Code(), "agent=random", "outcome=ok")
	if got.value("wizard_commit_seconds_count") < moves || got.value(`wizard_ai_decisions_total{agent="random",outcome="ok"}`) < 9 {
		t.Errorf("commits or decisions are missing from %v", got)
	}
	if timed, decided := got.value("wizard_bot_lateness_seconds_count"), got.value(`wizard_ai_decisions_total{agent="random",outcome="ok"}`); timed != decided {
		t.Errorf("bots have made %v moves, and %v were timed", decided, timed)
	}
	if strings.Contains(server.Log(), table.Token(0)) || regexp.MustCompile(`(?i)(red|green|blue|yellow)_\d`).MatchString(server.Log()) {
		t.Error("the log holds a token or a card")
	}
	wantAll(t, get(t, "http://"+server.Settings["METRICS_ADDR"]+"/debug/pprof/goroutine?debug=1"), "goroutine profile")
}

// awaitLine waits for a log line with that message and those fields, each "name" or "name=value".
func awaitLine(t *testing.T, p *rig.Process, message string, fields ...string) {
	t.Helper()
	rig.Eventually(t, "the log has "+message+" with "+strings.Join(fields, " "), func() bool { return countLines(p, message, fields...) > 0 })
}

func countLines(p *rig.Process, message string, fields ...string) (count int) {
	for text := range strings.Lines(p.Log()) {
		var line map[string]any
		if json.Unmarshal([]byte(text), &line) != nil || line["message"] != message {
			continue
		}
		lacks := func(field string) bool {
			name, value, exact := strings.Cut(field, "=")
			return line[name] == nil || exact && line[name] != value
		}
		if !slices.ContainsFunc(fields, lacks) {
			count++
		}
	}
	return count
}

func TestRefusalsAreLoggedOnceAndCounted(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t), "MAX_CONNECTIONS_PER_IP": "1", "CONNECT_RATE": "0.001"})
	flooder := server.Dialer().Hello(t, "")
	server.Dialer().Dial(t).Send(&messages.Hello{})
	awaitLine(t, server.Process, "connection closed", "reason=max_connections_per_ip", "address=127.0.0.1", "connections")

	for range 200 {
		flooder.Send(&messages.Ping{})
	}
	awaitLine(t, server.Process, "connection closed", "reason=flood", "address=127.0.0.1", "dropped")

	server.Dialer().Dial(t) // the last of the burst
	for range 20 {
		if _, err := server.Dialer().Try(); err == nil || !strings.Contains(err.Error(), http.StatusText(http.StatusTooManyRequests)) {
			t.Fatalf("beyond the connect rate: %v", err)
		}
	}
	awaitLine(t, server.Process, "connection refused", "key=connect_rate", "repeats")
	if lines := countLines(server.Process, "connection refused", "reason=connect_rate", "address", "connections"); lines != 1 {
		t.Errorf("20 refusals made %d lines with figures", lines)
	}
	got := scrape(t, server.Settings)
	for series, want := range map[string]float64{
		`wizard_refusals_total{reason="connect_rate"}`:           20,
		`wizard_refusals_total{reason="max_connections_per_ip"}`: 1,
		`wizard_connections_closed_total{reason="flood"}`:        1,
	} {
		if got.value(series) != want {
			t.Errorf("%s is %v, want %v", series, got.value(series), want)
		}
	}
}

func TestOverloadIsLoggedWithItsFigures(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t), "LOAD_LAG_SEVERE": "1us", "LOAD_SAMPLE_INTERVAL": "50ms"})
	awaitLine(t, server.Process, "load level is overloaded", "from", "lag_seconds", "cpu", "throttled", "memory")
	server.AwaitHealth("admission sheds", func(h rig.Health) bool { return h.Admission == "shedding" })
	c := server.Dialer().Hello(t, "")
	c.Send(&messages.CreateLobby{Name: "Ada"})
	rig.ExpectError(t, c, messages.ErrorCode_ERROR_CODE_BUSY)
	awaitLine(t, server.Process, "new table refused", "reason=overloaded", "active_games")

	got := scrape(t, server.Settings)
	if got.value("wizard_load_level") != 2 || got.value(`wizard_admission_state{state="shedding"}`) != 1 || got.value("wizard_load_lag_seconds") <= 0 {
		t.Errorf("the overload does not show in %v", got)
	}
	wantAll(t, runAdmin(t, server.Settings, "status"), "refused: the server is overloaded")
	if _, stderr, status := rig.Run(t, server.Settings, "health"); status != 0 {
		t.Errorf("an overloaded server counts as dead: %s", stderr)
	}
}

func TestDegradingPoolIsLogged(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"AI_AGENT": "search", "AI_DEGRADE_QUEUE": "1", "AI_MAX_QUEUE": "3"})
	for range 10 {
		plan := game(server.Dialer())
		plan.Think = time.Millisecond
		rig.Play(t, plan)
	}
	awaitLine(t, server.Process, "worker pool is degrading to the heuristic", "reason", "waiting")
}
