package actors_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/remote"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
	"github.com/wizard/wizard/tests/actortest"
)

// bridgeRig is a bridge between a probe for the games and workers that the test plays by hand.
type bridgeRig struct {
	t       *testing.T
	k       *actortest.Kit
	bridge  *actor.PID
	game    *actortest.Probe
	workers []*handWorker
	asked   uint64
}

// handWorker answers heartbeats by itself, and passes jobs to its probe.
type handWorker struct {
	*actortest.Probe
	address string
	silent  chan struct{}            // holds a value while it ignores heartbeats
	agents  atomic.Pointer[[]string] // unset, as for a worker of the first release
	coach   atomic.Bool
}

// withBridge starts one worker for each instance name.
func withBridge(t *testing.T, settings actortest.Settings, instances []string, test func(*testing.T, *bridgeRig)) {
	t.Helper()
	var addresses []string
	for i := range instances {
		addresses = append(addresses, fmt.Sprintf("127.0.0.1:%d", i+1))
	}
	settings["AI_WORKER_ADDRS"], settings["AI_SHARED_SECRET"] = strings.Join(addresses, ","), "no endpoint is opened"
	actortest.Run(t, settings, func(t *testing.T, k *actortest.Kit) {
		r := &bridgeRig{t: t, k: k, game: k.Probe("game")}
		for i, instance := range instances {
			r.workers = append(r.workers, newHandWorker(k, addresses[i], instance))
		}
		r.bridge = k.Spawn(actors.Bridge(k.Env))
		test(t, r)
	})
}

func newHandWorker(k *actortest.Kit, address, instance string) *handWorker {
	w := &handWorker{Probe: k.Probe(address), address: address, silent: make(chan struct{}, 1)}
	pool := k.Spawn(supervision.Spec{Kind: "hand", New: func() actor.Actor {
		return actor.ReceiveFunc(func(ctx actor.Context) {
			envelope, _ := ctx.Message().(*messages.WorkerEnvelope)
			if job := envelope.GetJob(); job != nil {
				ctx.Send(w.PID, job)
			} else if question := envelope.GetAnalyse(); question != nil {
				ctx.Send(w.PID, question)
			} else if beat := envelope.GetHeartbeat(); beat != nil && len(w.silent) == 0 {
				beat.Instance, beat.Coach = instance, w.coach.Load()
				if agents := w.agents.Load(); agents != nil {
					beat.Agents = *agents
				}
				ctx.Respond(envelope)
			}
		})
	}})
	registry := k.Env.System.ProcessRegistry
	registry.RegisterAddressResolver(func(pid *actor.PID) (actor.Process, bool) {
		process, _ := registry.GetLocal(pool.Id)
		return process, pid.Address == address
	})
	return w
}

// firstBid is a position in which only the bids 0 and 1 are legal.
func firstBid(seed uint64) *messages.BotView {
	for rng := rand.New(rand.NewPCG(seed, 0)); ; {
		game, _ := rules.NewGame(4, rules.Options{})
		if game.Deal(game.NextDeal(rng)) == nil && game.Phase() == rules.Bidding {
			return convert.BotView(game.View(game.Turn()))
		}
	}
}

// ask asks for a move in a new game.
func (r *bridgeRig) ask() *messages.DecideMove {
	r.asked++
	request := &messages.DecideMove{Id: r.asked, Code: fmt.Sprint("GAME", r.asked), Agent: agent.SearchName, View: firstBid(1)}
	r.game.Send(r.bridge, request)
	return request
}

func (r *bridgeRig) reply(job *messages.WorkerJob, outcome messages.WorkerOutcome, move *messages.Move) {
	result := &messages.WorkerResult{Id: job.Id, Outcome: outcome, Move: move, Agent: agent.SearchName}
	r.game.Send(r.bridge, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Result{Result: result}})
}

func (r *bridgeRig) bid(job *messages.WorkerJob, tricks int) {
	r.reply(job, messages.WorkerOutcome_WORKER_OUTCOME_DECIDED, convert.Move(rules.PlaceBid(tricks)))
}

func (r *bridgeRig) job() *messages.WorkerJob {
	r.t.Helper()
	return actortest.Expect[*messages.WorkerJob](r.workers[0].Probe)
}

