package agent

// IsInstant reports whether the agent of that name decides in microseconds, so that it is never queued or degraded.
func IsInstant(name string) bool {
	return name == RandomName || name == BeginnerName || name == HeuristicName
}
