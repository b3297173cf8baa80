//go:build !linux && !darwin

package cputime

import "time"

var started = time.Now()

// Thread falls back on the wall clock, where there is no fine clock of a thread's processor time.
func Thread() time.Duration { return time.Since(started) }
