package reviews

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
	"github.com/wizard/wizard/tests/actortest"
)

// stage is a store in memory and a bridge that takes a second for each answer, for any number of nodes.
type stage struct {
	*actortest.Kit
	t      *testing.T
	bridge *actor.PID
	nodes  []*node
	// outcome is the bridge's, and answered counts the questions that it has done.
	outcome, answered atomic.Int32

	mu         sync.Mutex
	kept       map[key][]byte
	writeFails bool
	// panicsAt counts the writes down to one that panics.
	panicsAt int
}

var game = rulestest.Journal(rulestest.Steps(3, rules.Options{Rounds: 10}, 1))

func withStage(t *testing.T, test func(t *testing.T, s *stage)) {
	t.Helper()
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		s := &stage{Kit: k, t: t, kept: map[key][]byte{}}
		s.answerWith(messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE)
		s.bridge = k.Spawn(supervision.Spec{Kind: "bridge", New: func() actor.Actor { return actor.ReceiveFunc(s.analyse) }})
		defer func() {
			for _, n := range s.nodes {
				n.stop()
			}
		}()
		test(t, s)
	})
}

func (s *stage) answerWith(outcome messages.AnalysisOutcome) { s.outcome.Store(int32(outcome)) }

func (s *stage) analyse(ctx actor.Context) {
	question, ok := ctx.Message().(*messages.Analyse)
	if !ok {
		return
	}
	answer, asker := &messages.Analysed{Id: question.Id, Outcome: messages.AnalysisOutcome(s.outcome.Load())}, ctx.Sender()
	if answer.Outcome != messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE {
		ctx.Respond(answer)
		return
	}
	s.answered.Add(1)
	answer.Moves = []*messages.JudgedMove{{Move: question.Made, Verdict: messages.Grade_GRADE_GOOD}}
	time.AfterFunc(900*time.Millisecond, func() { s.Env.System.Root.Send(asker, answer) })
}

func (s *stage) Review(_ context.Context, id string, seat int) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.kept[key{id, seat}], nil
}

func (s *stage) KeepReview(_ context.Context, id string, seat int, body []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.panicsAt--; s.panicsAt == 0 {
		panic("a bug in the store")
	}
	if s.writeFails {
		return errors.New("the disk is full")
	}
	s.kept[key{id, seat}] = body
	return nil
}

type node struct {
	*Service
	t    *testing.T
	stop func()
}

func (s *stage) start(name string) *node {
	find := func(_ http.ResponseWriter, r *http.Request) (*messages.StoredResult, bool) {
		return &messages.StoredResult{Id: r.PathValue("id"), Names: make([]string, 3), Events: game}, true
	}
	n := &node{t: s.t}
	n.Service, n.stop = Start(Options{Find: find, Store: s, Node: name, Root: s.Env.System.Root, Bridge: s.bridge, Board: s.Env.Board, Log: s.Env.Log})
	s.nodes = append(s.nodes, n)
	return n
}

// want asks for seat 0 of a result, and returns the body.
func (n *node) want(status int, id string) string {
	n.t.Helper()
	request, answer := httptest.NewRequest(http.MethodGet, "/?seat=0", nil), httptest.NewRecorder()
	request.SetPathValue("id", id)
	n.ServeHTTP(answer, request)
	waitHelps := status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests
	if answer.Code != status || waitHelps != (answer.Header().Get("Retry-After") != "") {
		n.t.Fatalf("%s gets %d %v %.100s, want %d", id, answer.Code, answer.Header(), answer.Body, status)
	}
	return answer.Body.String()
}

// wantComputed checks how many reviews' worth of questions the bridge has done.
func (s *stage) wantComputed(reviews int32) {
	s.t.Helper()
	var questions int32
	for step := range rulestest.Steps(3, rules.Options{Rounds: 10}, 1) {
		if view := step.Before.View(0); len(view.Moves()) > 1 {
			questions++
		}
	}
	if got := s.answered.Load(); got != reviews*questions {
		s.t.Errorf("%d questions were answered, and a review has %d", got, questions)
	}
}

func TestAReviewShowsItsProgressAndIsComputedOnce(t *testing.T) {
	withStage(t, func(t *testing.T, s *stage) {
		n := s.start("")
		first := n.want(http.StatusAccepted, "a")
		s.Advance(3 * time.Second)
		if later := n.want(http.StatusAccepted, "a"); first != `{"progress":0}` || later == first {
			t.Errorf("%s, and then %s", first, later)
		}
		s.Advance(time.Minute)
		if n.want(http.StatusOK, "a") != s.start("").want(http.StatusOK, "a") {
			t.Error("it is another after a restart")
		}
		s.wantComputed(1)
	})
}

