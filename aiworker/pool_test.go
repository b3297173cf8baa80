package aiworker_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

// poolRig is a pool whose search and master take as long as the test says, whatever their deadline.
type poolRig struct {
	t      *testing.T
	k      *actortest.Kit
	pool   *actor.PID
	bridge *actortest.Probe

	takes   atomic.Int64 // a duration
	thought atomic.Int64 // a duration
	hung    atomic.Int32 // calls of OnHung
	over    chan struct{}
}

const forever = 1000 * time.Hour

func (r *poolRig) Decide(v *rules.View, _ uint64, _ time.Time) rules.Move {
	takes := r.takes.Load()
	r.thought.Add(takes)
	select {
	case <-time.After(time.Duration(takes)):
	case <-r.over:
	}
	return v.Moves()[0]
}

func withPool(t *testing.T, settings actortest.Settings, sharedCPUs float64, test func(*testing.T, *poolRig)) {
	t.Helper()
	actortest.Run(t, settings, func(t *testing.T, k *actortest.Kit) {
		r := &poolRig{t: t, k: k, bridge: k.Bridge, over: make(chan struct{})}
		defer close(r.over)
		r.pool = k.Spawn(aiworker.Pool(aiworker.Options{
			System: k.Env.System, Settings: k.Env.Config.Pool, Log: k.Env.Log, SharedCPUs: sharedCPUs,
			OnHung: func() { r.hung.Add(1) }, Agents: r.agents,
		}))
		test(t, r)
	})
}

func (r *poolRig) agents(name string) (agent.Agent, error) {
	if name == agent.SearchName || name == agent.MasterName {
		return r, nil
	}
	return agent.ByName(name)
}

func (r *poolRig) agentTakes(d time.Duration) { r.takes.Store(int64(d)) }

func firstTurn() *messages.BotView {
	game, _ := rules.NewGame(4, rules.Options{})
	_ = game.Deal(game.NextDeal(rand.New(rand.NewPCG(1, 1))))
	return convert.BotView(game.View(game.Turn()))
}

func envelope(name string, view *messages.BotView, left time.Duration) *messages.WorkerEnvelope {
	job := &messages.WorkerJob{Agent: name, View: view, TimeLeftUs: left.Microseconds()}
	return &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Job{Job: job}}
}

func (r *poolRig) ask(n int, left time.Duration) {
	for range n {
		r.bridge.Send(r.pool, envelope("", firstTurn(), left))
	}
}

// expect compares the results since the last call, such as "2 decided/search, 1 expired".
func (r *poolRig) expect(want string) {
	r.t.Helper()
	var runs []string
	last, count := "", 0
	for _, e := range actortest.All[*messages.WorkerEnvelope](r.bridge) {
		outcome := strings.TrimPrefix(e.GetResult().Outcome.String(), "WORKER_OUTCOME_")
		kind := strings.TrimSuffix(strings.ToLower(outcome)+"/"+e.GetResult().Agent, "/")
		if kind != last {
			runs, last, count = append(runs, ""), kind, 0
		}
		count++
		runs[len(runs)-1] = fmt.Sprint(count, " ", kind)
	}
	if got := strings.Join(runs, ", "); got != want {
		r.t.Fatalf("got %q, want %q", got, want)
	}
}

func (r *poolRig) expectLog(reason string) {
	r.t.Helper()
	if !strings.Contains(r.k.Log(), `"reason":"`+reason+`"`) {
		r.t.Errorf("no line gives the reason %s", reason)
	}
}

func TestEachResultNamesTheAgentThatDecided(t *testing.T) {
	withPool(t, actortest.Settings{"AI_AGENT": "random"}, 0, func(_ *testing.T, r *poolRig) {
		for _, name := range []string{"", "heuristic", "search", "from-a-newer-server"} {
			r.bridge.Send(r.pool, envelope(name, firstTurn(), time.Second))
		}
		r.expect("1 decided/random, 1 decided/heuristic, 1 decided/search, 1 degraded/heuristic")
	})
}

func TestBadJobsAreAnsweredAndHarmNothing(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.bridge.Send(r.pool, &messages.WorkerEnvelope{})
		r.bridge.Send(r.pool, envelope("search", nil, time.Second))
		r.bridge.Send(r.pool, envelope("heuristic", &messages.BotView{Seat: 9}, time.Second))
		r.ask(1, -time.Second)
		r.ask(1, 1<<63-1)
		r.expect("2 unreadable, 1 expired, 1 decided/search")
	})
}

func TestFullQueueShedsAndLongQueueDegrades(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(10 * time.Millisecond)
		r.ask(66, 5*time.Second)
		r.expect("2 overloaded")
		r.bridge.Send(r.pool, envelope("heuristic", firstTurn(), time.Second))
		r.expect("1 decided/heuristic")
		r.k.Advance(time.Second)
		r.expect("1 decided/search, 55 degraded/heuristic, 8 decided/search")
		r.expectLog("overloaded")
		r.expectLog("queue")
	})
}

func TestWorkersComputeAtOnce(t *testing.T) {
	withPool(t, actortest.Settings{"AI_WORKERS": "3"}, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(10 * time.Millisecond)
		r.ask(5, 5*time.Second)
		r.k.Advance(10 * time.Millisecond)
		r.expect("3 decided/search")
	})
}

