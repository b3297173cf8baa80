package gateway

import (
	"encoding/json"
	"math"
	"net/http"

	"github.com/wizard/wizard/internal/ops/status"
)

type health struct {
	Status string `json:"status"`
	status.Snapshot
}

// serveHealth asks no actor and takes no lock, so it answers whatever is stuck.
func (g *Gateway) serveHealth(w http.ResponseWriter, r *http.Request) {
	if !allowCheck(w, r) {
		return
	}
	h := health{Status: "ok", Snapshot: g.options.Board.Snapshot()}
	h.Lag, h.CPU, h.Throttled, h.Memory = figure(h.Lag), figure(h.CPU), figure(h.Throttled), figure(h.Memory)
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(h) // fails only if the asker has gone
}

// serveReady tells a load balancer whether to send newcomers here. Load plays no part in it: when
// all nodes are loaded, seated players must still reach one. Nor does one table that waits for the
// database: it loses nothing, and one such table on each node would close the whole site.
func (g *Gateway) serveReady(w http.ResponseWriter, r *http.Request) {
	switch {
	case !allowCheck(w, r):
	case g.limiter.isShut():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case g.options.Board.Draining.Load():
		http.Error(w, "draining", http.StatusServiceUnavailable)
	case g.options.Board.StorageDegraded.Load() || g.options.Board.StorageUnsafe.Load():
		http.Error(w, "storage degraded", http.StatusServiceUnavailable)
	case g.options.Board.Cluster.Load().Isolated():
		http.Error(w, "cannot reach the other nodes: `wizard admin status` says why", http.StatusServiceUnavailable)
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
