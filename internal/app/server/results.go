package server

import (
	"net/http"

	"github.com/wizard/wizard/internal/app/results"
)

// resultRoutes serves all that lies under /api/results/.
func (s *Server) resultRoutes() http.Handler {
	env, mux := s.Env, http.NewServeMux()
	env.Metrics.WatchResults(s.store.Results().Count)
	results.New(mux, results.Options{Read: s.journal.Result, MaxConnectionsPerIP: env.Config.MaxConnectionsPerIP,
		Board: env.Board, Metrics: env.Metrics, Log: env.Log})
	return mux
}
