package actors_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

// give changes the agents that a worker lists, and waits for the bridge to hear of it.
func (r *bridgeRig) give(worker int, agents ...string) {
	r.workers[worker].agents.Store(&agents)
	r.k.Advance(time.Second)
}

func (r *bridgeRig) askFor(name string) {
	r.asked++
	r.game.Send(r.bridge, &messages.DecideMove{Id: r.asked, Code: fmt.Sprint("GAME", r.asked), Agent: name, View: firstBid(1)})
}

// answerAs answers the first worker's next job.
func (r *bridgeRig) answerAs(name string) {
	result := &messages.WorkerResult{Id: r.job().Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_DECIDED, Move: convert.Move(rules.PlaceBid(0)), Agent: name}
	r.game.Send(r.bridge, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Result{Result: result}})
}

func (r *bridgeRig) expectOffer(programs string) {
	r.t.Helper()
	offers := actortest.All[*messages.AgentsOffered](r.k.Admission)
	if got, want := offers[len(offers)-1].Agents, strings.Fields("random beginner heuristic search master "+programs); !slices.Equal(got, want) {
		r.t.Fatalf("offered %q, want %q", got, want)
	}
}

func TestBridgeAsksOnlyAWorkerThatHasTheAgent(t *testing.T) {
	withBridge(t, actortest.Settings{}, []string{"new", "first release"}, func(t *testing.T, r *bridgeRig) {
		r.askFor("master")
		r.expectMoveBy("heuristic")
		r.expectLog(`"reason":"no_agent"`)
		r.askFor("beginner")
		r.expectMoveBy("beginner")

		r.give(0, "search", "master", "mine")
		for _, name := range []string{"master", "mine", "mine", "master", "search", ""} {
			r.askFor(name)
		}
		if newer, older := actortest.All[*messages.WorkerJob](r.workers[0].Probe), actortest.All[*messages.WorkerJob](r.workers[1].Probe); len(newer) != 4 || len(older) != 2 {
			t.Errorf("the newer worker got %d jobs and the older %d, want 4 and the other 2", len(newer), len(older))
		}
	})
}

func TestBridgeOffersTheProgramsOfTheWorkersThatAnswer(t *testing.T) {
	withBridge(t, actortest.Settings{}, []string{"a", "b"}, func(_ *testing.T, r *bridgeRig) {
		r.give(0, "search", "yours", "both", "<b>bold</b>", strings.Repeat("x", 33))
		r.give(1, "mine", "both")
		r.expectOffer("both mine yours")
		r.workers[0].silent <- struct{}{}
		r.k.Advance(3 * time.Second)
		r.expectOffer("both mine")
	})
}

func TestBridgeWarnsOnceOfADefaultAgentThatNoWorkerHas(t *testing.T) {
	withBridge(t, actortest.Settings{"AI_AGENT": "mine"}, []string{"a", "b"}, func(t *testing.T, r *bridgeRig) {
		expectWarnings := func(want int) {
			t.Helper()
			r.k.Advance(5 * time.Second)
			if got := strings.Count(r.k.Log(), "no worker has AI_AGENT"); got != want {
				t.Fatalf("%d warnings, want %d", got, want)
			}
		}
		expectWarnings(1)
		r.give(1, "search", "mine")
		expectWarnings(1)
		r.give(1, "search")
		expectWarnings(2)
	})
}

func TestBridgeCountsOnlySoManyProgramsByName(t *testing.T) {
	withBridge(t, actortest.Settings{}, []string{"a"}, func(_ *testing.T, r *bridgeRig) {
		r.askFor("search")
		r.answerAs("never_listed")
		r.expectMoveBy("other")
		for i := range 70 {
			name := fmt.Sprint("model_", i)
			r.give(0, name)
			r.askFor(name)
			r.answerAs(name)
			if i >= 64 {
				name = "other"
			}
			r.expectMoveBy(name)
		}
	})
}
