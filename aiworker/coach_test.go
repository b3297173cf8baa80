package aiworker_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

// analyse asks for a hint, or with a move for a job of a review.
func (r *poolRig) analyse(id uint64, view *messages.BotView, made *messages.Move, left time.Duration) {
	question := &messages.Analyse{Id: id, View: view, Made: made, TimeLeftUs: left.Microseconds()}
	r.bridge.Send(r.pool, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Analyse{Analyse: question}})
}

func legalFirstMove() *messages.Move {
	view, _ := convert.FromBotView(firstTurn())
	return convert.Move(view.Moves()[0])
}

// expectInOrder compares all answers since the last call, such as "move, 2 done".
func (r *poolRig) expectInOrder(want string) {
	r.t.Helper()
	var got []string
	for _, e := range actortest.All[*messages.WorkerEnvelope](r.bridge) {
		if analysed := e.GetAnalysed(); analysed != nil {
			got = append(got, fmt.Sprint(analysed.Id, " ", strings.ToLower(strings.TrimPrefix(analysed.Outcome.String(), "ANALYSIS_OUTCOME_"))))
		} else if e.GetResult().Outcome == messages.WorkerOutcome_WORKER_OUTCOME_DECIDED {
			got = append(got, "move")
		}
	}
	if strings.Join(got, ", ") != want {
		r.t.Fatalf("got %q, want %q", strings.Join(got, ", "), want)
	}
}

func TestMovesGoBeforeHintsAndHintsBeforeReviews(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(10 * time.Millisecond)
		r.ask(1, 5*time.Second)
		r.analyse(1, firstTurn(), legalFirstMove(), time.Second)
		r.analyse(2, firstTurn(), nil, time.Second)
		r.analyse(3, firstTurn(), nil, time.Second)
		r.ask(1, 5*time.Second)
		r.k.Advance(time.Second)
		r.expectInOrder("move, move, 2 done, 3 done, 1 done")
	})
}

func TestTheCoachsQueueIsBoundedAndCostsTheBotsNoPlace(t *testing.T) {
	withPool(t, actortest.Settings{"AI_MAX_QUEUE": "4", "AI_DEGRADE_QUEUE": "2"}, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(time.Second)
		r.ask(1, 5*time.Second)
		for id := range uint64(33) {
			r.analyse(id, firstTurn(), legalFirstMove(), time.Minute)
		}
		r.analyse(100, firstTurn(), nil, 500*time.Millisecond)
		r.ask(1, 5*time.Second)
		r.expectInOrder("32 no_room")
		r.k.Advance(1999 * time.Millisecond)
		r.expectInOrder("100 no_room, move")
	})
}

func TestAQuestionThatMakesNoSenseFails(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.analyse(1, nil, nil, time.Second)
		r.analyse(2, firstTurn(), convert.Move(rules.PlaceBid(7)), time.Second)
		r.analyse(3, firstTurn(), nil, time.Second)
		r.expectInOrder("1 failed, 2 failed, 3 done")
	})
}

func TestAPoolThatRestartsRefusesTheAnalysesThatItHolds(t *testing.T) {
	withPool(t, nil, 0, func(_ *testing.T, r *poolRig) {
		r.agentTakes(time.Second)
		r.ask(1, 5*time.Second)
		r.analyse(1, firstTurn(), nil, time.Minute)
		r.k.Crash("pool")
		r.bridge.Send(r.pool, &messages.Alarm{})
		r.k.Advance(500 * time.Millisecond)
		r.expectInOrder("1 no_room")
	})
}
