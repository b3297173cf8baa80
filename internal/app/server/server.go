// Package server puts the parts of `wizard serve` together, and takes them apart in the right order.
package server

import (
	"context"
	"errors"
	"net"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/gateway"
	"github.com/wizard/wizard/internal/app/results"
	"github.com/wizard/wizard/internal/network/cluster"
	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/ops/steady"
	"github.com/wizard/wizard/internal/ops/version"
	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/internal/protect/token"
	"github.com/wizard/wizard/internal/storage/journal"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/supervision"
	"github.com/wizard/wizard/web"
)

// Each step of a stop has a time of its own, so that a slow one cannot take the journal's.
// Together they stay within the 10 s that Docker allows.
const (
	gatewayStopTime = 2500 * time.Millisecond
	actorsStopTime  = 1500 * time.Millisecond
	journalStopTime = 3 * time.Second
	storeStopTime   = time.Second
)

// Seams are where a test can reach into a server. Run leaves them all empty, and no setting fills one.
type Seams struct {
	// Listener replaces LISTEN_ADDR.
	Listener  net.Listener
	WrapStore func(store.Store) store.Store
	Intercept func(kind string, self *actor.PID, message any)
	// WallClock turns a reading of time.Now into wall time, so that a test can make that step.
	WallClock func(now time.Time) time.Time
}

// Server is a running game server.
type Server struct {
	Env *actors.Env

	entrance entrance
	store    store.Store
	journal  *journal.Journal
	results  *results.Routes
	members  store.Membership // nil on SQLite
	node     *cluster.Node    // nil outside a cluster
	stops    []func() error
	failed   chan error
}

// Run serves until ctx ends.
func Run(ctx context.Context, cfg *config.Serve, log zerolog.Logger) error {
	log = logging.Adjustable(log)
	s, err := Start(ctx, cfg, log, Seams{})
	if err != nil {
		return err
	}
	go paceCollector(ctx, s.Env.Board)
	select {
	case <-ctx.Done():
	case err = <-s.failed:
	}
	log.Info().Int64("games", s.Env.Board.ActiveGames.Load()).Int64("connections", s.Env.Board.Connections.Load()).Msg("stopping")
	if err := errors.Join(err, s.Stop()); err != nil {
		return err
	}
	log.Info().Msg("stopped")
	return nil
}

// Start returns once the server takes connections.
func Start(ctx context.Context, cfg *config.Serve, log zerolog.Logger, seams Seams) (*Server, error) {
	s := &Server{failed: make(chan error, 1), Env: &actors.Env{
		Config: cfg, Log: log, Metrics: metrics.New(), Board: &status.Board{}, Version: version.String() + "+" + web.Build()}}
	// An operator who names workers wants the bots there, and a test of faults wants them on the bridge's path.
	s.Env.InstantInGame = len(cfg.AIWorkerAddrs) == 0 && seams.Intercept == nil
	if err := s.start(ctx, seams); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, seams Seams) (err error) {
	if err := s.openEntrance(seams); err != nil {
		return err
	}
	if err := s.serveMetrics(); err != nil {
		return err
	}
	if err := s.openJournal(ctx, seams); err != nil {
		return err
	}
	accept, err := s.startActors(seams)
	if err != nil {
		return err
	}
	s.awaitAdmission()
	if err := s.joinCluster(); err != nil {
		return err
	}
	s.announce()
	s.openGateway(seams, accept)
	s.scheduleBackups()
	return nil
}

// Stop undoes the start, last step first: clients are told to come back, then the actors stop, and
// then the journal stores what is left.
func (s *Server) Stop() error {
	var errs []error
	for _, stop := range slices.Backward(s.stops) {
		errs = append(errs, stop())
	}
	s.stops = nil
	return errors.Join(errs...)
}

func (s *Server) onStop(stop func()) {
	s.stops = append(s.stops, func() error { stop(); return nil })
}

func (s *Server) onStopWithin(limit time.Duration, stop func(context.Context) error) {
	s.stops = append(s.stops, func() error {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		return stop(ctx)
	})
}

// warnIfSlow makes a step's time-out a warning. It is for steps that lose nothing when they are cut short.
func (s *Server) warnIfSlow(stop func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := stop(ctx); err != nil {
			s.Env.Log.Warn().Err(err).Msg("a part of the server was slow to stop")
		}
		return nil
	}
}

