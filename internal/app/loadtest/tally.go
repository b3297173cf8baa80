package loadtest

import (
	"fmt"
	"sync"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wizard/wizard/messages"
)

const (
	maxProblems = 10
	maxKinds    = 64 // of refusals and errors, since the server chooses their names
)

// counts is short for what one tick, or a sum of ticks, counts.
type counts = messages.LoadtestCounts

// histogram holds durations to three digits, from a microsecond to a day.
type histogram struct{ *hdr.Histogram }

func newHistogram() histogram { return histogram{hdr.New(1, longestRun.Microseconds(), 3)} }

// record adds a wait. One longer than every, the usual time between waits, has kept others from
// beginning, and those are added too. Otherwise a long stall would weigh as one slow answer.
func (h histogram) record(wait, every time.Duration) {
	_ = h.RecordCorrectedValue(min(max(wait, 0), longestRun).Microseconds(), every.Microseconds())
}

// drain returns the histogram's encoding, nil if it is empty, and empties it.
func (h histogram) drain() []byte {
	if h.TotalCount() == 0 {
		return nil
	}
	defer h.Reset()
	encoded, _ := h.Encode(hdr.V2CompressedEncodingCookieBase) // fails only on an unknown version
	return encoded
}

// merge adds an encoded histogram to each of sums.
func merge(encoded []byte, sums ...histogram) error {
	if len(encoded) == 0 {
		return nil
	}
	decoded, err := hdr.Decode(encoded)
	if err != nil {
		return fmt.Errorf("unreadable histogram: %w", err)
	}
	for _, sum := range sums {
		sum.Merge(decoded)
	}
	return nil
}

// tally is where one group of players on a node counts. It is safe for concurrent use.
type tally struct {
	mu                    sync.Mutex
	counts                *counts
	latency, returns, lag histogram
	problems              []string
}

func newTally() *tally {
	return &tally{counts: newCounts(), latency: newHistogram(), returns: newHistogram(), lag: newHistogram()}
}

func newCounts() *counts { return &counts{Refusals: map[string]int64{}, Errors: map[string]int64{}} }

func (t *tally) count(change func(*counts)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(t.counts)
}

func (t *tally) record(h histogram, wait, every time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	h.record(wait, every)
}

func (t *tally) refusal(kind string) { t.count(func(c *counts) { bump(c.Refusals, kind, 1) }) }

func (t *tally) fail(kind, problem string) {
	t.count(func(c *counts) {
		bump(c.Errors, kind, 1)
		if len(t.problems) < maxProblems {
			t.problems = append(t.problems, kind+": "+problem)
		}
	})
}

// drain returns what has been counted since the last call.
func (t *tally) drain() (c *counts, lag []byte, problems []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c, t.counts = t.counts, newCounts()
	problems, t.problems = t.problems, nil
	c.Latency, c.Returns = t.latency.drain(), t.returns.drain()
	return c, t.lag.drain(), problems
}

func bump(kinds map[string]int64, kind string, n int64) {
	if _, known := kinds[kind]; !known && len(kinds) >= maxKinds {
		kind = "other"
	}
	kinds[kind] += n
}

// addCounts adds all but the histograms to sum, which comes from newCounts.
func addCounts(sum, more *counts) {
	total := sum.ProtoReflect()
	for field, value := range more.ProtoReflect().Range {
		if field.Kind() == protoreflect.Int64Kind {
			total.Set(field, protoreflect.ValueOfInt64(total.Get(field).Int()+value.Int()))
		}
	}
	sum.LongestStandstillMs = max(sum.LongestStandstillMs, more.GetLongestStandstillMs())
	for kind, n := range more.GetRefusals() {
		bump(sum.Refusals, kind, n)
	}
	for kind, n := range more.GetErrors() {
		bump(sum.Errors, kind, n)
	}
}

func sum(kinds map[string]int64) (total int64) {
	for _, n := range kinds {
		total += n
	}
	return total
}