func (r *bridgeRig) expectMoveBy(name string) *messages.MoveDecided {
	r.t.Helper()
	decided := actortest.Expect[*messages.MoveDecided](r.game)
	if bid, ok := decided.Move.Kind.(*messages.Move_Bid); !ok || bid.Bid < 0 || bid.Bid > 1 || decided.Agent != name {
		r.t.Fatalf("got %v, want a legal bid by %s", decided, name)
	}
	return decided
}

func (r *bridgeRig) expectBoard(breaker string, connections int64) {
	r.t.Helper()
	b := r.k.Env.Board
	got := fmt.Sprint(b.AIBreaker.Load(), b.AIConnections.Load(), b.AIAvailable.Load(), b.AIPaused.Load())
	if want := fmt.Sprint(breaker, connections, breaker != "shedding", breaker == "shedding"); got != want {
		r.t.Fatalf("breaker, connections, available and paused are %s, want %s", got, want)
	}
}

func (r *bridgeRig) expectLog(text string) {
	r.t.Helper()
	if !strings.Contains(r.k.Log(), text) {
		r.t.Fatalf("the log lacks %s", text)
	}
}

// served asks in n games, lets the first worker answer, and counts the jobs that it got.
func (r *bridgeRig) served(n int) (jobs int) {
	for range n {
		r.ask()
		for _, job := range actortest.All[*messages.WorkerJob](r.workers[0].Probe) {
			r.bid(job, 0)
			jobs++
		}
	}
	r.game.Clear()
	return jobs
}

func (r *bridgeRig) failTimes(n int) {
	for range n {
		r.ask()
		r.bid(r.job(), 7)
	}
}

var oneWorker = []string{"a"}

func TestBridgePlaysAWholeGameWithTheEmbeddedPool(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		k.Env.System.Spawn(aiworker.Pool(aiworker.Options{System: k.Env.System, Settings: k.Env.Config.Pool, Log: k.Env.Log, SharedCPUs: 1}))
		bridge, table := k.Spawn(actors.Bridge(k.Env)), k.Probe("game")
		game, _ := rules.NewGame(6, rules.Options{})
		for rng := rand.New(rand.NewPCG(1, 2)); !game.Finished(); {
			if game.NeedsDeal() {
				_ = game.Deal(game.NextDeal(rng))
			}
			name := agent.Names()[min(game.Turn(), 1)]
			if game.Round() < 3 && game.Turn() == 2 {
				name = agent.SearchName
			}
			table.Send(bridge, &messages.DecideMove{Id: uint64(game.Seq()), Agent: name, View: convert.BotView(game.View(game.Turn()))})
			decided := actortest.Expect[*messages.MoveDecided](table)
			move, _ := convert.FromMove(decided.Move)
			if decided.Agent != name || decided.Id != uint64(game.Seq()) || game.Apply(game.Turn(), move) != nil {
				t.Fatalf("asked %s at %d, and got %v", name, game.Seq(), decided)
			}
		}
		(&bridgeRig{t: t, k: k}).expectBoard("serving", 1)
		if strings.Contains(k.Log(), "fallback") {
			t.Error("a healthy pool needed a fallback")
		}
	})
}

func TestBridgeEchoesAProbe(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(t *testing.T, r *bridgeRig) {
		r.game.Send(r.bridge, &messages.Probe{Id: 9})
		if echo := actortest.Expect[*messages.Probe](r.game); echo.Id != 9 {
			t.Errorf("got %v", echo)
		}
	})
}

func TestBreakerOpensForFailuresAndNeverForShedding(t *testing.T) {
	with := func(outcome messages.WorkerOutcome) func(*bridgeRig) {
		return func(r *bridgeRig) { r.reply(r.job(), outcome, nil) }
	}
	for _, c := range []struct {
		name, reason, breaker string
		answer                func(*bridgeRig)
	}{
		{"silence", "timeout", "shedding", func(r *bridgeRig) { r.k.Advance(5 * time.Second) }},
		{"an illegal move", "illegal", "shedding", func(r *bridgeRig) { r.bid(r.job(), 2) }},
		{"no move", "unreadable", "shedding", with(messages.WorkerOutcome_WORKER_OUTCOME_DECIDED)},
		{"an unknown outcome", "unreadable", "shedding", with(99)},
		{"a crash", "crashed", "shedding", with(messages.WorkerOutcome_WORKER_OUTCOME_CRASHED)},
		{"a full queue", "overloaded", "serving", with(messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED)},
		{"expiry", "expired", "serving", with(messages.WorkerOutcome_WORKER_OUTCOME_EXPIRED)},
	} {
		t.Run(c.name, func(t *testing.T) {
			withBridge(t, actortest.Settings{}, oneWorker, func(_ *testing.T, r *bridgeRig) {
				for range 5 {
					r.expectBoard("serving", 1)
					r.ask()
					c.answer(r)
					r.expectMoveBy("heuristic")
				}
				r.expectBoard(c.breaker, 1)
				r.expectLog(`"reason":"` + c.reason + `"`)
			})
		})
	}
}

