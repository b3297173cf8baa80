package server

import (
	"net/http"

	"github.com/wizard/wizard/internal/app/results"
	"github.com/wizard/wizard/internal/app/reviews"
)

// resultRoutes serves all that lies under /api/results/.
func (s *Server) resultRoutes() http.Handler {
	env, mux := s.Env, http.NewServeMux()
	env.Metrics.WatchResults(s.store.Results().Count)
	s.results = results.New(mux, results.Options{Read: s.journal.Result, MaxConnectionsPerIP: env.Config.MaxConnectionsPerIP,
		Board: env.Board, Metrics: env.Metrics, Log: env.Log})
	mux.Handle("GET /api/results/{id}/review", s.startReviews(s.results))
	return mux
}

func (s *Server) startReviews(routes *results.Routes) http.Handler {
	env := s.Env
	options := reviews.Options{Find: routes.Find, Store: s.store.Results(), Root: env.System.Root, Bridge: env.Bridge,
		Board: env.Board, Metrics: env.Metrics, Log: env.Log}
	if s.node != nil {
		options.Node = env.System.ID
	}
	service, stop := reviews.Start(options)
	s.onStop(stop)
	return service
}
