// Package supervision is Proto.Actor with guards: the supervision tree and the restart policies.
//
// An actor spawned here gets these guarantees. A panic costs the message that caused it and one log
// line with the stack, and then its Policy applies. An instance that has panicked, or has been told to
// stop, sees nothing more except Restarting, Stopping and Stopped, and a panic in those three is
// logged and ignored. A stopped actor never comes back, and its parent is always told.
package supervision

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/supervision/internal/scheduler"
)

// Spec describes one actor.
type Spec struct {
	// Kind groups actors in logs and metrics, such as "game".
	Kind string
	// Name tells it from its siblings, and defaults to Kind.
	Name   string
	Policy Policy
	// New makes an instance, at the start and for each restart. What it closes over outlives restarts.
	New func() actor.Actor
	// Cleanup, if set, runs once the actor has stopped, whatever became of its instances.
	Cleanup func()
}

// Options configure a System.
type Options struct {
	Log zerolog.Logger
	// OnPanic, if set, is told the kind of each actor that panics.
	OnPanic func(kind string)
	// Intercept, if set, runs inside each actor before each message. Tests inject faults with it.
	Intercept func(kind string, self *actor.PID, message any)
}

// System is an actor system and the supervision tree in it.
type System struct {
	*actor.ActorSystem
	options   Options
	scheduler *scheduler.Scheduler

	mu    sync.Mutex
	nodes map[*node]struct{} // every actor that has started and not stopped
	roots []*actor.PID       // in the order spawned
}

// NewSystem returns a system with no actors.
func NewSystem(options Options) *System {
	return &System{
		ActorSystem: actor.NewActorSystem(actor.WithLoggerFactory(libraryLogger(options.Log))),
		options:     options,
		scheduler:   scheduler.New(),
		nodes:       map[*node]struct{}{},
	}
}

// PID is the address of the top-level actor with that name, spawned or not. A remote endpoint
// changes the system's address, so it must be started first.
func (s *System) PID(name string) *actor.PID {
	return actor.NewPID(s.Address(), name)
}

// Spawn starts a top-level actor under its name. It panics if the name is taken.
func (s *System) Spawn(spec Spec) *actor.PID {
	name := cmp.Or(spec.Name, spec.Kind)
	pid, err := s.Root.SpawnNamed(s.props(spec).Configure(actor.WithGuardian(strategy{})), name)
	if err != nil {
		panic(fmt.Sprintf("spawning %q: %v", name, err))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.roots = append(s.roots, pid)
	return pid
}

// SpawnChild starts a child of the calling actor, which must itself have been spawned by this system.
// No two children ever share a PID, so that a late message cannot reach a successor.
func (s *System) SpawnChild(parent actor.Context, spec Spec) *actor.PID {
	return parent.SpawnPrefix(s.props(spec), cmp.Or(spec.Name, spec.Kind))
}

func (s *System) props(spec Spec) *actor.Props {
	n := &node{system: s, spec: spec}
	return actor.PropsFromProducer(
		func() actor.Actor { return &guard{node: n} },
		actor.WithSupervisor(strategy{}),
		actor.WithDispatcher(n),
		// The default mailbox keeps the memory of its largest burst, and the bounded ones spin.
		actor.WithMailbox(actor.UnboundedLockfree()),
	)
}

// Stop stops the top-level actors, last spawned first, and with them the whole tree. It gives up
// waiting when ctx ends. ActorSystem.Shutdown alone would stop no actor.
func (s *System) Stop(ctx context.Context) error {
	s.mu.Lock()
	roots := s.roots
	s.roots = nil
	s.mu.Unlock()

	var err error
	for _, pid := range slices.Backward(roots) {
		select {
		case <-s.stopped(pid):
		case <-ctx.Done():
			err = cmp.Or(err, fmt.Errorf("stopping %s: %w", pid.Id, ctx.Err()))
		}
	}
	return err
}

// stopped stops an actor and returns a channel that closes when it has gone. A future would do the
// same, but races with its own timeout.
func (s *System) stopped(pid *actor.PID) <-chan struct{} {
	done := make(chan struct{})
	s.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
		switch ctx.Message().(type) {
		case *actor.Started:
			ctx.Watch(pid)
			ctx.Stop(pid)
		case *actor.Terminated:
			ctx.Stop(ctx.Self())
		case *actor.Stopped:
			close(done)
		}
	}))
	return done
}

// Entry is one living actor.
type Entry struct {
	// Path is its parents' names and its own, with slashes between.
	Path   string `json:"path"`
	Kind   string `json:"kind"`
	Panics int    `json:"restarts"`
	// Hurried says that the actor has high priority. See Hurry.
	Hurried bool `json:"-"`
}

// Tree lists the living actors, each parent before its children. It asks no actor.
func (s *System) Tree() []Entry {
	s.mu.Lock()
	entries := make([]Entry, 0, len(s.nodes))
	for n := range s.nodes {
		entries = append(entries, Entry{Path: n.path, Kind: n.spec.Kind, Panics: int(n.panics.Load()), Hurried: n.highPriority.Load()})
	}
	s.mu.Unlock()

	slices.SortFunc(entries, func(a, b Entry) int { return comparePaths(a.Path, b.Path) })
	return entries
}

// comparePaths orders as strings do, except that the slash comes first: "a/b" before "a$1".
func comparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}
