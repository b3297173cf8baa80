// Package actortest runs one real actor among probes, in virtual time.
//
// Run gives a test a Kit. Its methods Game, Lobby, Connection and Spawn start the actor under test, with
// probes as its neighbours. The test sends protobuf messages, moves the clock with Advance, and reads what came
// out with Expect. Every call returns only when all actors are idle, so no test sleeps or polls.
package actortest

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/protect/token"
	"github.com/wizard/wizard/supervision"
)

// Settings are the server's settings by name, such as "TRICK_PAUSE": "2s". Others have their defaults.
type Settings map[string]string

// Kit is one test's actor system.
type Kit struct {
	// The shared actors, as the actor under test knows them.
	Admission, Journal, Bridge, Lobbies, Connections *Probe
	// Env is for spawning a Spec that has no method here.
	Env *actors.Env

	t   *testing.T
	log logBuffer

	mu      sync.Mutex
	crashes []string // the kinds of actor that panic on their next message
	planned int      // panics that the test asked for
	panics  int
}

// Run runs test in virtual time, and stops every actor afterwards. A panic in an actor fails the
// test, unless Crash asked for it.
func Run(t *testing.T, settings Settings, test func(t *testing.T, k *Kit)) {
	t.Helper()
	cfg, err := config.ParseServe(settings)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		k := newKit(t, &cfg)
		defer k.stop()
		test(t, k)
	})
}

func newKit(t *testing.T, cfg *config.Serve) *Kit {
	k := &Kit{t: t}
	log := zerolog.New(&k.log).With().Timestamp().Logger()
	system := supervision.NewSystem(supervision.Options{Log: log, Intercept: k.intercept, OnPanic: k.countPanic})
	k.Env = &actors.Env{System: system, Config: cfg, Log: log, Board: &status.Board{}, Tokens: token.NewSigner([]byte("a test's key"))}
	k.Admission, k.Journal, k.Bridge = k.Probe("admission"), k.Probe("journal"), k.Probe("bridge")
	k.Lobbies, k.Connections = k.Probe("lobbies"), k.Probe("connections")
	k.Env.Admission, k.Env.Journal, k.Env.Bridge = k.Admission.PID, k.Journal.PID, k.Bridge.PID
	k.Env.Lobbies, k.Env.Directory, k.Env.Connections = k.Lobbies.PID, k.Lobbies.PID, k.Connections.PID
	return k
}

func (k *Kit) stop() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := k.Env.System.Stop(ctx); err != nil {
		k.t.Error(err)
	}
	// Dead letters and summarised log lines leave timers that must run out inside the bubble.
	k.Advance(time.Minute)
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.panics > k.planned {
		k.t.Errorf("%d panics that the test did not ask for", k.panics-k.planned)
	}
	if k.t.Failed() {
		k.t.Logf("the actors' log:\n%s", k.Log())
	}
}

// Spawn starts any actor, under its real supervision.
func (k *Kit) Spawn(spec supervision.Spec) *actor.PID {
	spec.Name = spec.Kind + k.Env.System.ProcessRegistry.NextId()
	pid := k.Env.System.Spawn(spec)
	synctest.Wait()
	return pid
}

// Advance moves virtual time, and lets the actors do all that falls due.
func (k *Kit) Advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Crash makes the next actor of that kind, such as "game", panic on the next message it gets.
func (k *Kit) Crash(kind string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.crashes = append(k.crashes, kind)
	k.planned++
}

// Running reports whether the actor has not stopped.
func (k *Kit) Running(pid *actor.PID) bool {
	synctest.Wait()
	_, found := k.Env.System.ProcessRegistry.GetLocal(pid.Id)
	return found
}

// Log returns all that was logged so far, as JSON lines.
func (k *Kit) Log() string { return k.log.String() }

func (k *Kit) intercept(kind string, _ *actor.PID, message any) {
	if _, restarting := message.(*actor.Restarting); restarting {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if i := slices.Index(k.crashes, kind); i >= 0 {
		k.crashes = slices.Delete(k.crashes, i, i+1)
		panic("a crash that the test asked for")
	}
}

func (k *Kit) countPanic(string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.panics++
}

type logBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, p...)
	return len(p), nil
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.text)
}
