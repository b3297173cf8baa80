package crashes

import (
	"sync"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// moment names what the variants ask of the seat, or is empty.
func moment(s *messages.GameState) string {
	before := s.Seats[(int(s.GetYou())+len(s.Seats)-1)%len(s.Seats)]
	switch {
	case rig.AnyMove(s) == nil:
		return ""
	case len(before.Hand) > 0 && before.BidHidden:
		return "a secret bid with a card on the forehead"
	case s.Phase == messages.Phase_PHASE_CHOOSING_TRUMP && s.Swap != nil:
		return "the Werewolf's trump"
	case before.Picked:
		return "passing, after another seat has picked"
	case s.Phase == messages.Phase_PHASE_CHANGING_BID:
		return "the Cloud's change"
	}
	return ""
}

// In twenty rounds, the chance that one of the moments never comes is below one in a million.
func TestAKillInEachPhaseOfTheVariantsLosesNothing(t *testing.T) {
	t.Parallel()
	s := rig.Serve(t, rig.Fast, rig.Roomy)
	inJSON := s.Dialer()
	inJSON.JSON = true

	var mu sync.Mutex
	killedAt := map[string]bool{}
	var owed [3]*messages.GameState // what a player must be shown again
	table := rig.Play(t, rig.Plan{
		Humans:  []rig.Dialer{inJSON, s.Dialer(), inJSON},
		Options: &messages.SetOptions{Forehead: new(true), SecretBids: new(true), SpecialCards: rig.AllSpecialCards()},
		OnMessage: func(player int, message proto.Message, c *rig.Client) {
			state, ok := proto.Clone(message).(*messages.GameState)
			if !ok {
				return
			}
			state.TurnElapsedMs = nil
			mu.Lock()
			defer mu.Unlock()
			if owed[player] != nil && !proto.Equal(state, owed[player]) {
				t.Errorf("killed at\n%v, and back at\n%v", owed[player], state)
			}
			owed[player] = nil
			if now := moment(state); now != "" && !killedAt[now] {
				killedAt[now], owed[player] = true, state
				s.Kill()
				c.Drop()
				s.Start()
			}
		},
	})
	table.Wait()
	mu.Lock()
	defer mu.Unlock()
	if len(killedAt) != 4 {
		t.Errorf("killed only at %v", killedAt)
	}
}
