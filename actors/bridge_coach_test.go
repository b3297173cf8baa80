package actors_test

import (
	"slices"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

const (
	analysisDone   = messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE
	analysisNoRoom = messages.AnalysisOutcome_ANALYSIS_OUTCOME_NO_ROOM
	analysisFailed = messages.AnalysisOutcome_ANALYSIS_OUTCOME_FAILED
)

// withCoach is a bridge with one worker, which has a coach.
func withCoach(t *testing.T, settings actortest.Settings, test func(*testing.T, *bridgeRig)) {
	t.Helper()
	withBridge(t, settings, []string{"a"}, func(t *testing.T, r *bridgeRig) {
		r.workers[0].coach.Store(true)
		r.k.Advance(time.Second)
		test(t, r)
	})
}

func (r *bridgeRig) askHint() uint64 {
	r.asked++
	r.game.Send(r.bridge, &messages.Analyse{Id: r.asked, View: firstBid(1)})
	return r.asked
}

func (r *bridgeRig) askReview() {
	r.asked++
	r.game.Send(r.bridge, &messages.Analyse{Id: r.asked, View: firstBid(1), Made: convert.Move(rules.PlaceBid(0))})
}

func (r *bridgeRig) judgeBids(id uint64, bids ...int) {
	answer := &messages.Analysed{Id: id, Outcome: analysisDone}
	for _, bid := range bids {
		answer.Moves = append(answer.Moves, &messages.JudgedMove{Move: convert.Move(rules.PlaceBid(bid)), Verdict: messages.Grade_GRADE_GOOD})
	}
	r.game.Send(r.bridge, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Analysed{Analysed: answer}})
}

// expectAnalyses wants that many questions to have reached the first worker, and these answers to have come.
func (r *bridgeRig) expectAnalyses(sent int, answers ...messages.AnalysisOutcome) {
	r.t.Helper()
	questions, got := actortest.All[*messages.Analyse](r.workers[0].Probe), actortest.All[*messages.Analysed](r.game)
	if len(questions) != sent || !slices.EqualFunc(got, answers, func(a *messages.Analysed, want messages.AnalysisOutcome) bool { return a.Outcome == want }) {
		r.t.Fatalf("%d were sent and the answers are %v, want %d and %v", len(questions), got, sent, answers)
	}
}

func TestBridgeSendsNoAnalysisToAWorkerOfTheFirstRelease(t *testing.T) {
	withBridge(t, actortest.Settings{}, []string{"first release"}, func(_ *testing.T, r *bridgeRig) {
		r.askHint()
		r.askReview()
		r.expectAnalyses(0, analysisNoRoom, analysisNoRoom)
	})
}

func TestBridgeRefusesReviewsFirstAndThenHints(t *testing.T) {
	withCoach(t, actortest.Settings{}, func(_ *testing.T, r *bridgeRig) {
		r.game.Send(r.bridge, &messages.NodeStatus{Status: &messages.ServerStatus{Load: messages.Load_LOAD_BUSY}})
		r.askReview()
		r.expectAnalyses(0, analysisNoRoom)
		r.askHint()
		r.expectAnalyses(1)
		r.game.Send(r.bridge, &messages.NodeStatus{Status: &messages.ServerStatus{Load: messages.Load_LOAD_OVERLOADED}})
		r.askHint()
		r.expectAnalyses(0, analysisNoRoom)
	})
}

func TestReviewsTakeNoPlaceOfAHintOrAMove(t *testing.T) {
	withCoach(t, actortest.Settings{"AI_MAX_INFLIGHT": "1"}, func(_ *testing.T, r *bridgeRig) {
		for range 9 {
			r.askReview()
		}
		r.expectAnalyses(8, analysisNoRoom)
		r.askHint()
		r.expectAnalyses(1)
		r.ask()
		r.job()
	})
}

func TestBridgeAsksOnceAndChecksTheAnalysis(t *testing.T) {
	withCoach(t, actortest.Settings{}, func(_ *testing.T, r *bridgeRig) {
		id := r.askHint()
		r.game.Send(r.bridge, &messages.Analyse{Id: id, View: firstBid(1)})
		r.judgeBids(id, 1, 0)
		r.judgeBids(id, 1, 0)
		r.expectAnalyses(1, analysisDone)
		for _, bids := range [][]int{{}, {0}, {0, 0}, {0, 1, 2}} {
			r.judgeBids(r.askHint(), bids...)
			r.expectAnalyses(1, analysisFailed)
		}
	})
}

func TestALostAnalysisIsRefusedAndOpensNoBreaker(t *testing.T) {
	withCoach(t, actortest.Settings{"AI_BREAKER_FAILURES": "1"}, func(_ *testing.T, r *bridgeRig) {
		r.askHint()
		r.k.Advance(4 * time.Second)
		r.expectAnalyses(1, analysisNoRoom)
		r.expectBoard("serving", 1)
		r.askReview()
		r.game.Send(r.bridge, &messages.WorkerLost{Address: r.workers[0].address})
		r.expectAnalyses(1, analysisNoRoom)
	})
}
