// Package deadline compares times of which the zero time means "never".
package deadline

import "time"

// Earliest returns the first of the deadlines that are set.
func Earliest(deadlines ...time.Time) time.Time {
	var first time.Time
	for _, t := range deadlines {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// Due reports whether a deadline is set and has been reached.
func Due(deadline, now time.Time) bool { return !deadline.IsZero() && !now.Before(deadline) }

// After is the deadline that lies d after start. It is not set unless start is.
func After(start time.Time, d time.Duration) time.Time {
	if start.IsZero() {
		return time.Time{}
	}
	return start.Add(d)
}