func TestOnlyFailuresInARowOpenTheBreaker(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(_ *testing.T, r *bridgeRig) {
		r.failTimes(4)
		r.served(1)
		r.failTimes(4)
		r.expectBoard("serving", 1)
	})
}

func TestWorkerIsLeftAloneForTheCooldownAndThenReturnsInSteps(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(t *testing.T, r *bridgeRig) {
		r.failTimes(5)
		r.expectLog("AI breaker opened")
		r.k.Advance(30*time.Second - time.Millisecond)
		if n := r.served(20); n != 0 {
			t.Fatalf("asked %d times during the cooldown", n)
		}
		r.k.Advance(time.Millisecond)
		r.expectBoard("recovering", 1)
		first := r.served(20)
		r.k.Advance(2500 * time.Millisecond)
		second := r.served(20)
		r.k.Advance(2500 * time.Millisecond)
		r.expectBoard("serving", 1)
		if third := r.served(20); first < 1 || first > 3 || second < 10 || second > 12 || third != 20 {
			t.Errorf("of 20 requests it got %d, then %d, then %d", first, second, third)
		}
	})
}

func TestOneFailureEndsARecovery(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(_ *testing.T, r *bridgeRig) {
		r.failTimes(5)
		r.k.Advance(30 * time.Second)
		r.failTimes(1)
		r.k.Advance(29 * time.Second)
		r.expectBoard("shedding", 1)
	})
}

func TestFailureFromBeforeTheCooldownDoesNotEndARecovery(t *testing.T) {
	withBridge(t, actortest.Settings{"AI_BREAKER_COOLDOWN": "4.5s"}, oneWorker, func(_ *testing.T, r *bridgeRig) {
		r.ask()
		r.job()
		r.failTimes(5)
		r.k.Advance(5 * time.Second)
		r.expectBoard("recovering", 1)
	})
}

func TestEachRequestHasItsOwnDeadlineAndALateAnswerIsDropped(t *testing.T) {
	withBridge(t, actortest.Settings{"AI_DECISION_TIMEOUT": "2s"}, oneWorker, func(t *testing.T, r *bridgeRig) {
		r.ask()
		job := r.job()
		left := time.Duration(job.TimeLeftUs) * time.Microsecond
		if left < time.Second || left > 1900*time.Millisecond {
			t.Errorf("the worker is given %v of 2s", left)
		}
		r.k.Advance(time.Second)
		r.ask()
		r.k.Advance(time.Second)
		r.expectMoveBy("heuristic")
		r.bid(job, 0)
		actortest.ExpectNone[*messages.MoveDecided](r.game)
		r.k.Advance(time.Second)
		r.expectMoveBy("heuristic")
	})
}

func TestRequestsAreSpreadByLoadUntilEveryBudgetIsFull(t *testing.T) {
	withBridge(t, actortest.Settings{"AI_MAX_INFLIGHT": "3"}, []string{"a", "b"}, func(t *testing.T, r *bridgeRig) {
		r.ask()
		r.ask()
		r.job() // the first worker stays busy, and the second is quick
		for range 5 {
			r.bid(actortest.Expect[*messages.WorkerJob](r.workers[1].Probe), 0)
			r.expectMoveBy("search")
			r.ask()
		}
		for range 4 {
			r.ask()
		}
		actortest.ExpectNone[*messages.MoveDecided](r.game)
		for range 10 {
			r.ask()
			r.expectMoveBy("heuristic")
		}
		if pending := r.k.Env.Board.AIPending.Load(); pending != 6 {
			t.Errorf("%d pending, want 6", pending)
		}
		r.expectBoard("serving", 2)
		r.expectLog(`"reason":"inflight_full"`)
	})
}

