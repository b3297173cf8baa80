package tables

import (
	"slices"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestOnlyTheActorsOnTheWayOfAPersonsMoveHaveHighPriority(t *testing.T) {
	stalling(t, rig.Settings{"AI_MOVE_DELAY": "1"}, func(t *testing.T, s *rig.Inside, stall func(time.Duration)) {
		expectHighPriority := func(when string, want ...string) {
			t.Helper()
			var kinds []string
			for _, entry := range s.Env.System.Tree() {
				if entry.Hurried && entry.Kind != "connections" {
					kinds = append(kinds, entry.Kind)
				}
			}
			if slices.Sort(kinds); !slices.Equal(kinds, want) {
				t.Errorf("%s: %v", when, kinds)
			}
		}
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"}, &messages.AddBot{}, &messages.AddBot{}, &messages.StartGame{})
		// A bot bids after her, unless she has dealt.
		for rig.AnyMove(ann.catchUp().game) == nil || len(ann.game.LegalBids) == 0 || ann.game.Dealer == 0 {
			if move := rig.AnyMove(ann.game); move != nil {
				ann.do(move)
			}
		}
		expectHighPriority("while she is asked", "connection", "game", "journal")
		wait(11 * time.Minute)
		expectHighPriority("while the game is parked", "journal")
		ann.comeBack()
		stall(time.Second)
		ann.do(rig.AnyMove(ann.game))
		expectHighPriority("while her move is stored", "connection", "game", "journal")
		wait(time.Second)
		expectHighPriority("in a bot's turn", "journal")
	})
}
