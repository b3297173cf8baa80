package status

import "github.com/wizard/wizard/messages"

// Snapshot is the Board at one moment, as /health and `wizard admin status` show it.
type Snapshot struct {
	Load           string  `json:"load"`
	Lag            float64 `json:"loop_lag"`
	CPU            float64 `json:"cpu"`
	Throttled      float64 `json:"throttled"`
	Memory         float64 `json:"memory"`
	AcceptingGames bool    `json:"accepting_games"`
	Draining       bool    `json:"draining"`
	Admission      string  `json:"admission"`
	Storage        string  `json:"storage"`
	Lobbies        int64   `json:"lobbies"`
	ActiveGames    int64   `json:"active_games"`
	Sessions       int64   `json:"sessions"`
	Connections    int64   `json:"connections"`
	AIAvailable    bool    `json:"ai_available"`
	AI             struct {
		Connections int64  `json:"connections"`
		Pending     int64  `json:"pending"`
		Paused      bool   `json:"paused"`
		Breaker     string `json:"breaker"`
	} `json:"ai"`
	Cluster *Cluster `json:"cluster,omitempty"`
}

// Snapshot reads every figure once.
func (b *Board) Snapshot() Snapshot {
	s := Snapshot{
		Load: "normal", Storage: "ok",
		Lag: b.Lag.Load(), CPU: b.CPU.Load(), Throttled: b.Throttled.Load(), Memory: b.Memory.Load(),
		AcceptingGames: b.Accepting(), Draining: b.Draining.Load(), Admission: b.Admission.Load(),
		Lobbies: b.Lobbies.Load(), ActiveGames: b.ActiveGames.Load(),
		Sessions: b.Sessions.Load(), Connections: b.Connections.Load(),
		AIAvailable: b.AIAvailable.Load(), Cluster: b.Cluster.Load(),
	}
	s.AI.Connections, s.AI.Pending = b.AIConnections.Load(), b.AIPending.Load()
	s.AI.Paused, s.AI.Breaker = b.AIPaused.Load(), b.AIBreaker.Load()
	switch b.Level() {
	case messages.Load_LOAD_BUSY:
		s.Load = "busy"
	case messages.Load_LOAD_OVERLOADED:
		s.Load = "overloaded"
	}
	if !b.StorageOK() {
		s.Storage = "degraded"
	}
	return s
}
