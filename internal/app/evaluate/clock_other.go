//go:build !linux && !darwin

package evaluate

import "time"

var started = time.Now()

// threadTime falls back on the wall clock, where there is no fine clock of a thread's processor time.
func threadTime() time.Duration { return time.Since(started) }
