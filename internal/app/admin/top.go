package admin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
)

// Sample is all that `top` shows of one moment. Like Status, it asks no actor.
type Sample struct {
	At        time.Time `json:"at"`
	StartedAt time.Time `json:"started_at"`
	Status
	Counts metrics.Counts  `json:"counts"`
	Nodes  []status.Member `json:"nodes,omitempty"`
}

// Sample takes one.
func (c *Client) Sample(ctx context.Context) (Sample, error) {
	return fetch[Sample](ctx, c, http.MethodGet, "/sample")
}

func (s *server) sample(w http.ResponseWriter, _ *http.Request) error {
	counts, err := s.env.Metrics.Counts()
	if err != nil {
		return err
	}
	sample := Sample{At: time.Now(), StartedAt: s.started, Status: s.readStatus(), Counts: counts}
	if sample.Cluster != nil {
		sample.Nodes = sample.Cluster.Nodes
	}
	return reply(w, sample)
}

// View lays a sample out, with what has changed since an earlier one. That may be the zero value.
//
// The counters stand side by side, so that all fits a terminal of 80 by 24.
func (s Sample) View(earlier Sample) string {
	if !earlier.StartedAt.Equal(s.StartedAt) {
		earlier = s // after a restart the counters begin anew
	}
	var view strings.Builder
	_ = s.Print(&view) // a Builder never fails
	now, before := s.Counts, earlier.Counts

	rate := "-"
	if seconds := s.At.Sub(earlier.At).Seconds(); seconds > 0 {
		rate = fmt.Sprintf("%.0f", float64(now.Moves-before.Moves)/seconds)
	}
	fmt.Fprintf(&view, "Played       %s moves a second; games: %s\n", rate, inLine(counterRows(now.Games, before.Games)))
	fmt.Fprintf(&view, "Workers      %s\n", inLine(workerRows(now.Workers)))
	if len(s.Nodes) > 0 {
		fmt.Fprintf(&view, "Nodes        %s\n", inLine(nodeRows(s.Nodes)))
	}

	columns := [][]string{counterRows(now.Refusals, before.Refusals), counterRows(now.Restarts, before.Restarts), counterRows(now.Decisions, before.Decisions)}
	out := tabwriter.NewWriter(&view, 20, 0, 3, ' ', 0)
	fmt.Fprintln(out, "\nREFUSALS\tACTOR RESTARTS\tBOT MOVES")
	for row := range max(len(columns[0]), len(columns[1]), len(columns[2])) {
		cells := make([]string, len(columns))
		for i, column := range columns {
			if row < len(column) {
				cells[i] = column[row]
			}
		}
		fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	_ = out.Flush()
	return view.String()
}

// counterRows leaves out what has never happened. What is happening comes first, so that a short terminal shows it.
func counterRows(now, before map[string]int64) (rows []string) {
	names := slices.SortedFunc(maps.Keys(now), func(a, b string) int {
		return cmp.Or(cmp.Compare(min(now[b]-before[b], 1), min(now[a]-before[a], 1)), strings.Compare(a, b))
	})
	for _, name := range names {
		if more := now[name] - before[name]; more > 0 {
			rows = append(rows, fmt.Sprintf("%s %d (+%d)", name, now[name], more))
		} else if now[name] > 0 {
			rows = append(rows, fmt.Sprintf("%s %d", name, now[name]))
		}
	}
	if len(rows) == 0 {
		return []string{"none"}
	}
	return rows
}

// workerRows puts those in trouble first, where a narrow terminal shows them.
func workerRows(workers map[string]string) []string {
	var troubled, serving []string
	for _, worker := range slices.Sorted(maps.Keys(workers)) {
		if state := workers[worker]; state == "serving" {
			serving = append(serving, worker+" "+state)
		} else {
			troubled = append(troubled, worker+" "+state)
		}
	}
	return append(troubled, serving...)
}

func nodeRows(members []status.Member) (rows []string) {
	for _, member := range members {
		rows = append(rows, member.Address+" "+reach(member))
	}
	return rows
}

func inLine(rows []string) string { return cmp.Or(strings.Join(rows, ", "), "none") }