func TestUnderLoadANewReviewIsRefusedAndOneUnderWayWaits(t *testing.T) {
	withStage(t, func(_ *testing.T, s *stage) {
		n := s.start("")
		n.want(http.StatusAccepted, "kept")
		s.Advance(time.Minute)
		n.want(http.StatusAccepted, "begun")
		s.Advance(2 * time.Second)

		s.Env.Board.Load.Store(int32(messages.Load_LOAD_BUSY))
		s.answerWith(messages.AnalysisOutcome_ANALYSIS_OUTCOME_NO_ROOM)
		n.want(http.StatusServiceUnavailable, "new")
		n.want(http.StatusOK, "kept")
		for range 10 {
			s.Advance(10 * time.Second)
			n.want(http.StatusServiceUnavailable, "begun")
		}

		s.answerWith(messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE)
		s.Advance(20 * time.Second)
		n.want(http.StatusOK, "begun")
		s.wantComputed(2)
	})
}

func TestReviewsThatNobodyWaitsForAreDroppedUnderLoad(t *testing.T) {
	withStage(t, func(_ *testing.T, s *stage) {
		s.answerWith(messages.AnalysisOutcome_ANALYSIS_OUTCOME_NO_ROOM)
		n := s.start("")
		n.want(http.StatusAccepted, "running")
		n.want(http.StatusAccepted, "waiting")
		s.Advance(abandonAfter + 2*time.Second)
		s.answerWith(messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE)
		s.Advance(time.Minute)
		s.wantComputed(0)
		n.want(http.StatusAccepted, "running")
	})
}

func TestAFailedReviewSaysSoAndIsTriedAgainLater(t *testing.T) {
	withStage(t, func(_ *testing.T, s *stage) {
		s.answerWith(messages.AnalysisOutcome_ANALYSIS_OUTCOME_FAILED)
		n := s.start("")
		n.want(http.StatusAccepted, "a")
		s.Advance(time.Second)
		n.want(http.StatusInternalServerError, "a")
		s.Advance(abandonAfter)
		n.want(http.StatusAccepted, "a")
	})
}

// A node of a cluster writes first its claim, and then its progress from another goroutine.
func TestAPanicCostsOneReviewAndNotTheServer(t *testing.T) {
	for write := 1; write <= 2; write++ {
		withStage(t, func(_ *testing.T, s *stage) {
			s.panicsAt = write
			n := s.start("node")
			n.want(http.StatusAccepted, "a")
			n.want(http.StatusAccepted, "b")
			s.Advance(20 * time.Second)
			n.want(http.StatusInternalServerError, "a")
			n.want(http.StatusOK, "b")
		})
	}
}

func TestAReviewThatCannotBeKeptIsStillServed(t *testing.T) {
	withStage(t, func(_ *testing.T, s *stage) {
		s.writeFails = true
		n := s.start("")
		n.want(http.StatusAccepted, "a")
		s.Advance(20 * time.Second)
		n.want(http.StatusOK, "a")
	})
}

func TestOfTheNodesOfAClusterOneComputes(t *testing.T) {
	withStage(t, func(t *testing.T, s *stage) {
		a, b := s.start("a"), s.start("b")
		a.want(http.StatusAccepted, "shared")
		s.Advance(4 * time.Second)
		if body := b.want(http.StatusAccepted, "shared"); body == `{"progress":0}` {
			t.Error("the other node knows of no progress")
		}
		s.Advance(time.Minute)
		b.want(http.StatusOK, "shared")
		s.wantComputed(1)

		a.want(http.StatusAccepted, "orphan")
		s.Advance(2 * time.Second)
		a.stop()
		s.Advance(claimLasts)
		b.want(http.StatusAccepted, "orphan")
		s.Advance(time.Minute)
		b.want(http.StatusOK, "orphan")
	})
}

func TestTheQueueIsBoundedForAnAddressAndForAll(t *testing.T) {
	q, now, asked := newQueue(), time.Now(), 0
	add := func(address string, times int, want string) {
		t.Helper()
		for range times {
			asked++
			if why := q.add(key{fmt.Sprint(asked), 0}, nil, address, now); (why == nil) != (want == "") || why != nil && why.reason != want {
				t.Fatalf("review %d gets %+v, want %q", asked, why, want)
			}
		}
	}
	for range reviewBurst / mostForAddress {
		add("greedy", mostForAddress, "")
		add("greedy", 1, "reviews_rate")
		for j := q.next(now); j != nil; j = q.next(now) {
			q.remove(j)
		}
	}
	add("greedy", 1, "reviews_rate")
	now = now.Add(reviewEvery)
	add("greedy", 1, "")
	for i := range mostJobs - 1 {
		add(fmt.Sprint(i), 1, "")
	}
	add("late", 1, "reviews_full")
	now = now.Add(abandonAfter)
	add("late", 1, "")
}
