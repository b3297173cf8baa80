package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/internal/app/loadtest/plot"
)

// result is one trial's figures. CPU is the server's user and system time, and memory its resident set.
type result struct {
	Case string `json:"case"`
	// Games is how many ran at the end of the measured time.
	Games          int64   `json:"games"`
	MovesPerSecond float64 `json:"moves_per_second"`
	// CPUPerMove counts every seat's moves, the bots' too.
	CPUPerMove  float64 `json:"cpu_us_per_move"`
	CorePercent float64 `json:"core_percent"`
	SystemShare float64 `json:"system_share"`
	IdleMiB     float64 `json:"idle_mib"`
	RSSMiB      float64 `json:"rss_mib"`
	PeakMiB     float64 `json:"peak_mib"`
	// FileMiB is the part of RSSMiB that is mapped from files, such as the binary.
	FileMiB float64 `json:"file_mib"`
	// KiBPerGame is what the games added to the idle server.
	KiBPerGame float64 `json:"kib_per_game"`

	ServerDied bool           `json:"server_died"`
	Cgroup     *cgroupFigures `json:"cgroup,omitempty"`
	// ServerRefusals are by the limit that refused.
	ServerRefusals map[string]float64 `json:"server_refusals,omitempty"`
	BotLateness    *lateness          `json:"bot_lateness,omitempty"`
	Coach          *coachFigures      `json:"coach,omitempty"`
	// Drift is the mean of the second fifth of the run, and that of the last.
	Drift map[string][2]float64 `json:"drift,omitempty"`
	// LoadAverage shows whether the machine was quiet.
	LoadAverage string           `json:"load_average"`
	Load        *loadtest.Report `json:"load,omitempty"`

	killed bool
}

func round(x float64) float64 { return math.Round(x*100) / 100 }

// ratio is 0 where there is nothing to divide by, since JSON has no infinity.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return round(a / b)
}

func (r *run) between(first, last sample, moves int64) *result {
	seconds, system := last.at.Sub(first.at).Seconds(), last.system-first.system
	cpu := last.user - first.user + system
	loads, _ := os.ReadFile("/proc/loadavg")
	average, _, _ := strings.Cut(string(loads), " ")
	return &result{
		Case: r.name, MovesPerSecond: ratio(float64(moves), seconds), CPUPerMove: ratio(cpu*1e6, float64(moves)),
		CorePercent: ratio(100*cpu, seconds), SystemShare: ratio(system, cpu),
		IdleMiB: round(r.idle.rss), RSSMiB: round(last.rss), PeakMiB: round(last.peakRSS), FileMiB: round(last.fileRSS),
		ServerDied: !r.server.alive(), LoadAverage: average, killed: r.killed,
	}
}

func (r *run) idleResult(last sample) *result { return r.between(r.idle, last, 0) }

func (r *run) result(report *loadtest.Report) *result {
	// The measured time is between two points after the ramp, and within the life of one process.
	first, last := 0, 0
	for i, point := range report.Timeline {
		if point.Phase == loadtest.PhaseLeaving || r.samples[i].rss == 0 && !r.killed {
			break
		}
		if last = i; point.At <= r.load.Ramp+min(settle, r.load.Duration/4) || r.samples[i].user < r.samples[first].user {
			first = i
		}
	}
	if len(report.Timeline) == 0 {
		return &result{Case: r.name, Load: report}
	}
	var moves int64
	for _, point := range report.Timeline[first+1 : last+1] {
		moves += point.TableMoves
	}
	if report.Crowd != nil {
		moves = 0 // the crowd's cost is not the moves'
	}
	res := r.between(r.samples[first], r.samples[last], moves)
	metrics := r.scrape()
	res.Load, res.Games, res.ServerRefusals, res.BotLateness = report, report.Timeline[last].Running, refusalsIn(metrics), latenessIn(metrics)
	res.KiBPerGame = ratio((r.samples[last].rss-r.idle.rss)*1024, float64(res.Games))
	if r.group != nil {
		res.Cgroup = r.group.figures()
	}
	if r.coach {
		res.Coach = coachFiguresIn(metrics, r.reviews)
	}
	if r.leaks {
		res.Drift = map[string][2]float64{}
		fifth := (last - first + 1) / 5
		for name, value := range leakGauges {
			res.Drift[name] = [2]float64{mean(r.samples[first+fifth:][:fifth], value), mean(r.samples[last+1-fifth:][:fifth], value)}
		}
	}
	return res
}

