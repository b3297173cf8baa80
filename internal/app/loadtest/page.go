package loadtest

import (
	"html/template"
	"io"
	"math"
	"slices"
	"time"

	"github.com/wizard/wizard/internal/app/loadtest/plot"
)

var page = template.Must(template.New("report").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Wizard load test: {{.Report.Scenario}}</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 880px; margin: 2rem auto; padding: 0 1rem }
th { text-align: left; vertical-align: top; padding-right: 1.5rem }
table { margin-bottom: 1.5rem }
.figures td { text-align: right; padding-right: 1.5rem; font-variant-numeric: tabular-nums }
.passed { color: #00664a }
.failed { color: #b03a00 }
</style>
<main>
<h1>Wizard load test: {{.Report.Scenario}}, {{if .Report.Verdict.Passed}}<span class="passed">passed</span>{{else}}<span class="failed">failed</span>{{end}}</h1>
<table>
{{range .Report.Summary}}<tr>{{if .Label}}<th scope="row">{{.Label}}</th>{{else}}<td></td>{{end}}<td>{{.Text}}</td></tr>
{{end}}</table>
{{with .Report.Comparison}}<h2>{{.Title}}</h2>
{{range .Caveats}}<p>Note: {{.}}</p>
{{end}}<table class="figures">
<tr><td></td><th scope="col">Before</th><th scope="col">Now</th><th scope="col">Change</th></tr>
{{range .Figures}}<tr><th scope="row">{{.Name}}</th><td>{{printf "%.10g" .Before}}</td><td>{{printf "%.10g" .Now}}</td><td>{{.Change}}</td></tr>
{{end}}</table>
{{end}}{{.Plot}}
</main>
</html>
`))

// WriteHTML writes one page with the summary and the plot, which loads nothing else.
func (r *Report) WriteHTML(w io.Writer) error {
	return page.Execute(w, struct {
		Report *Report
		Plot   template.HTML
	}{r, template.HTML(r.SVG())})
}

// SVG plots the run over time, and then any further charts, which have a value for each point of the timeline.
func (r *Report) SVG(more ...plot.Chart) string {
	games := plot.Chart{Title: "Games running", Series: []plot.Series{r.series("paced", func(p Point) float64 { return float64(p.Running) })}}
	if r.Scenario == Overload {
		games.Series = append(games.Series, r.series("crowd", func(p Point) float64 { return float64(p.CrowdRunning) }))
	}
	charts := []plot.Chart{
		{Title: "Move latency, ms", Series: append(r.percentiles(func(p Point) Latency { return p.Latency }),
			r.series("generator's own lag, p99", func(p Point) float64 { return p.Lag }))},
		{Title: "Moves a second", Series: []plot.Series{
			r.rate("all seats", func(p Point) int64 { return p.TableMoves }),
			r.rate("players", func(p Point) int64 { return p.Moves }),
		}},
		games,
	}
	if r.hasReconnects() {
		charts = append(charts,
			plot.Chart{Title: "Reconnects", Series: []plot.Series{
				r.series("back in the seat", func(p Point) float64 { return float64(p.Returns) }),
				r.series("attempts failed", func(p Point) float64 { return float64(p.ReturnsFailed) }),
				r.series("still away", func(p Point) float64 { return float64(p.Away) }),
			}},
			plot.Chart{Title: "Time away, ms", Series: r.percentiles(func(p Point) Latency { return p.ReturnTime })})
	}
	charts = append(charts,
		plot.Chart{Title: "Refusals and errors, a second", Series: []plot.Series{
			r.rate("refusals", func(p Point) int64 { return p.Refusals }),
			r.rate("errors", func(p Point) int64 { return p.Errors }),
		}},
		plot.Chart{Title: "Server's load level", Steps: Levels, Series: []plot.Series{
			r.series("", func(p Point) float64 { return float64(slices.Index(Levels, p.Level)) }),
		}})
	return plot.SVG(r.series("", func(p Point) float64 { return p.At.Seconds() }).Values, r.phaseMarks(), append(charts, more...)...)
}

func (r *Report) series(name string, value func(Point) float64) plot.Series {
	s := plot.Series{Name: name}
	for _, point := range r.Timeline {
		s.Values = append(s.Values, value(point))
	}
	return s
}

// rate divides by each point's length, since the last point of a phase may be short.
func (r *Report) rate(name string, count func(Point) int64) plot.Series {
	var start time.Duration
	return r.series(name, func(p Point) float64 {
		length := p.At - start
		start = p.At
		return float64(count(p)) / length.Seconds()
	})
}

// percentiles leaves a gap where nothing was measured.
func (r *Report) percentiles(of func(Point) Latency) []plot.Series {
	percentile := func(name string, pick func(Latency) float64) plot.Series {
		return r.series(name, func(p Point) float64 {
			if of(p).Max == 0 {
				return math.NaN()
			}
			return pick(of(p))
		})
	}
	return []plot.Series{
		percentile("p50", func(l Latency) float64 { return l.P50 }),
		percentile("p99", func(l Latency) float64 { return l.P99 }),
	}
}

func (r *Report) phaseMarks() (marks []plot.Mark) {
	for i := 1; i < len(r.Timeline); i++ {
		if phase := r.Timeline[i].Phase; phase != r.Timeline[i-1].Phase && phase != PhaseLeaving {
			marks = append(marks, plot.Mark{X: r.Timeline[i-1].At.Seconds(), Label: phase})
		}
	}
	return marks
}
