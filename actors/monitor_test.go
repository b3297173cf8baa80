package actors_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

// monitorBench is the monitor under test, with a process whose figures the test sets.
type monitorBench struct {
	*actortest.Kit
	t           *testing.T
	pid         *actor.PID
	uncommitted atomic.Int64

	mu     sync.Mutex
	sample load.Sample
}

func withMonitor(t *testing.T, settings actortest.Settings, test func(t *testing.T, b *monitorBench)) {
	t.Helper()
	actortest.Run(t, settings, func(t *testing.T, k *actortest.Kit) {
		b := &monitorBench{Kit: k, t: t}
		b.pid = k.Spawn(actors.MonitorReading(k.Env, func() time.Duration { return time.Duration(b.uncommitted.Load()) }, func() load.Sample {
			b.mu.Lock()
			defer b.mu.Unlock()
			return b.sample
		}))
		test(t, b)
	})
}

func (b *monitorBench) set(sample load.Sample) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sample = sample
}

func (b *monitorBench) shared() []*actortest.Probe {
	return []*actortest.Probe{b.Admission, b.Journal, b.Bridge, b.Lobbies, b.Connections}
}

// echo answers the probes that wait for all shared actors but one.
func (b *monitorBench) echo(except *actortest.Probe) {
	for _, shared := range b.shared() {
		if shared == except {
			continue
		}
		for _, probe := range actortest.All[*messages.Probe](shared) {
			shared.Reply(probe)
		}
	}
}

// expectAfter lets time pass up to a sample, and checks what it found.
func (b *monitorBench) expectAfter(wait time.Duration, level messages.Load, lag time.Duration) {
	b.t.Helper()
	b.Advance(wait)
	got := actortest.Expect[*messages.LoadMeasured](b.Admission).Level
	if gotLag := b.Env.Board.Lag.Load(); got != level || gotLag != lag.Seconds() {
		b.t.Fatalf("measured %v with a lag of %v s, want %v with %v", got, gotLag, level, lag)
	}
	actortest.ExpectNone[*messages.LoadMeasured](b.Admission)
}

func (b *monitorBench) expectSamples(count int, level messages.Load) {
	b.t.Helper()
	for range count {
		b.expectAfter(time.Second, level, 0)
		b.echo(nil)
	}
}

func TestMonitorFollowsAnOverloadAndLogsEachChangeOnce(t *testing.T) {
	withMonitor(t, nil, func(t *testing.T, b *monitorBench) {
		b.expectSamples(2, messages.Load_LOAD_NORMAL)
		b.set(load.Sample{CPU: 0.95, Throttled: 0.25, Memory: 0.5})
		b.expectSamples(2, messages.Load_LOAD_BUSY)
		b.expectSamples(5, messages.Load_LOAD_OVERLOADED)
		if board := b.Env.Board; board.CPU.Load() != 0.95 || board.Throttled.Load() != 0.25 || board.Memory.Load() != 0.5 {
			t.Errorf("the board has %v, %v and %v", board.CPU.Load(), board.Throttled.Load(), board.Memory.Load())
		}
		b.set(load.Sample{})
		b.expectSamples(9, messages.Load_LOAD_OVERLOADED)
		b.expectSamples(2, messages.Load_LOAD_NORMAL)

		warning := `"level":"warn","from":"busy","to":"overloaded","lag_seconds":0,"lag_of":"timer","cpu":0.95`
		if strings.Count(b.Log(), "load level is") != 3 || !strings.Contains(b.Log(), warning) {
			t.Error("want three lines, and figures in the warning")
		}
	})
}

func TestMonitorNoticesEachSharedActorBeingSlowOrStuck(t *testing.T) {
	for i, name := range []string{"admission", "journal", "bridge", "lobbies", "connections"} {
		t.Run(name, func(t *testing.T) {
			withMonitor(t, nil, func(t *testing.T, b *monitorBench) {
				slow := b.shared()[i]
				b.expectAfter(time.Second, messages.Load_LOAD_NORMAL, 0)
				b.echo(slow)
				b.Advance(150 * time.Millisecond)
				b.echo(nil)
				b.expectAfter(850*time.Millisecond, messages.Load_LOAD_BUSY, 150*time.Millisecond)
				b.echo(slow)
				b.expectAfter(time.Second, messages.Load_LOAD_OVERLOADED, time.Second)
				if strings.Count(b.Log(), `"lag_of":"`+name+`"`) != 2 {
					t.Error("the log does not name the slow actor")
				}
			})
		})
	}
}

func TestMonitorDoesNotTakeALostProbeForLag(t *testing.T) {
	withMonitor(t, nil, func(_ *testing.T, b *monitorBench) {
		b.expectAfter(time.Second, messages.Load_LOAD_NORMAL, 0)
		b.Bridge.Clear()
		b.echo(nil)
		b.Advance(100 * time.Millisecond)
		b.echo(nil)
		b.expectAfter(900*time.Millisecond, messages.Load_LOAD_NORMAL, 0)
	})
}

func TestMonitorSparesAStuckActorAndSeesItComeBack(t *testing.T) {
	withMonitor(t, nil, func(t *testing.T, b *monitorBench) {
		run := func(seconds int, stuck *actortest.Probe) {
			for range seconds {
				b.Advance(time.Second)
				b.echo(stuck)
			}
		}
		run(300, b.Journal)
		if lost := len(actortest.All[*messages.Probe](b.Journal)); lost > 70 {
			t.Errorf("%d probes piled up in five minutes", lost)
		}
		run(75, nil)
		b.Admission.Clear()
		b.expectSamples(1, messages.Load_LOAD_NORMAL)
	})
}

func TestMonitorCountsUncommittedEventsAsLag(t *testing.T) {
	withMonitor(t, nil, func(_ *testing.T, b *monitorBench) {
		b.uncommitted.Store(int64(120 * time.Millisecond))
		b.expectAfter(time.Second, messages.Load_LOAD_BUSY, 120*time.Millisecond)
	})
}

func TestARestartOfTheMonitorKeepsTheLevel(t *testing.T) {
	withMonitor(t, nil, func(_ *testing.T, b *monitorBench) {
		b.set(load.Sample{Throttled: 1})
		b.expectSamples(2, messages.Load_LOAD_BUSY)
		b.expectSamples(1, messages.Load_LOAD_OVERLOADED)
		b.set(load.Sample{})
		b.Crash("monitor")
		b.Journal.Send(b.pid, &messages.Probe{})
		b.expectAfter(time.Second+10*time.Millisecond, messages.Load_LOAD_OVERLOADED, 0)
	})
}

func TestAForcedLevelOverridesTheMonitor(t *testing.T) {
	withMonitor(t, actortest.Settings{"LOAD_FORCE_LEVEL": "normal"}, func(_ *testing.T, b *monitorBench) {
		b.set(load.Sample{CPU: 1})
		b.expectSamples(5, messages.Load_LOAD_NORMAL)
	})
}