// fail ends Run with an error.
func (s *Server) fail(err error) {
	select {
	case s.failed <- err:
	default:
	}
}

func (s *Server) openJournal(ctx context.Context, seams Seams) (err error) {
	env := s.Env
	// A present player's seat is stamped for half as long again as it is kept.
	clock := &store.Clock{Wall: seams.WallClock, LongestLife: 2 * max(env.Config.GameTTL, env.Config.SessionTTL)}
	options := store.Options{Dir: env.Config.DataDir, URL: env.Config.DatabaseURL, Cluster: env.Config.ClusterName, Log: env.Log, Clock: clock,
		ResultTTL: env.Config.ResultTTL, MaxResults: env.Config.MaxResults}
	if s.store, err = store.Open(ctx, options); err != nil {
		return err
	}
	s.onStopWithin(storeStopTime, s.warnIfSlow(s.store.Close))
	s.members, _ = s.store.(store.Membership)
	if seams.WrapStore != nil {
		s.store = seams.WrapStore(s.store)
	}
	env.Tokens = token.NewSigner(s.store.Secret())
	s.journal = journal.New(s.store, journal.Options{Log: env.Log, Board: env.Board, Metrics: env.Metrics, Clock: clock})
	s.onStopWithin(journalStopTime, s.journal.Close)
	return nil
}

func (s *Server) startActors(seams Seams) (accept func(socket.Socket) bool, err error) {
	env := s.Env
	system := supervision.NewSystem(supervision.Options{Log: env.Log, OnPanic: env.Metrics.Restarted, Intercept: seams.Intercept})
	env.System = system
	clock, stopClock := steady.Start()
	env.Steady, env.WallClock = clock, seams.WallClock
	s.onStop(stopClock)
	if env.Config.RemoteAddr != "" {
		endpoint, err := system.StartRemote(env.Config.Remote)
		if err != nil {
			return nil, err
		}
		s.onStop(func() { endpoint.Shutdown(false) })
	}
	s.onStopWithin(actorsStopTime, s.warnIfSlow(system.Stop))

	env.Admission, env.Journal, env.Bridge = system.PID("admission"), system.PID("journal"), system.PID("bridge")
	env.Lobbies, env.Connections = system.PID("lobbies"), system.PID("connections")
	env.Directory = env.Lobbies
	s.prepareCluster()

	// They stop in the reverse order.
	connections, accept := actors.Connections(env)
	system.Spawn(actors.Journal(env, s.journal))
	if len(env.Config.AIWorkerAddrs) == 0 {
		system.Spawn(aiworker.Pool(aiworker.Options{System: system, Settings: env.Config.Pool, Log: env.Log, Metrics: env.Metrics, SharedCPUs: load.Cores()}))
	}
	system.Spawn(actors.Bridge(env))
	system.Spawn(actors.Listing(s.peers()))
	system.Spawn(actors.Operator(env))
	system.Spawn(actors.Lobbies(env))
	system.Spawn(connections)
	system.Spawn(actors.Admission(env))
	system.Spawn(actors.Monitor(env, s.journal.OldestUncommitted))
	return accept, nil
}

// awaitAdmission keeps the first client from hearing that no games are accepted.
func (s *Server) awaitAdmission() {
	for deadline := time.Now().Add(2 * time.Second); !s.Env.Board.AdmissionReady.Load() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func (s *Server) openGateway(seams Seams, accept func(socket.Socket) bool) {
	env := s.Env
	options := gateway.Options{Config: env.Config, Log: env.Log, Metrics: env.Metrics, Board: env.Board,
		Accept: accept, Go: env.System.Go, Results: s.resultRoutes(), Page: s.entrance.page, Tokens: env.Tokens, HoldsSeat: s.holdsSeat}
	s.entrance.secure(&options)
	g := gateway.New(options)
	s.serveAdmin(seams, g)
	s.onStopWithin(gatewayStopTime, s.warnIfSlow(g.Shutdown))
	env.Log.Info().Stringer("address", s.entrance.listener.Addr()).Str("open", s.pageURL()).Msg("listening")
	s.serveEntrance(g)
	s.announceInvite()
}
