package loadtest

import (
	"strings"
	"testing"
	"time"
)

func TestVerdicts(t *testing.T) {
	played := Report{GamesStarted: 10, GamesRefused: 2, Moves: 100, TableMoves: 400, Latency: Latency{P95: 1, P99: 12.5, Max: 900}}
	for _, c := range []struct {
		name   string
		run    Report
		want   Thresholds
		missed []string
	}{
		{name: "a refusal alone is no failure", run: played},
		{name: "a figure may equal its threshold", run: played, want: Thresholds{new(12500 * time.Microsecond), new(int64(10)), new(int64(2))}},
		{name: "all that is missed is named", run: played, want: Thresholds{new(12 * time.Millisecond), new(int64(11)), new(int64(0))},
			missed: []string{"p99 is 12.5 ms, which misses --max-p99 12ms", "10 games started, which misses --min-games 11", "2 games were refused, which misses --max-refused 0"}},
		{name: "nothing was played", run: Report{Refusals: map[string]int64{"busy": 3}}, missed: []string{"nothing was played (0 games started; refusals: 3 busy)"}},
		{name: "a latency that was not measured meets nothing", run: Report{TableMoves: 3}, want: Thresholds{MaxP99: new(time.Hour)},
			missed: []string{"no player made a move, so --max-p99 1h0m0s cannot be checked"}},
		{name: "errors and an interruption", run: Report{Moves: 1, Errors: 2, Problems: []string{"seat_lost"}, Interrupted: true},
			missed: []string{"the run had 2 errors, such as seat_lost", "the run was interrupted"}},
	} {
		got := judge(&c.run, c.want)
		if got.Passed != (c.missed == nil) || strings.Join(got.Missed, "\n") != strings.Join(c.missed, "\n") {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestPercentiles(t *testing.T) {
	h := newHistogram()
	for i := range 100 {
		h.record(time.Duration(i+1)*10*time.Microsecond, 0)
	}
	if got, want := h.latency(), (Latency{P50: 0.5, P90: 0.9, P95: 0.95, P99: 0.99, Max: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