func TestBurstOfHeuristicBotsIsNoCauseForAlarm(t *testing.T) {
	withBridge(t, actortest.Settings{"AI_MAX_INFLIGHT": "1"}, oneWorker, func(t *testing.T, r *bridgeRig) {
		r.ask()
		r.game.Send(r.bridge, &messages.DecideMove{Id: 2, Code: "OTHER", Agent: "heuristic", View: firstBid(1)})
		r.expectMoveBy("heuristic")
		if strings.Contains(r.k.Log(), "fallback") {
			t.Error("a bot that got the agent it asked for was logged as a fallback")
		}
	})
}

func TestOneGameHasAtMostOneRequest(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(t *testing.T, r *bridgeRig) {
		first := r.ask()
		job := r.job()
		r.game.Send(r.bridge, first)
		r.game.Send(r.bridge, &messages.DecideMove{Id: 50, Code: first.Code, Agent: first.Agent, View: first.View})
		actortest.ExpectNone[*messages.WorkerJob](r.workers[0].Probe)
		r.bid(job, 0)
		if id := r.expectMoveBy("search").Id; id != 50 {
			t.Errorf("the same position under a new id was answered as %d", id)
		}

		void := r.ask()
		job = r.job()
		r.game.Send(r.bridge, &messages.DecideMove{Id: 60, Code: void.Code, Agent: void.Agent, View: firstBid(2)})
		actortest.ExpectNone[*messages.WorkerJob](r.workers[0].Probe)
		r.bid(job, 0)
		if got := actortest.All[*messages.MoveDecided](r.game); len(got) != 1 || got[0].Id != 60 {
			t.Errorf("a new position was answered with %v", got)
		}
	})
}

func TestLostConnectionIsNotWaitedOut(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(_ *testing.T, r *bridgeRig) {
		r.ask()
		r.k.Env.System.EventStream.Publish(&remote.EndpointTerminatedEvent{Address: r.workers[0].address})
		r.expectMoveBy("heuristic")
		r.expectBoard("shedding", 0)
		r.k.Advance(time.Second)
		r.expectBoard("recovering", 1)
	})
}

func TestFrozenWorkerIsNoticedWithoutARequest(t *testing.T) {
	withBridge(t, actortest.Settings{}, []string{"a", "b"}, func(t *testing.T, r *bridgeRig) {
		r.workers[0].silent <- struct{}{}
		r.k.Advance(3 * time.Second)
		r.expectBoard("serving", 1)
		if n := r.served(4); n != 0 {
			t.Errorf("the frozen worker was asked %d times", n)
		}
		<-r.workers[0].silent
		r.k.Advance(time.Second)
		r.expectBoard("serving", 2)
	})
}

func TestWorkerThatNeverAnswersIsNamedOnce(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(t *testing.T, r *bridgeRig) {
		r.game.Send(r.bridge, &messages.WorkersFound{Addresses: []string{"127.0.0.1:99"}})
		r.k.Advance(time.Minute)
		if n := strings.Count(r.k.Log(), "REMOTE_ADVERTISE"); n != 1 {
			t.Errorf("%d hints", n)
		}
	})
}

func TestTwoAddressesOfOneProcessAreOneWorker(t *testing.T) {
	withBridge(t, actortest.Settings{}, []string{"a", "a"}, func(_ *testing.T, r *bridgeRig) {
		r.k.Advance(10 * time.Second)
		r.expectBoard("serving", 1)
	})
}

func TestWorkerThatLeavesTheNameFinishesItsJobAndReturnsInSteps(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(t *testing.T, r *bridgeRig) {
		r.ask()
		r.game.Send(r.bridge, &messages.WorkersFound{})
		r.bid(r.job(), 0)
		r.expectMoveBy("search")
		if n := r.served(1); n != 0 {
			t.Errorf("asked %d times", n)
		}
		r.expectBoard("shedding", 0)
		r.game.Send(r.bridge, &messages.WorkersFound{Addresses: []string{r.workers[0].address}})
		r.expectBoard("recovering", 1)
	})
}

func TestRestartedBridgeAnswersTheRepeatedRequest(t *testing.T) {
	withBridge(t, actortest.Settings{}, oneWorker, func(_ *testing.T, r *bridgeRig) {
		r.k.Crash("bridge")
		request := r.ask()
		r.k.Advance(time.Second)
		r.game.Send(r.bridge, request)
		r.bid(r.job(), 1)
		r.expectMoveBy("search")
		r.expectBoard("serving", 1)
	})
}
