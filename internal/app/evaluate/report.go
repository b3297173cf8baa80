package evaluate

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
)

// Report is the outcome of a Plan.
type Report struct {
	Games  int    `json:"games"`
	Deals  int    `json:"deals"` // distinct sequences of deals
	Seed   uint64 `json:"seed"`
	Agents []Row  `json:"agents"`
}

// Row is one agent, averaged over its seats. Rates run from 0 to 1, and seats that tie share the win.
// A margin is half the width of the 95 % confidence interval, and nil after a single sequence of deals.
type Row struct {
	Name                     string     `json:"name"`
	Seats                    int        `json:"seats"`
	WinRate                  float64    `json:"win_rate"`
	WinRateMargin            *float64   `json:"win_rate_ci95"`
	MeanScore                float64    `json:"mean_score"`
	MeanScoreMargin          *float64   `json:"mean_score_ci95"`
	BidAccuracy              float64    `json:"bid_accuracy"`
	BidAccuracyMargin        *float64   `json:"bid_accuracy_ci95"`
	BidAccuracyByRound       []float64  `json:"bid_accuracy_by_round"`
	BidAccuracyByRoundMargin []*float64 `json:"bid_accuracy_by_round_ci95"`
	DecisionMsMean           float64    `json:"decision_ms_mean"`
	DecisionMsP99            float64    `json:"decision_ms_p99"`
	// Of the agent's Decisions, the heuristic made Fallbacks, because a program had failed.
	Decisions int `json:"decisions"`
	Fallbacks int `json:"fallbacks"`
}

func (t *tally) report() *Report {
	r := &Report{Games: t.plan.Games, Deals: int(t.agents[0].wins.samples), Seed: t.plan.Seed}
	const ms = float64(time.Millisecond)
	for _, a := range t.agents {
		row := Row{
			Name: a.name, Seats: a.seats, Decisions: a.moves, Fallbacks: a.fallbacks,
			WinRate: a.wins.value(), WinRateMargin: a.wins.margin(),
			MeanScore: a.score.value(), MeanScoreMargin: a.score.margin(),
			BidAccuracy: a.exact.value(), BidAccuracyMargin: a.exact.margin(),
			DecisionMsMean: float64(a.time) / ms / float64(max(a.times.TotalCount(), 1)),
			DecisionMsP99:  float64(a.times.ValueAtQuantile(99)) / ms,
		}
		for _, round := range a.exactByRound {
			row.BidAccuracyByRound = append(row.BidAccuracyByRound, round.value())
			row.BidAccuracyByRoundMargin = append(row.BidAccuracyByRoundMargin, round.margin())
		}
		r.Agents = append(r.Agents, row)
	}
	return r
}

// WriteTables writes the report for a person to read.
func (r *Report) WriteTables(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "Games: %d. Sequences of deals: %d. Seed: %d.\n", r.Games, r.Deals, r.Seed)
	text.WriteString("Figures are for one seat, and ± is the 95 % confidence interval.\n\n")
	text.WriteString("agent\tseats\twins %\tscore\texact bids %\tmean ms\tp99 ms\t\n")
	for _, a := range r.Agents {
		fmt.Fprintf(&text, "%s\t%d\t%s\t%s\t%s\t%.4f\t%.4f\t\n", a.Name, a.Seats,
			figure(100, a.WinRate, a.WinRateMargin), figure(1, a.MeanScore, a.MeanScoreMargin),
			figure(100, a.BidAccuracy, a.BidAccuracyMargin), a.DecisionMsMean, a.DecisionMsP99)
	}
	text.WriteString("\nExact bids by round, %\nround\t")
	for _, a := range r.Agents {
		text.WriteString(a.Name + "\t")
	}
	for round := range r.Agents[0].BidAccuracyByRound {
		fmt.Fprintf(&text, "\n%d\t", round+1)
		for _, a := range r.Agents {
			text.WriteString(figure(100, a.BidAccuracyByRound[round], a.BidAccuracyByRoundMargin[round]) + "\t")
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	if _, err := fmt.Fprintln(table, text.String()); err != nil {
		return err
	}
	return table.Flush()
}

func figure(scale, value float64, margin *float64) string {
	if margin == nil {
		return fmt.Sprintf("%.1f", scale*value)
	}
	return fmt.Sprintf("%.1f ± %.1f", scale*value, scale**margin)
}
