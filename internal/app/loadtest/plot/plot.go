// Package plot draws line charts as SVG that needs no script, font or style sheet.
package plot

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Chart is one panel of lines over a shared x axis.
type Chart struct {
	Title  string
	Series []Series
	// Steps, if set, name the values 0, 1, 2 … on the y axis.
	Steps []string
}

// Series has one value for each x. NaN is a gap.
type Series struct {
	Name   string
	Values []float64
}

// Mark is a labelled vertical line through every chart.
type Mark struct {
	X     float64
	Label string
}

const (
	width, height            = 880, 200
	left, right, top, bottom = 84, 20, 34, 30
	maxPoints                = 800
)

// Okabe and Ito's colours, which stay apart for colour-blind readers.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7"}

// SVG stacks the charts in one image. xs are seconds, in rising order.
func SVG(xs []float64, marks []Mark, charts ...Chart) string {
	var b strings.Builder
	var titles []string
	for _, chart := range charts {
		titles = append(titles, chart.Title)
	}
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" role="img" aria-label="%s" font-family="sans-serif" font-size="12" fill="#333">`+"\n",
		width, height*len(charts), html.EscapeString("Over time: "+strings.Join(titles, "; ")))
	b.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	for i, chart := range charts {
		fmt.Fprintf(&b, `<g transform="translate(0 %d)">`+"\n", i*height)
		newPanel(&b, xs, chart).draw(marks)
		b.WriteString("</g>\n")
	}
	return b.String() + "</svg>\n"
}

type panel struct {
	Chart
	out               *strings.Builder
	xs                []float64
	xMax, yMax, yStep float64
}

func newPanel(out *strings.Builder, xs []float64, chart Chart) *panel {
	p := &panel{Chart: chart, out: out, xs: xs, xMax: slices.Max(append([]float64{1}, xs...)), yMax: 1}
	for _, series := range chart.Series {
		for _, v := range series.Values {
			if v > p.yMax {
				p.yMax = v
			}
		}
	}
	p.yStep = max(1, roundStep(p.yMax/4))
	p.yMax = math.Ceil(p.yMax/p.yStep) * p.yStep
	if len(chart.Steps) > 1 {
		p.yStep, p.yMax = 1, float64(len(chart.Steps)-1)
	}
	return p
}

// roundStep is the least of 1, 2, 5, 10, 20 … that is no smaller than step.
func roundStep(step float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*unit >= step {
			return factor * unit
		}
	}
	return 10 * unit
}

func (p *panel) x(v float64) float64 { return left + v/p.xMax*(width-left-right) }
func (p *panel) y(v float64) float64 { return height - bottom - v/p.yMax*(height-top-bottom) }

func (p *panel) text(x, y float64, attributes, text string) {
	fmt.Fprintf(p.out, `<text x="%.0f" y="%.0f" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(text))
}

func (p *panel) draw(marks []Mark) {
	p.text(left, 20, `font-size="14" font-weight="bold"`, p.Title)
	for v := 0.0; v <= p.yMax; v += p.yStep {
		label := strconv.FormatFloat(v, 'f', -1, 64)
		if len(p.Steps) > 1 {
			label = p.Steps[int(v)]
		}
		fmt.Fprintf(p.out, `<path d="M%d %.1fH%d" stroke="#ddd"/>`, left, p.y(v), width-right)
		p.text(left-8, p.y(v)+4, `text-anchor="end"`, label)
	}
	for v, step := 0.0, max(1, roundStep(p.xMax/10)); v <= p.xMax; v += step {
		p.text(p.x(v), height-bottom+16, `text-anchor="middle"`, fmt.Sprintf("%.0f s", v))
	}
	for _, mark := range marks {
		fmt.Fprintf(p.out, `<path d="M%.1f %dV%d" stroke="#888" stroke-dasharray="3 3"/>`, p.x(mark.X), top, height-bottom)
		p.text(p.x(mark.X)+4, top+12, `fill="#666" font-size="11"`, mark.Label)
	}
	legend := float64(width - right)
	for i, series := range slices.Backward(p.Series) {
		colour := colours[i%len(colours)]
		fmt.Fprintf(p.out, `<path d="%s" fill="none" stroke="%s" stroke-width="1.6" stroke-linejoin="round" stroke-linecap="round"/>`+"\n", p.line(series.Values), colour)
		for _, i := range loneValues(series.Values) {
			fmt.Fprintf(p.out, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`, p.x(p.xs[i]), p.y(series.Values[i]), colour)
		}
		if series.Name != "" {
			p.text(legend, 20, `text-anchor="end" fill="`+colour+`"`, "— "+series.Name)
			legend -= float64(7*len(series.Name) + 32)
		}
	}
}

// loneValues finds the values between two gaps, which no line shows. A long run would have too many.
func loneValues(values []float64) (lone []int) {
	isGap := func(i int) bool { return i < 0 || i >= len(values) || math.IsNaN(values[i]) }
	for i := range values {
		if len(values) <= maxPoints && !isGap(i) && isGap(i-1) && isGap(i+1) {
			lone = append(lone, i)
		}
	}
	return lone
}

// line draws the highest of each group of values in a long run, so that no spike is lost.
func (p *panel) line(values []float64) string {
	var path strings.Builder
	group, inLine := (len(values)+maxPoints-1)/maxPoints, false
	for i := 0; i < len(values); i += group {
		highest := math.NaN()
		for _, v := range values[i:min(i+group, len(values))] {
			if math.IsNaN(highest) || v > highest {
				highest = v
			}
		}
		switch {
		case math.IsNaN(highest):
		case inLine:
			fmt.Fprintf(&path, "L%.1f %.1f", p.x(p.xs[i]), p.y(highest))
		default:
			fmt.Fprintf(&path, "M%.1f %.1fh0", p.x(p.xs[i]), p.y(highest)) // h0 shows a lone value as a dot
		}
		inLine = !math.IsNaN(highest)
	}
	return path.String()
}
