//go:build unix

package cluster

import (
	"net/http"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestHintsAndReviewsAreThereOnEveryNode(t *testing.T) {
	_, a, b, d := start(t)
	host := a.Dialer().Hello(t, "")
	host.Send(&messages.CreateLobby{Name: "Ann"})
	host.Send(&messages.AddBot{})
	host.Send(&messages.AddBot{})
	host.Send(&messages.SetOptions{Rounds: new(int32(2))})
	host.Send(&messages.StartGame{})
	rig.Expect[*messages.GameState](t, host)

	afar, state := b.Dialer().Hello(t, host.Welcome.Token), &messages.GameState{Seq: -1}
	for {
		state = rig.Expect(t, afar, func(s *messages.GameState) bool {
			return s.Seq > state.Seq && (rig.AnyMove(s) != nil || s.Phase == messages.Phase_PHASE_FINISHED)
		})
		if state.Phase == messages.Phase_PHASE_FINISHED {
			break
		}
		afar.Send(&messages.GetHint{Seq: &state.Seq})
		rig.Expect[*messages.Hint](t, afar)
		afar.Send(rig.AnyMove(state))
	}

	computed := d.AwaitReview(state, 0)
	if kept := b.AskReview(state, 0); kept.Status != http.StatusOK || string(kept.Body) != computed {
		t.Errorf("another node answers %d: %s", kept.Status, kept.Body)
	}
}
