package server

import (
	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/internal/ops/logging"
)

// serveMetrics comes before any step that logs, so that a port in use is the only line of a failed start.
func (s *Server) serveMetrics() error {
	env := s.Env
	env.Metrics.Watch(env.Board, *env.Config)
	stop, err := env.Metrics.Serve(env.Config.MetricsAddr, env.Log)
	if err == nil {
		s.onStop(stop)
	}
	return err
}

// serveAdmin needs the store's lock on DATA_DIR, and the actors. A server inside a test, which brings
// its own listener, gets no socket: virtual time would stand still while one waits for connections.
func (s *Server) serveAdmin(seams Seams) error {
	if seams.Listener != nil {
		return nil
	}
	stop, err := admin.Serve(s.Env, s.store.Backup, s.journal.Repair)
	if err == nil {
		s.onStop(stop)
	}
	return err
}

func (s *Server) announce() { logging.Announce(s.Env.Log, s.Env.Config) }
