package loadtest

import (
	"fmt"
	"strings"
	"time"
)

// Thresholds are what a run must meet. One that is nil is not checked.
type Thresholds struct {
	MaxP99 *time.Duration
	// MinGames is for Report.GamesStarted, and MaxRefused for Report.GamesRefused.
	MinGames, MaxRefused *int64
}

// Verdict says whether a run has passed.
type Verdict struct {
	Passed bool `json:"passed"`
	// Missed gives each reason for a failure, and Met each threshold that was kept.
	Missed []string `json:"missed"`
	Met    []string `json:"met"`
}

func (v Verdict) String() string {
	if !v.Passed {
		return "FAILED: " + strings.Join(v.Missed, "; ")
	}
	return strings.Join(append([]string{"passed"}, v.Met...), "; ")
}

// judge fails a run that misses a threshold, and any run whose figures cannot be trusted.
func judge(r *Report, want Thresholds) Verdict {
	v := Verdict{Missed: []string{}, Met: []string{}}
	miss := func(format string, args ...any) { v.Missed = append(v.Missed, fmt.Sprintf(format, args...)) }
	check := func(kept bool, figure, threshold string) {
		if kept {
			v.Met = append(v.Met, figure+", which meets "+threshold)
		} else {
			miss("%s, which misses %s", figure, threshold)
		}
	}

	if r.Errors > 0 {
		miss("the run had %d errors, such as %s", r.Errors, strings.Join(r.Problems[:min(1, len(r.Problems))], ""))
	}
	if r.Interrupted {
		miss("the run was interrupted")
	}
	if r.Moves+r.TableMoves == 0 {
		miss("nothing was played (%d games started; refusals: %s)", r.GamesStarted, list(r.Refusals))
	}
	if limit := want.MaxP99; limit != nil && r.Moves == 0 {
		miss("no player made a move, so --max-p99 %v cannot be checked", *limit)
	} else if limit != nil {
		check(r.Latency.P99 <= float64(*limit)/float64(time.Millisecond), fmt.Sprintf("p99 is %g ms", r.Latency.P99), fmt.Sprint("--max-p99 ", *limit))
	}
	if limit := want.MinGames; limit != nil {
		check(r.GamesStarted >= *limit, fmt.Sprintf("%d games started", r.GamesStarted), fmt.Sprint("--min-games ", *limit))
	}
	if limit := want.MaxRefused; limit != nil {
		check(r.GamesRefused <= *limit, fmt.Sprintf("%d games were refused", r.GamesRefused), fmt.Sprint("--max-refused ", *limit))
	}
	v.Passed = len(v.Missed) == 0
	return v
}
