package turn

import "time"

// stopwatch measures a game's own time, which stands still during a pause and while no player is there.
type stopwatch struct {
	elapsed time.Duration
	since   time.Time // zero while it stands still
}

func (s *stopwatch) running() bool { return !s.since.IsZero() }

func (s *stopwatch) read(now time.Time) time.Duration {
	if !s.running() {
		return s.elapsed
	}
	return s.elapsed + now.Sub(s.since)
}

func (s *stopwatch) run(now time.Time, on bool) {
	if on == s.running() {
		return
	}
	*s = stopwatch{elapsed: s.read(now)}
	if on {
		s.since = now
	}
}

// when is the time at which it will show that reading. It is zero if the stopwatch stands still, or
// has passed the reading.
func (s *stopwatch) when(reading time.Duration, now time.Time) time.Time {
	if !s.running() || reading <= s.read(now) {
		return time.Time{}
	}
	return s.since.Add(reading - s.elapsed)
}
