package loadtest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// olderResult has the fields of a version without p90, p95, a date and a timeline.
const olderResult = `{"url":"ws://localhost:8080/ws","scenario":"steady","games_started":8,"games_refused":0,"moves":50,"table_moves":220,"errors":0,` +
	`"latency_ms":{"p50":2,"p99":10,"max":20},"return_ms":{"p50":0,"p99":0,"max":0},"nodes":[{"games":5},{"games":3}],` +
	`"phases":[{"name":"ramp","seconds":5,"table_moves":20},{"name":"steady","seconds":10,"table_moves":200}]}` + "\n"

func TestAComparisonWithAnOlderResultHoweverItWasSaved(t *testing.T) {
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(olderResult), "", "  "); err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(olderResult)
	for how, file := range map[string]string{
		"as printed":    olderResult,
		"by an editor":  "\ufeff" + strings.ReplaceAll(indented.String(), "\n", "\r\n"),
		"by PowerShell": utf16,
		"with 2>&1":     "1/15s ramp | 2 games\n" + `{"level":"warn","message":"a load node is lost"}` + "\n" + olderResult + "wizard: interrupted\n",
	} {
		earlier, err := ReadReport(strings.NewReader(file))
		if err != nil {
			t.Fatalf("%s: %v", how, err)
		}
		r := &Report{Scenario: Steady, Load: Load{Humans: 1}, Nodes: []NodeReport{{Games: 10}}, GamesStarted: 10, GamesRefused: 1,
			MovesPerSecond: 25, Latency: Latency{P50: 1, P90: 2, P95: 3, P99: 15, Max: 20}}
		r.CompareWith(earlier)
		var got []string
		for _, figure := range r.Comparison.Figures {
			got = append(got, figure.Name+" "+figure.Change())
		}
		want := []string{"latency_ms.p50 -50.0 %", "latency_ms.p99 +50.0 %", "latency_ms.max same", "moves_per_second +25.0 %",
			"games_started +25.0 %", "games_finished same", "games_refused +1", "errors same"}
		if !slices.Equal(got, want) || !slices.Equal(r.Comparison.Caveats, []string{"--games was 8, and is now 10"}) {
			t.Errorf("%s: got %q, %q", how, got, r.Comparison.Caveats)
		}
	}
}

func TestAFileWithoutOneResultIsRefused(t *testing.T) {
	for file, says := range map[string]string{
		"":                                  "no result",
		"Run  steady against ws://…\n":      "no result",
		"<!doctype html>\nbody { font: x }": "no result",
		`{"status":"ok"}`:                   "no result",
		olderResult[:100]:                   "cut short",
		olderResult + olderResult:           "2 results",
	} {
		if _, err := ReadReport(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", file, err, says)
		}
	}
}
