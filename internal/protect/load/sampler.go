package load

import (
	"io/fs"
	"os"
	"runtime"
	"runtime/metrics"
	"time"
)

// staleAfter is how long a high figure for the live heap counts before a garbage collection is forced.
const staleAfter = 5 * time.Second

// Sampler measures this process, from one call to the next.
type Sampler struct {
	cgroups cgroups
	cpuTime func() time.Duration
	cores   func() int
	last    reading

	highMemory  float64
	collections uint64
	collected   time.Time // when a collection was last seen or asked for
}

type reading struct {
	at    time.Time
	cpu   time.Duration
	quota quota
}

// Cores is how much CPU this process may use: its cgroup's quota, or else its threads.
func Cores() float64 {
	own := cgroups{root: os.DirFS("/")}
	return own.tightest().within(threads())
}

func threads() int { return min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) }

// NewSampler begins measuring at now. highMemory is the share of memory that counts as an overload.
func NewSampler(now time.Time, highMemory float64) *Sampler {
	s := newSampler(now, os.DirFS("/"), cpuTime, threads)
	s.highMemory = highMemory
	return s
}

func newSampler(now time.Time, root fs.FS, cpuTime func() time.Duration, cores func() int) *Sampler {
	s := &Sampler{cgroups: cgroups{root: root}, cpuTime: cpuTime, cores: cores, highMemory: 1, collected: now}
	s.last = s.read(now)
	return s
}

// Sample covers the time since the last one. It leaves Lag to the caller.
func (s *Sampler) Sample(now time.Time) Sample {
	before := s.last
	s.last = s.read(now)
	sample := Sample{Memory: s.memory(now)}
	elapsed := now.Sub(before.at).Seconds()
	if elapsed <= 0 {
		return sample
	}
	q := s.last.quota
	sample.CPU = share((s.last.cpu - before.cpu).Seconds() / elapsed / q.within(s.cores()))
	if q.cores > 0 && q.cgroup == before.quota.cgroup {
		// The kernel's nr_periods leaves out idle periods, so that one short burst would look like a full second.
		sample.Throttled = share(float64(q.throttled-before.quota.throttled) * q.period.Seconds() / elapsed)
	}
	return sample
}

func (s *Sampler) read(now time.Time) reading {
	return reading{at: now, cpu: s.cpuTime(), quota: s.cgroups.tightest()}
}

func (s *Sampler) memory(now time.Time) float64 {
	figures := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"},
		{Name: "/gc/gomemlimit:bytes"}, {Name: "/gc/cycles/total:gc-cycles"},
	}
	metrics.Read(figures)
	live, stacks, limit := figures[0].Value.Uint64(), figures[1].Value.Uint64(), figures[2].Value.Uint64()
	used := share(float64(live+stacks) / float64(max(limit, 1)))

	// The live heap is only measured by a garbage collection. A server that refuses work may not collect
	// for two minutes, and would count as overloaded for all that time.
	if collections := figures[3].Value.Uint64(); collections != s.collections {
		s.collections, s.collected = collections, now
	} else if used >= s.highMemory && now.Sub(s.collected) >= staleAfter {
		s.collected = now
		go runtime.GC()
	}
	return used
}

func share(x float64) float64 { return min(max(x, 0), 1) }
