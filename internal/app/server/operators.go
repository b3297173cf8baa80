package server

import (
	"context"
	"fmt"
	"time"

	"github.com/wizard/wizard/gateway"
	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/storage/backup"
	"github.com/wizard/wizard/internal/storage/store"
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
func (s *Server) serveAdmin(seams Seams, g *gateway.Gateway) {
	if seams.Listener != nil {
		return
	}
	stop, err := admin.Serve(s.Env, admin.Parts{
		Backup: s.store.Backup, Repair: s.journal.Repair, DeleteResult: s.journal.DeleteResult, Bans: s.enforceBans(g),
		Apply: func(settings *config.Serve) { s.apply(settings, g) }, Warnings: allWarnings})
	if err != nil {
		s.Env.Log.Warn().Err(err).Msg("wizard admin cannot reach this server, not even for a backup: move DATA_DIR to where a Unix socket can be made")
		return
	}
	s.onStop(stop)
}

// enforceBans returns once the stored bans hold. Only in a cluster can another process change them. A
// single server reads them again in case this first try has failed.
func (s *Server) enforceBans(g *gateway.Gateway) *admin.BanKeeper {
	keeper := &admin.BanKeeper{Store: s.store.Bans(), Enforce: g.SetBans, Log: s.Env.Log}
	if _, _, err := keeper.Reload(context.Background()); err != nil {
		s.Env.Log.Error().Err(err).Msg("no ban holds until the database can be read")
	}
	every := time.Minute
	if s.node != nil {
		every = time.Second
	}
	s.goUntilStop(func(ctx context.Context) { keeper.Follow(ctx, every) })
	return keeper
}

// apply takes what `wizard admin set` has changed.
func (s *Server) apply(settings *config.Serve, g *gateway.Gateway) {
	logging.SetLevel(settings.LogLevel)
	g.SetLimits(settings.Limits)
	s.results.SetLimit(settings.MaxConnectionsPerIP)
	s.Env.Metrics.SetLimits(settings)
	if s.node != nil {
		s.node.SetCapacity(settings.MaxLobbies, settings.MaxActiveGames)
	}
}

func (s *Server) scheduleBackups() {
	env := s.Env
	if database, ok := s.store.(store.SlowCopier); ok && env.Config.BackupDir != "" {
		schedule := &backup.Schedule{Backups: env.Config.Backups, Database: database, Board: env.Board, Log: env.Log}
		s.goUntilStop(schedule.Run)
	}
}

// backgroundStopTime is short, since work that is cut off loses nothing.
const backgroundStopTime = 250 * time.Millisecond

// goUntilStop runs work in the background, and ends its context when the server stops.
func (s *Server) goUntilStop(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	s.onStop(func() {
		cancel()
		select {
		case <-done:
		case <-time.After(backgroundStopTime):
		}
	})
}

func (s *Server) announce() {
	logging.Announce(s.Env.Log, s.Env.Config)
	if limit, needed, tooFew := openFiles(s.Env.Config); tooFew {
		s.Env.Log.Warn().Uint64("limit", limit).Uint64("needed", needed).Msg(tooFewFiles)
	}
}

func allWarnings(settings *config.Serve) []string {
	if limit, needed, tooFew := openFiles(settings); tooFew {
		return append(settings.Warnings(), fmt.Sprintf("%s, from %d to %d", tooFewFiles, limit, needed))
	}
	return settings.Warnings()
}

const (
	// spareFiles is for the connections that load the page, the database and the links to other nodes.
	spareFiles  = 1024
	tooFewFiles = "the limit on open files is too low for MAX_CONNECTIONS, so players may be locked out: " +
		"raise it with ulimit -n, LimitNOFILE in systemd or ulimits in Compose"
)

// openFiles counts on twice MAX_CONNECTIONS websockets, which seated players may reach.
func openFiles(settings *config.Serve) (limit, needed uint64, tooFew bool) {
	limit, known := openFileLimit()
	needed = 2*uint64(settings.MaxConnections) + spareFiles
	return limit, needed, known && limit < needed
}
