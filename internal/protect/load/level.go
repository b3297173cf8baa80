// Package load measures how loaded this process is, and turns the measurements into a level.
//
// A Sampler reads CPU, throttling and memory, with a cgroup of either version or without one.
// Hysteresis turns samples into a level. Neither reads a clock, and neither is safe for concurrent use.
package load

import (
	"time"

	"github.com/wizard/wizard/internal/ops/config"
)

// Level is how loaded the server is.
type Level int

// The levels, in rising order. Only Overloaded refuses anything.
const (
	Normal Level = iota
	Busy
	Overloaded
)

func (l Level) String() string { return [...]string{"normal", "busy", "overloaded"}[l] }

// Sample is one measurement. All but Lag are shares of 1.
type Sample struct {
	Lag                    time.Duration
	CPU, Throttled, Memory float64
}

// Hysteresis raises the level quickly and lowers it slowly, so that it does not flap.
type Hysteresis struct {
	settings config.Load
	level    Level

	// How many samples in a row have reached an overload threshold, stayed under the overload thresholds,
	// and stayed under all thresholds.
	hot, cooler, calm int
}

// NewHysteresis begins at the given level, and has seen no samples.
func NewHysteresis(settings config.Load, level Level) Hysteresis {
	return Hysteresis{settings: settings, level: level}
}

// Observe takes the next sample and returns the level, which LOAD_FORCE_LEVEL overrides.
func (h *Hysteresis) Observe(s Sample) Level {
	switch h.grade(s) {
	case Overloaded:
		h.hot, h.cooler, h.calm = h.hot+1, 0, 0
	case Busy:
		h.hot, h.cooler, h.calm = 0, h.cooler+1, 0
	case Normal:
		h.hot, h.cooler, h.calm = 0, h.cooler+1, h.calm+1
	}
	switch {
	case h.hot >= h.settings.LoadOverloadSamples, s.Lag >= h.settings.LoadLagSevere:
		h.level = Overloaded
	case h.calm >= h.settings.LoadRecoverSamples:
		h.level = Normal
	case h.level == Overloaded && h.cooler >= h.settings.LoadRecoverSamples, h.level == Normal && h.calm == 0:
		h.level = Busy
	}
	return h.Level()
}

// Level is the level after the latest sample.
func (h *Hysteresis) Level() Level {
	for level := range Overloaded + 1 {
		if level.String() == h.settings.LoadForceLevel {
			return level
		}
	}
	return h.level
}

// grade is the highest level whose threshold a sample reaches.
func (h *Hysteresis) grade(s Sample) Level {
	t := &h.settings
	switch {
	case s.Lag >= min(t.LoadLagOverload, t.LoadLagSevere), s.CPU >= t.LoadCPUOverload,
		s.Throttled >= t.LoadThrottleOverload, s.Memory >= t.LoadMemoryOverload:
		return Overloaded
	case s.Lag >= t.LoadLagBusy, s.CPU >= t.LoadCPUBusy:
		return Busy
	default:
		return Normal
	}
}
