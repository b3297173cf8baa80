package loadtest

import (
	"html/template"
	"io"
	"math"
	"slices"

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
</style>
<main>
<h1>Wizard load test: {{.Report.Scenario}}, {{.Report.Errors}} errors</h1>
<table>
{{range .Report.Summary}}<tr>{{if .Label}}<th scope="row">{{.Label}}</th>{{else}}<td></td>{{end}}<td>{{.Text}}</td></tr>
{{end}}</table>
{{.Plot}}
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

// SVG plots latency, games, refusals and the server's load level over time, and then any further
// charts, which have a value for each point of the timeline.
func (r *Report) SVG(more ...plot.Chart) string {
	series := func(name string, value func(Point) float64) plot.Series {
		s := plot.Series{Name: name}
		for _, point := range r.Timeline {
			s.Values = append(s.Values, value(point))
		}
		return s
	}
	ifMoved := func(p Point, v float64) float64 {
		if p.Latency.Max == 0 {
			return math.NaN()
		}
		return v
	}
	games := plot.Chart{Title: "Games running", Series: []plot.Series{series("paced", func(p Point) float64 { return float64(p.Running) })}}
	if r.Scenario == Overload {
		games.Series = append(games.Series, series("crowd", func(p Point) float64 { return float64(p.CrowdRunning) }))
	}
	if r.Returns > 0 {
		games.Series = append(games.Series, series("players away", func(p Point) float64 { return float64(p.Away) }))
	}
	var marks []plot.Mark
	for i := 1; i < len(r.Timeline); i++ {
		if phase := r.Timeline[i].Phase; phase != r.Timeline[i-1].Phase && phase != PhaseLeaving {
			marks = append(marks, plot.Mark{X: r.Timeline[i-1].At.Seconds(), Label: phase})
		}
	}
	return plot.SVG(series("", func(p Point) float64 { return p.At.Seconds() }).Values, marks, append([]plot.Chart{
		{Title: "Move latency, ms", Series: []plot.Series{
			series("p50", func(p Point) float64 { return ifMoved(p, p.Latency.P50) }),
			series("p99", func(p Point) float64 { return ifMoved(p, p.Latency.P99) }),
			series("generator's own lag, p99", func(p Point) float64 { return p.Lag }),
		}},
		games,
		{Title: "Refusals and errors, a second", Series: []plot.Series{
			series("refusals", func(p Point) float64 { return float64(p.Refusals) }),
			series("errors", func(p Point) float64 { return float64(p.Errors) }),
		}},
		{Title: "Server's load level", Steps: Levels, Series: []plot.Series{
			series("", func(p Point) float64 { return float64(slices.Index(Levels, p.Level)) }),
		}},
	}, more...)...)
}