var leakGauges = map[string]func(sample) float64{
	"rss_mib":    func(s sample) float64 { return s.rss },
	"heap_mib":   func(s sample) float64 { return s.heap },
	"goroutines": func(s sample) float64 { return s.goroutines },
	"open_files": func(s sample) float64 { return s.files },
}

func mean(samples []sample, value func(sample) float64) float64 {
	total := 0.0
	for _, s := range samples {
		total += value(s)
	}
	return ratio(total, float64(len(samples)))
}

func refusalsIn(metrics string) map[string]float64 {
	refusals := map[string]float64{}
	for line := range strings.Lines(metrics) {
		if rest, ok := strings.CutPrefix(line, `wizard_refusals_total{reason="`); ok && !strings.HasSuffix(line, " 0\n") {
			reason, count, _ := strings.Cut(strings.TrimSpace(rest), `"} `)
			refusals[reason], _ = strconv.ParseFloat(count, 64)
		}
	}
	return refusals
}

// charts plot the server beside the load test's own charts.
func (r *run) charts() []plot.Chart {
	series := func(name string, value func(sample) float64) plot.Series {
		s := plot.Series{Name: name}
		for _, sample := range r.samples {
			s.Values = append(s.Values, value(sample))
		}
		return s
	}
	before := r.idle
	cpu := series("", func(s sample) float64 {
		percent := ratio(100*(s.user+s.system-before.user-before.system), max(s.at.Sub(before.at).Seconds(), 0.5))
		before = s
		return max(percent, 0)
	})
	charts := []plot.Chart{
		{Title: "Server's CPU, % of a core", Series: []plot.Series{cpu}},
		{Title: "Server's memory, MiB", Series: []plot.Series{series("resident", leakGauges["rss_mib"])}},
	}
	if r.leaks {
		charts[1].Series = append(charts[1].Series, series("heap in use", leakGauges["heap_mib"]))
		charts = append(charts, plot.Chart{Title: "Server's goroutines and open files",
			Series: []plot.Series{series("goroutines", leakGauges["goroutines"]), series("open files", leakGauges["open_files"])}})
	}
	return charts
}

func (r *result) prose() string {
	load := r.Load
	if load == nil {
		return fmt.Sprintf("%.1f MiB (%.1f of them the binary's pages) and %.2f %% of a core.", r.RSSMiB, r.FileMiB, r.CorePercent)
	}
	var text strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&text, format+" ", args...) }
	switch {
	case load.Crowd != nil && len(load.Phases) == 3:
		say("p99 %.1f ms quiet and %.1f ms disturbed, at %.0f %% of a core.", load.Phases[1].Latency.P99, load.Phases[2].Latency.P99, r.CorePercent)
		say("A seated player came back %d times, in at most %.0f ms; %d attempts failed.", load.Returns, load.ReturnTime.Max, load.ReturnsFailed)
	case r.killed:
		say("After SIGKILL %d of %d players came back, half within %.1f s and the last after %.1f s.",
			load.Returns, load.Load.Games*load.Load.Humans, load.ReturnTime.P50/1000, load.ReturnTime.Max/1000)
	default:
		say("%d games at %.0f moves/s: %.0f µs a move, %.0f %% of a core, %.0f MiB, %.1f KiB a game; %s.",
			r.Games, r.MovesPerSecond, r.CPUPerMove, r.CorePercent, r.RSSMiB, r.KiBPerGame, load.Latency)
	}
	say("%d games started, %d refused, %d errors, %d connections lost.", load.GamesStarted, load.GamesRefused, load.Errors, load.ConnectionsLost)
	if r.Coach != nil {
		say("%s.", r.Coach)
	}
	if r.BotLateness != nil {
		say("%s.", r.BotLateness)
	}
	if len(r.ServerRefusals) > 0 {
		say("Refused by: %s.", strings.Join(slices.Sorted(maps.Keys(r.ServerRefusals)), ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Drift)) {
		say("%s went from %.1f to %.1f.", name, r.Drift[name][0], r.Drift[name][1])
	}
	if r.Cgroup != nil {
		say("%.0f killed for memory.", r.Cgroup.OOMKills)
	}
	if r.ServerDied {
		say("THE SERVER DIED.")
	}
	for _, node := range load.Nodes {
		if node.Limit != "" {
			say("The generator was the limit: %s.", node.Limit)
		}
	}
	return strings.TrimSpace(text.String())
}
