package supervision

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/messages"
)

// family is a parent whose children run whatever the test gives them.
type family struct {
	*System
	parent *actor.PID

	mu     sync.Mutex
	log    bytes.Buffer
	starts map[string][]time.Time
	ended  []string
}

func (f *family) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.Write(p)
}

func withFamily(t *testing.T, test func(t *testing.T, f *family)) {
	synctest.Test(t, func(t *testing.T) {
		f := &family{starts: map[string][]time.Time{}}
		f.System = NewSystem(Options{Log: zerolog.New(f)})
		f.parent = f.Spawn(Spec{Kind: "parent", Policy: Resume, New: func() actor.Actor {
			return actor.ReceiveFunc(func(ctx actor.Context) {
				switch msg := ctx.Message().(type) {
				case func(actor.Context):
					msg(ctx)
				case *actor.Terminated:
					f.ended = append(f.ended, msg.Who.Id)
				}
			})
		}})
		test(t, f)
		if err := f.Stop(context.Background()); err != nil || len(f.Tree()) > 0 {
			t.Errorf("stopping left %v: %v", f.Tree(), err)
		}
		time.Sleep(time.Minute)
	})
}

// child spawns an actor that panics on every string, and on whatever else panicsOn picks.
func (f *family) child(name string, policy Policy, panicsOn func(any) bool) (pid *actor.PID) {
	receive := func(ctx actor.Context) {
		if _, started := ctx.Message().(*actor.Started); started {
			f.mu.Lock()
			f.starts[name] = append(f.starts[name], time.Now())
			f.mu.Unlock()
		}
		if _, text := ctx.Message().(string); text || panicsOn != nil && panicsOn(ctx.Message()) {
			panic("as planned")
		}
	}
	f.send(f.parent, func(ctx actor.Context) {
		pid = f.SpawnChild(ctx, Spec{Kind: name, Policy: policy, New: func() actor.Actor { return actor.ReceiveFunc(receive) }})
	})
	return pid
}

func (f *family) send(to *actor.PID, message any) {
	f.Root.Send(to, message)
	f.wait(0)
}

func (f *family) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func is[T any](message any) bool {
	_, ok := message.(T)
	return ok
}

func TestAPanicInStartedBacksOffExponentiallyUntilItsOwnBudgetIsSpent(t *testing.T) {
	withFamily(t, func(t *testing.T, f *family) {
		sibling := f.child("sibling", RestartWithinBudget, nil)
		doomed := f.child("doomed", RestartWithinBudget, is[*actor.Started])
		f.wait(10 * time.Second)

		starts := f.starts["doomed"]
		if len(starts) != 9 || !slices.Equal(f.ended, []string{doomed.Id}) {
			t.Fatalf("%d starts, and the parent heard of %v", len(starts), f.ended)
		}
		for i, ms := range []int{10, 20, 40, 80, 160, 320, 640, 1000} {
			ceiling := time.Duration(ms) * time.Millisecond
			if delay := starts[i+1].Sub(starts[i]); delay < ceiling/2 || delay > ceiling {
				t.Errorf("restart %d came after %v, want up to %v", i+1, delay, ceiling)
			}
		}
		f.send(sibling, "panic")
		f.wait(10 * time.Millisecond)
		if len(f.starts["sibling"]) != 2 {
			t.Error("the sibling has no budget of its own")
		}
	})
}

func TestDelaysHaveJitter(t *testing.T) {
	delays := map[time.Duration]bool{}
	for range 20 {
		delay, _ := new(history).decide(Restart, time.Now())
		delays[delay] = true
	}
	if len(delays) < 10 {
		t.Errorf("only %d different delays", len(delays))
	}
}

func TestWhatEachPolicyMakesOfManyPanics(t *testing.T) {
	for _, test := range []struct {
		name          string
		policy        Policy
		apart         time.Duration
		starts, ended int
	}{
		{"restart never gives up", Restart, time.Second, 21, 0},
		{"a calm minute renews the budget", RestartWithinBudget, time.Minute, 21, 0},
		{"a second less does not", RestartWithinBudget, 59 * time.Second, 9, 1},
		{"resume keeps the instance", Resume, 0, 1, 0},
		{"stop", Stop, 0, 1, 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			withFamily(t, func(t *testing.T, f *family) {
				pid := f.child("child", test.policy, nil)
				for range 20 {
					f.send(pid, "panic")
					f.wait(test.apart)
				}
				if starts := len(f.starts["child"]); starts != test.starts || len(f.ended) != test.ended {
					t.Errorf("%d starts and %d ends", starts, len(f.ended))
				}
			})
		})
	}
}

func TestAPanicWhileStoppingNeitherRevivesNorHidesTheActor(t *testing.T) {
	withFamily(t, func(t *testing.T, f *family) {
		pid := f.child("child", Restart, func(m any) bool { return is[*actor.Stopping](m) || is[*actor.Stopped](m) })
		f.Root.Stop(pid)
		f.wait(time.Minute)
		if len(f.starts["child"]) != 1 || len(f.ended) != 1 {
			t.Errorf("%d starts and %d ends", len(f.starts["child"]), len(f.ended))
		}
	})
}

func TestAStopDuringTheBackOffIsFinal(t *testing.T) {
	withFamily(t, func(t *testing.T, f *family) {
		pid := f.child("child", Restart, nil)
		f.send(pid, "panic")
		f.Root.Stop(pid)
		f.wait(time.Minute)
		if len(f.starts["child"]) != 1 || len(f.Tree()) != 1 {
			t.Errorf("%d starts, and the tree is %v", len(f.starts["child"]), f.Tree())
		}
	})
}

func TestACrashIsOneLineWithItsStackAndCountsInTheTree(t *testing.T) {
	withFamily(t, func(t *testing.T, f *family) {
		pid := f.child("child", Restart, nil)
		f.log.Reset()
		f.send(pid, "a secret")
		f.wait(time.Second)
		if log := f.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "supervision_test.go") || strings.Contains(log, "a secret") {
			t.Errorf("logged %s", log)
		}
		if tree := f.Tree(); !slices.Equal(tree, []Entry{{"parent", "parent", 0, false}, {pid.Id, "child", 1, false}}) {
			t.Errorf("the tree is %v", tree)
		}
	})
}

func TestADeadLetterIsLoggedWithoutItsContent(t *testing.T) {
	withFamily(t, func(t *testing.T, f *family) {
		f.Root.RequestWithCustomSender(f.PID("nobody"), &messages.Hello{Token: new("a secret")}, f.parent)
		f.wait(0)
		if log := f.log.String(); !strings.Contains(log, "messages.Hello") || strings.Contains(log, "a secret") {
			t.Errorf("logged %s", log)
		}
	})
}
