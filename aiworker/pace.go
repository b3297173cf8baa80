package aiworker

import (
	"math"
	"time"
)

// average is a smoothed decision time. It fades while no sample comes: an agent that is thought slow
// is not asked, and so could never show that it is fast again.
type average struct {
	value time.Duration
	when  time.Time
}

const (
	sampleWeight = 0.25
	halfLife     = 5 * time.Second
)

func (a average) at(now time.Time) time.Duration {
	return time.Duration(float64(a.value) * math.Exp2(-float64(now.Sub(a.when))/float64(halfLife)))
}

func (a average) with(sample time.Duration, now time.Time) average {
	old := a.at(now)
	return average{old + time.Duration(sampleWeight*float64(sample-old)), now}
}

// budget holds thinking to a number of cores. A decision's cost is known only afterwards, so the
// credit can be overdrawn, and nothing more is allowed until that is paid back. It counts time by the
// clock, which on a crowded machine is more than the CPU used: the pool gives way sooner there.
type budget struct {
	cores  float64 // zero for no limit
	credit time.Duration
	when   time.Time
}

// budgetWindow is for how long unused credit adds up: well under a load sample, so that a burst
// of thinking cannot look like overload.
const budgetWindow = 400 * time.Millisecond

func newBudget(cores float64, now time.Time) budget {
	return budget{cores: cores, when: now.Add(-budgetWindow)}
}

func (b *budget) spent(now time.Time) bool {
	b.charge(0, now)
	return b.cores > 0 && b.credit <= 0
}

func (b *budget) charge(cost time.Duration, now time.Time) {
	if b.cores == 0 {
		return
	}
	earned := time.Duration(b.cores * float64(now.Sub(b.when)))
	b.credit, b.when = min(b.credit+earned, time.Duration(b.cores*float64(budgetWindow)))-cost, now
}
