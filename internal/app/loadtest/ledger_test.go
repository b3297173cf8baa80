package loadtest

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
)

// desk is a ledger with two nodes.
type desk struct {
	*ledger
	shares []*share
}

func newDesk(t *testing.T) desk {
	options := validOptions()
	plan, err := readPlan(options.plans()[0])
	if err != nil {
		t.Fatal(err)
	}
	d := desk{ledger: newLedger(options, plan, func() string { return "busy" }, nil)}
	for _, name := range []string{"a:1", "b:1"} {
		d.shares = append(d.shares, &share{NodeReport: NodeReport{Address: name, Games: 5}, usage: usage{lag: newHistogram()}})
	}
	return d
}

// send has a node report a tick with so many moves of one latency.
func (d desk) send(node, moves int, latency time.Duration, more func(*tally)) {
	t := newTally()
	for range moves {
		t.record(t.latency, latency, 0)
		t.count(func(c *counts) { c.Moves++ })
	}
	if more != nil {
		more(t)
	}
	tick := &messages.LoadtestTick{Players: 10, Cpu: 0.2}
	tick.Games, tick.Lag, tick.Problems = t.drain()
	d.shares[node].queue = append(d.shares[node].queue, tick)
	d.collect(d.shares)
}

func TestHistogramsAreMergedAndNotAveraged(t *testing.T) {
	d := newDesk(t)
	d.send(0, 980, time.Millisecond, nil)
	if len(d.timeline) != 0 {
		t.Fatal("a point was made without the second node")
	}
	d.send(1, 20, 100*time.Millisecond, nil)
	r := d.report(d.shares, false)
	if r.Moves != 1000 || r.Nodes[1].Moves != 20 || r.Latency.P50 != 1 || int(r.Latency.P99) != 100 || r.Timeline[0].Latency != r.Latency {
		t.Errorf("got %+v", r)
	}
	if r.GeneratorLimited || r.Errors != 0 {
		t.Errorf("a sound run got %+v", r)
	}
}

func TestAStallWeighsAsTheMovesThatItHeldUp(t *testing.T) {
	h := newHistogram()
	for range 1000 {
		h.record(time.Millisecond, 100*time.Millisecond)
	}
	h.record(5*time.Second, 100*time.Millisecond)
	if got := h.latency(); got.P99 < 3500 || got.P50 != 1 {
		t.Errorf("one stall of 5 s in 105 s got %+v", got)
	}
}

func TestALostNodeKeepsItsShare(t *testing.T) {
	d := newDesk(t)
	start := func(t *tally) { t.count(func(c *counts) { c.Running += 5 }) }
	d.send(0, 10, time.Millisecond, start)
	d.send(1, 7, time.Millisecond, start)
	d.shares[1].done, d.shares[1].Lost = true, "after 1 s: it has stopped answering"
	d.send(0, 10, time.Millisecond, nil)
	r := d.report(d.shares, false)
	if r.Errors != 1 || r.ErrorKinds[kindNodeLost] != 1 || r.Moves != 27 || r.Nodes[1].Players != 10 || r.Nodes[1].Games != 5 {
		t.Errorf("got %+v", r)
	}
	if r.Timeline[0].Running != 10 || r.Timeline[1].Running != 5 {
		t.Errorf("the lost games should leave the plot: %+v", r.Timeline)
	}
}

func TestTheGeneratorOwnsUp(t *testing.T) {
	for _, c := range []struct {
		name         string
		lag, latency float64
		cpu          float64
		exhausted    bool
		limited      bool
	}{
		{name: "all is quick", lag: 1, latency: 1.5},
		{name: "the server is slow", lag: 20, latency: 300},
		{name: "the generator is late", lag: 200, latency: 300, limited: true},
		{name: "both are very late", lag: 3000, latency: 30000, limited: true},
		{name: "it has no CPU left", cpu: 0.95, latency: 300, limited: true},
		{name: "it has no files left", exhausted: true, limited: true},
	} {
		if got := limitOf(NodeReport{Games: 1, CPU: c.cpu, Lag: Latency{P99: c.lag}}, c.exhausted, Latency{P99: c.latency}); (got != "") != c.limited {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestAServersWordsStayText(t *testing.T) {
	d := newDesk(t)
	d.send(0, 1, time.Millisecond, func(t *tally) { t.fail("not_allowed", printable("<script>\x1b[2J\xff")) })
	d.send(1, 0, 0, nil)
	r := d.report(d.shares, false)
	var page, text strings.Builder
	if err := errors.Join(r.WriteHTML(&page), r.WriteText(&text)); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(page.String(), "<script") || !strings.Contains(page.String(), "&lt;script") || strings.Contains(text.String(), "\x1b") {
		t.Errorf("got %s\n%s", &text, &page)
	}
}

func TestThePlotIsSoundAtAnyLength(t *testing.T) {
	for _, points := range []int{0, 1, 20_000} {
		r := &Report{}
		for i := range points {
			r.Timeline = append(r.Timeline, Point{At: time.Duration(i+1) * time.Second, Level: "normal", Latency: Latency{P99: float64(i % 2), Max: float64(i % 2)}})
		}
		svg := r.SVG()
		var err error
		for decoder := xml.NewDecoder(strings.NewReader(svg)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) || strings.Contains(svg, "NaN") || len(svg) > 200_000 {
			t.Errorf("%d points: %v, %d bytes", points, err, len(svg))
		}
	}
}