func TestJobExpiresTheMomentItsTimeRunsOut(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(time.Second)
		r.ask(2, 5*time.Second)
		r.ask(1, 300*time.Millisecond)
		r.k.Advance(299 * time.Millisecond)
		r.expect("")
		r.k.Advance(time.Millisecond)
		r.expect("1 expired")
	})
}

func TestSlowAgentGivesWayAndGetsAnotherChance(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(2 * time.Second)
		r.ask(1, 5*time.Second)
		r.k.Advance(2 * time.Second)
		r.agentTakes(0)
		r.ask(3, 500*time.Millisecond)
		r.expect("1 decided/search, 3 degraded/heuristic")
		r.expectLog("slow")
		r.k.Advance(10 * time.Second)
		r.ask(1, 500*time.Millisecond)
		r.expect("1 decided/search")
	})
}

func TestEmbeddedPoolThinksForAQuarterOfTheCPU(t *testing.T) {
	for _, cpus := range []float64{0.3, 1} {
		withPool(t, nil, cpus, func(t *testing.T, r *poolRig) {
			r.agentTakes(5 * time.Millisecond)
			for range 2000 {
				r.ask(1, 5*time.Second)
				r.k.Advance(5 * time.Millisecond)
			}
			if share := time.Duration(r.thought.Load()).Seconds() / 10 / cpus; share < 0.24 || share > 0.27 {
				t.Errorf("it thought for %.3f of %v cores", share, cpus)
			}
			if results := actortest.All[*messages.WorkerEnvelope](r.bridge); len(results) != 2000 {
				t.Errorf("%d of 2000 were answered", len(results))
			}
			r.expectLog("cpu")
		})
	}
}

func TestCrashedThinkerIsReplaced(t *testing.T) {
	withPool(t, nil, 0, func(t *testing.T, r *poolRig) {
		r.k.Crash("thinker")
		r.ask(2, time.Second)
		r.expect("1 crashed, 1 decided/search")
		if tree := fmt.Sprint(r.k.Env.System.Tree()); strings.Count(tree, " thinker ") != 1 {
			t.Errorf("want one thinker in %s", tree)
		}
	})
}

func TestHangCostsOneDecision(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(forever)
		r.ask(1, time.Second)
		r.agentTakes(0)
		r.ask(3, time.Second)
		r.k.Advance(999 * time.Millisecond)
		r.expect("1 degraded/heuristic, 3 decided/search")
	})
}

func TestAfterAFewHangsThePoolStaysOnTheHeuristic(t *testing.T) {
	withPool(t, nil, 0, func(t *testing.T, r *poolRig) {
		r.agentTakes(time.Minute)
		for range 3 {
			if r.hung.Load() != 0 {
				t.Fatal("it gave up too soon")
			}
			r.ask(1, time.Second)
			r.k.Advance(5 * time.Second)
		}
		r.k.Crash("pool")
		r.ask(1, time.Second)
		r.k.Advance(time.Hour)
		r.agentTakes(0)
		r.ask(2, time.Second)
		r.expect("5 degraded/heuristic")
		r.expectLog("hung")
		if r.hung.Load() != 1 {
			t.Errorf("OnHung was called %d times", r.hung.Load())
		}
	})
}

func TestCallsThatAreOnlyLateAreForgiven(t *testing.T) {
	withPool(t, actortest.Settings{"AI_WORKERS": "4"}, 0, func(t *testing.T, r *poolRig) {
		r.agentTakes(1500 * time.Millisecond)
		r.ask(4, time.Second)
		r.k.Advance(time.Minute)
		r.agentTakes(0)
		r.ask(1, time.Second)
		r.expect("4 degraded/heuristic, 1 decided/search")
		if r.hung.Load() != 0 {
			t.Error("it gave up")
		}
	})
}

func TestRestartShedsWhatThePoolHolds(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(forever)
		r.ask(3, 5*time.Second)
		r.k.Crash("pool")
		r.bridge.Send(r.pool, &messages.Probe{})
		r.k.Advance(time.Second)
		r.agentTakes(0)
		r.ask(1, time.Second)
		r.expect("3 overloaded, 1 decided/search")
	})
}

func TestMasterDegradesAsSearchDoesAndBeginnerNever(t *testing.T) {
	withPool(t, actortest.Settings{"AI_AGENT": "master"}, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(10 * time.Millisecond)
		r.ask(66, 5*time.Second)
		r.bridge.Send(r.pool, envelope("beginner", firstTurn(), time.Second))
		r.expect("2 overloaded, 1 decided/beginner")
		r.k.Advance(time.Second)
		r.expect("1 decided/master, 55 degraded/heuristic, 8 decided/master")
	})
}

func TestEveryBuiltInAgentCanBeTheDefaultAndKeepsItsName(t *testing.T) {
	for _, name := range agent.Names() {
		if _, err := config.ParseServe(map[string]string{"AI_AGENT": name}); err != nil {
			t.Error(err)
		}
		if _, err := config.ParseServe(map[string]string{"AI_PROGRAMS": name + "=python3 bot.py"}); err == nil {
			t.Errorf("a program may call itself %s", name)
		}
	}
}
