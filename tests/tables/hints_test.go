package tables

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// alone returns Ann in turn, in a game against two bots.
func alone(t *testing.T, s *rig.Inside) *person {
	t.Helper()
	return arrive(t, s).do(&messages.CreateLobby{Name: "Ann"}, &messages.AddBot{}, &messages.AddBot{}, &messages.SetOptions{Rounds: new(int32(3))}, &messages.StartGame{})
}

func inTurn(a, b *person) (asked, other *person) {
	if rig.AnyMove(a.catchUp().game) != nil {
		return a, b.catchUp()
	}
	return b.catchUp(), a
}

func (p *person) getHint() *messages.GetHint { return &messages.GetHint{Seq: new(p.game.Seq)} }

// hearsAfter wants exactly these messages, and no notice counts, by the time that every wait has run out.
func (p *person) hearsAfter(action func(), want string) {
	p.t.Helper()
	p.heard = nil
	action()
	wait(15 * time.Second)
	if got := strings.Join(p.catchUp().heard, " "); got != want {
		p.t.Fatalf("heard %q, want %q; errors: %v", got, want, p.errors)
	}
}

// coachFaults counts the questions that reach the pool, and has an actor panic on the coach's messages.
type coachFaults struct {
	questions atomic.Int32
	panics    atomic.Int32
	kind      string
	// hang keeps the pool from answering until it is closed.
	hang chan struct{}
}

func (f *coachFaults) intercept(kind string, _ *actor.PID, message any) {
	request, _ := message.(*messages.Request)
	envelope, _ := message.(*messages.WorkerEnvelope)
	_, analyse := message.(*messages.Analyse)
	if kind == f.kind && (request.GetMessage().GetGetHint() != nil || analyse) && f.panics.Add(-1) >= 0 {
		panic("cursed")
	}
	if kind == "pool" && envelope.GetAnalyse() != nil {
		if f.questions.Add(1); f.hang != nil {
			<-f.hang
		}
	}
}

func (f *coachFaults) run(t *testing.T, test func(t *testing.T, s *rig.Inside)) {
	t.Helper()
	rig.Virtual(t, server.Seams{Intercept: f.intercept}, rig.Fast.With(rig.Roomy), test)
}

func TestAHintValuesEveryLegalMoveInBothEncodings(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann := alone(t, s)
		for ann.game.Phase != messages.Phase_PHASE_FINISHED {
			var hints []*messages.Hint
			for _, json := range []bool{true, false} {
				dialer := s.Dialer()
				dialer.JSON = json
				ann.Client = dialer.Hello(t, ann.token)
				ann.catchUp().Send(ann.getHint())
				hints = append(hints, rig.Expect[*messages.Hint](t, ann.Client))
			}
			hint, g := hints[0], ann.game
			bestFirst := slices.IsSortedFunc(hint.Moves, func(a, b *messages.HintedMove) int { return cmp.Compare(b.Points, a.Points) })
			legal := len(g.LegalSuits) + len(g.LegalBids) + len(slices.Compact(slices.Clone(g.LegalCards)))
			if !proto.Equal(hint, hints[1]) || hint.Seq != g.Seq || len(hint.Moves) != legal || !bestFirst {
				t.Fatalf("%v and %v for %v", hint, hints[1], g)
			}
			play(g.Seq+1, ann)
		}
		ann.wasTold("")
		ann.refusedFor(ann.getHint(), "game_over")
	})
}

func TestAmongPeopleAHintNeedsTheOptionAndTheTableIsTold(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 1)
		asked, _ := inTurn(ann, ben)
		asked.refusedFor(asked.getHint(), "hints_off")
		play(theEnd, ann, ben)

		ann.do(&messages.ReturnToLobby{}, &messages.SetOptions{Hints: new(true)}, &messages.StartGame{})
		asked, other := inTurn(ann, ben)
		asked.notices, other.notices = nil, nil
		other.refused(other.getHint(), messages.ErrorCode_ERROR_CODE_NOT_YOUR_TURN)
		asked.refused(&messages.GetHint{Seq: new(asked.game.Seq + 1)}, messages.ErrorCode_ERROR_CODE_STALE)
		asked.refused(&messages.GetHint{}, badMessage)
		other.hearsAfter(func() { asked.hearsAfter(func() { asked.do(asked.getHint(), asked.getHint()) }, "Hint Hint") }, "")
		other.wasTold("hint " + asked.lobby.Seats[asked.lobby.GetYou()].Name)

		watcher := arrive(t, s).do(&messages.WatchLobby{Code: ann.lobby.Code})
		watcher.refusedFor(asked.getHint(), "not_seated")
	})
}

func TestAHintIsComputedOnceForATurn(t *testing.T) {
	var f coachFaults
	f.run(t, func(t *testing.T, s *rig.Inside) {
		ann := alone(t, s)
		for range 10 {
			ann.hearsAfter(func() { ann.SendNumbered(7, ann.getHint()) }, "Hint Ack")
		}
		if n := f.questions.Load(); n != 1 {
			t.Errorf("the pool was asked %d times", n)
		}
	})
}

func TestAHintIsAnsweredOnceThroughPanics(t *testing.T) {
	for _, c := range []struct {
		kind   string
		panics int32
		want   string
	}{
		{"bridge", 1, "Hint Ack"},
		{"bridge", always, "Error"},
		{"game", 1, "Scoreboard GameState Hint Ack"},
		{"game", always, "Scoreboard GameState Scoreboard GameState Error"},
	} {
		f := coachFaults{kind: c.kind}
		f.panics.Store(c.panics)
		f.run(t, func(t *testing.T, s *rig.Inside) {
			ann := alone(t, s)
			ann.hearsAfter(func() { ann.SendNumbered(7, ann.getHint()) }, c.want)
			ann.errors = nil
			play(theEnd, ann)
			ann.expectTheEnd()
		})
	}
}

func TestAHintReachesAParkedGame(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann := alone(t, s)
		if wait(11 * time.Minute); s.Health().ActiveGames != 0 {
			t.Fatal("the game is not parked")
		}
		ann.catchUp().Send(ann.getHint())
		rig.Expect[*messages.Hint](t, ann.Client)
	})
}

func TestASlowHintHoldsUpNoMove(t *testing.T) {
	var f coachFaults
	f.run(t, func(t *testing.T, s *rig.Inside) {
		f.hang = make(chan struct{})
		defer close(f.hang)
		ann := alone(t, s)
		for id := range int32(5) {
			ann.SendNumbered(1+id, ann.getHint())
		}
		ann.refusedFor(nil, "hint_pending")
		ann.SendNumbered(6, rig.AnyMove(ann.game))
		if ann.catchUp(); !slices.Equal(ann.acks, []int32{6}) || len(ann.errors) != 4 || ann.errors[3].Code != messages.ErrorCode_ERROR_CODE_STALE {
			t.Errorf("acks %v, errors %v", ann.acks, ann.errors)
		}
	})
}

func TestAnOverloadedServerRefusesHintsAndTheGameGoesOn(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann := alone(t, s)
		s.Env.System.Root.Send(s.Env.Bridge, &messages.NodeStatus{Status: &messages.ServerStatus{Load: messages.Load_LOAD_OVERLOADED}})
		ann.refusedFor(ann.getHint(), "coach_busy")
		play(theEnd, ann)
		ann.expectTheEnd()
	})
}
