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
//
// Some file systems and sandboxes allow no Unix socket. Games need none, so that is only a warning.
func (s *Server) serveAdmin(seams Seams) {
	if seams.Listener != nil {
		return
	}
	stop, err := admin.Serve(s.Env, s.store.Backup, s.journal.Repair, s.journal.DeleteResult)
	if err != nil {
		s.Env.Log.Warn().Err(err).Msg("wizard admin cannot reach this server, not even for a backup: move DATA_DIR to where a Unix socket can be made")
		return
	}
	s.onStop(stop)
}

func (s *Server) announce() {
	logging.Announce(s.Env.Log, s.Env.Config)
	s.warnOfFileLimit()
}

// spareFiles is for the connections that load the page, the database and the links to other nodes.
const spareFiles = 1024

// warnOfFileLimit counts on twice MAX_CONNECTIONS websockets, which seated players may reach.
func (s *Server) warnOfFileLimit() {
	needed := 2*uint64(s.Env.Config.MaxConnections) + spareFiles
	if limit, known := openFileLimit(); known && limit < needed {
		s.Env.Log.Warn().Uint64("limit", limit).Uint64("needed", needed).Msg("the limit on open files is too low for MAX_CONNECTIONS, " +
			"so players may be locked out: raise it with ulimit -n, LimitNOFILE in systemd or ulimits in Compose")
	}
}
