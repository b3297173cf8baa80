package main

import "fmt"

// lateness is the share of the bots' moves that were shown so soon after their time.
type lateness struct {
	Within100ms float64 `json:"within_100_ms"`
	Within250ms float64 `json:"within_250_ms"`
}

// latenessIn covers the whole run. It is nil if no bot has moved, or the server does not time them.
func latenessIn(metrics string) *lateness {
	const name = "wizard_bot_lateness_seconds"
	moves := valueOf(metrics, name+"_count")
	if moves == 0 {
		return nil
	}
	within := func(seconds string) float64 {
		return valueOf(metrics, fmt.Sprintf("%s_bucket{le=%q}", name, seconds)) / moves
	}
	return &lateness{within("0.1"), within("0.25")}
}

func (l *lateness) String() string {
	return fmt.Sprintf("%.2f %% of the bots' moves were at most 250 ms late, and %.2f %% at most 100 ms", 100*l.Within250ms, 100*l.Within100ms)
}
