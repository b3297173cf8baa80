package gateway

import (
	"encoding/json"
	"math"
	"net/http"

	"github.com/wizard/wizard/messages"
)

type health struct {
	Status         string   `json:"status"`
	Load           string   `json:"load"`
	LoopLag        float64  `json:"loop_lag"`
	CPU            float64  `json:"cpu"`
	Throttled      float64  `json:"throttled"`
	Memory         float64  `json:"memory"`
	AcceptingGames bool     `json:"accepting_games"`
	Draining       bool     `json:"draining"`
	Admission      string   `json:"admission"`
	Storage        string   `json:"storage"`
	Lobbies        int64    `json:"lobbies"`
	ActiveGames    int64    `json:"active_games"`
	Sessions       int64    `json:"sessions"`
	Connections    int64    `json:"connections"`
	AIAvailable    bool     `json:"ai_available"`
	AI             aiHealth `json:"ai"`
}

type aiHealth struct {
	Connections int64  `json:"connections"`
	Pending     int64  `json:"pending"`
	Paused      bool   `json:"paused"`
	Breaker     string `json:"breaker"`
}

// serveHealth asks no actor and takes no lock, so it answers whatever is stuck.
func (g *Gateway) serveHealth(w http.ResponseWriter, r *http.Request) {
	if !allowCheck(w, r) {
		return
	}
	b := g.options.Board
	h := health{
		Status: "ok", Load: "normal", Storage: "ok",
		LoopLag: figure(b.Lag.Load()), CPU: figure(b.CPU.Load()),
		Throttled: figure(b.Throttled.Load()), Memory: figure(b.Memory.Load()),
		AcceptingGames: b.AcceptingGames.Load(), Draining: b.Draining.Load(), Admission: b.Admission.Load(),
		Lobbies: b.Lobbies.Load(), ActiveGames: b.ActiveGames.Load(),
		Sessions: b.Sessions.Load(), Connections: b.Connections.Load(),
		AIAvailable: b.AIAvailable.Load(),
		AI: aiHealth{
			Connections: b.AIConnections.Load(), Pending: b.AIPending.Load(),
			Paused: b.AIPaused.Load(), Breaker: b.AIBreaker.Load(),
		},
	}
	switch messages.Load(b.Load.Load()) {
	case messages.Load_LOAD_BUSY:
		h.Load = "busy"
	case messages.Load_LOAD_OVERLOADED:
		h.Load = "overloaded"
	}
	if b.StorageDegraded.Load() {
		h.Storage = "degraded"
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(h) // fails only if the asker has gone
}

// serveReady tells a load balancer whether to send newcomers here. Load plays no part in it: when
// all nodes are loaded, seated players must still reach one.
func (g *Gateway) serveReady(w http.ResponseWriter, r *http.Request) {
	switch {
	case !allowCheck(w, r):
	case g.door.isShut():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case g.options.Board.Draining.Load():
		http.Error(w, "draining", http.StatusServiceUnavailable)
	case g.options.Board.StorageDegraded.Load():
		http.Error(w, "storage degraded", http.StatusServiceUnavailable)
	default:
		_, _ = w.Write([]byte("ready\n"))
	}
}

func allowCheck(w http.ResponseWriter, r *http.Request) bool {
	w.Header().Set("Cache-Control", "no-store")
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		return true
	}
	w.Header().Set("Allow", "GET, HEAD")
	http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
	return false
}

// figure rounds a measurement, and turns one that JSON cannot hold into 0.
func figure(v float64) float64 {
	if v = math.Round(v*1e6) / 1e6; math.IsNaN(v) || math.IsInf(v, 0) {
		return 0
	}
	return v
}
