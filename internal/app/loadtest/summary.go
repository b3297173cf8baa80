package loadtest

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

const dateFormat = "2006-01-02 15:04:05 -0700"

// Row is one line of a summary.
type Row struct{ Label, Text string }

func (l Latency) String() string {
	return fmt.Sprintf("p50 %.1f ms, p90 %.1f ms, p95 %.1f ms, p99 %.1f ms, max %.1f ms", l.P50, l.P90, l.P95, l.P99, l.Max)
}

// Summary lists the report's figures and what they mean, for people.
func (r *Report) Summary() []Row {
	var rows []Row
	add := func(label, format string, args ...any) { rows = append(rows, Row{label, fmt.Sprintf(format, args...)}) }
	add("Run", "%s against %s: %d games, %d of 4 seats scripted, %s to think", r.Scenario, r.URL, r.Load.Games, r.Load.Humans, millis(r.Load.ThinkMs))
	add("Date", "%s", r.StartedAt.Format(dateFormat))
	add("Server", "%s", cmp.Or(r.ServerVersion, "version unknown"))
	add("Games", "%d started, %d finished, %d refused at least once", r.GamesStarted, r.GamesFinished, r.GamesRefused)
	add("Moves", "%d by players, %d with the bots', %.1f a second; %d pings", r.Moves, r.TableMoves, r.MovesPerSecond, r.Pings)
	add("Latency", "%s", r.Latency)
	for _, phase := range r.Phases {
		add("", "%s (%g s, %d moves): %s", phase.Name, phase.Seconds, phase.Moves, phase.Latency)
	}
	if r.hasReconnects() {
		add("Reconnects", "%d returns to a seat, %d attempts failed, %d connections lost", r.Returns, r.ReturnsFailed, r.ConnectionsLost)
		add("", "time away: %s", r.ReturnTime)
		add("", "longest standstill of a game: %.1f s", r.LongestStandstill/1000)
	}
	if r.Crowd != nil {
		add("Crowd", "%s", r.Crowd.describe(r.Scenario))
	}
	add("Refusals", "%s", list(r.Refusals))
	if r.Refusals["rate_limited"]+r.Refusals["http_429"] > 0 && r.Crowd == nil {
		add("", "the server limits each address and socket: use --from or a longer --think, or raise MAX_CONNECTIONS_PER_IP and MESSAGE_RATE")
	}
	add("Errors", "%s", list(r.ErrorKinds))
	for _, problem := range slices.Compact(slices.Clone(r.Problems)) {
		add("", "%s", problem)
	}
	for _, node := range r.Nodes {
		add("Node", "%s: %d games, %d players, %d moves, %.0f %% CPU, own lag p99 %.1f ms", node.Address, node.Games, node.Players, node.Moves, 100*node.CPU, node.Lag.P99)
		if node.Lost != "" {
			add("", "LOST %s; its share was not played from then on", node.Lost)
		}
		if node.Limit != "" {
			add("", "THE GENERATOR WAS THE LIMIT: %s, so the server may be better than these figures", node.Limit)
		}
	}
	add("Verdict", "%s", r.Verdict)
	return rows
}

func (r *Report) hasReconnects() bool {
	return r.Scenario == Reconnect || r.Returns+r.ReturnsFailed+r.ConnectionsLost > 0
}

func (c *Crowd) describe(scenario string) string {
	switch scenario {
	case Overload:
		return fmt.Sprintf("%d games offered, %d started, %d refused at least once; their latency %s", c.Size, c.GamesStarted, c.GamesRefused, c.Latency)
	case Flood:
		return fmt.Sprintf("%d messages over %d connections, %d refusals", c.FloodMessages, c.Connections, sum(c.Refusals))
	}
	return fmt.Sprintf("%d sockets, welcomed %d times and refused %d times", c.Size, c.Connections, sum(c.Refusals))
}

func list(kinds map[string]int64) string {
	if len(kinds) == 0 {
		return "none"
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		parts = append(parts, fmt.Sprintf("%d %s", kinds[kind], printable(kind)))
	}
	return strings.Join(parts, ", ")
}

// WriteText writes the summary for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range r.Summary() {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", row.Label, row.Text)
	}
	if c := r.Comparison; c != nil {
		_, _ = fmt.Fprintf(table, "\n%s\n", c.Title())
		for _, caveat := range c.Caveats {
			_, _ = fmt.Fprintf(table, "Note: %s\n", caveat)
		}
		_, _ = fmt.Fprintln(table, "\tBefore\tNow\tChange")
		for _, figure := range c.Figures {
			_, _ = fmt.Fprintf(table, "%s\t%.10g\t%.10g\t%s\n", figure.Name, figure.Before, figure.Now, figure.Change())
		}
	}
	return table.Flush()
}

// Progress shows a run as it goes: on a terminal as one line that is rewritten each second, and
// elsewhere as a line every ten.
type Progress struct {
	Out      io.Writer
	Terminal bool
	// Total is the ramp and the duration.
	Total time.Duration

	points           int
	refusals, errors int64
}

// Show takes the next point.
func (p *Progress) Show(point Point) {
	p.points++
	p.refusals += point.Refusals
	p.errors += point.Errors
	line := fmt.Sprintf("%.0f/%.0fs %s | %d games, %d moves/s, p99 %.1f ms | %d refusals, %d errors | server %s",
		min(point.At, p.Total).Seconds(), p.Total.Seconds(), point.Phase, point.Running+point.CrowdRunning, point.TableMoves,
		point.Latency.P99, p.refusals, p.errors, point.Level)
	switch {
	case p.Terminal:
		// Wrapping is off while it is written, or a narrow window would scroll.
		_, _ = fmt.Fprint(p.Out, "\r\x1b[K\x1b[?7l", line, "\x1b[?7h")
	case p.points%10 == 1:
		_, _ = fmt.Fprintln(p.Out, line)
	}
}

// Clear takes the line away.
func (p *Progress) Clear() {
	if p.Terminal {
		_, _ = fmt.Fprint(p.Out, "\r\x1b[K")
	}
}
