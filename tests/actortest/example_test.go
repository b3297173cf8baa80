package actortest_test

import (
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func TestABotMovesAfterItsDelay(t *testing.T) {
	actortest.Run(t, actortest.Settings{"AI_MOVE_DELAY": "1s"}, func(t *testing.T, k *actortest.Kit) {
		ann := k.Probe("ann")
		k.Game(actortest.Deal{Dealer: 0, Hands: []string{"red_7", "wizard", "blue_2"}, Turned: "green_5"}, ann, nil, nil)
		ann.Clear()

		question := actortest.Expect[*messages.DecideMove](k.Bridge)
		k.Bridge.Reply(&messages.MoveDecided{Id: question.Id, Move: &messages.Move{Kind: &messages.Move_Bid{Bid: 1}}})
		actortest.ExpectNone[*messages.Commit](k.Journal)

		k.Advance(time.Second)
		actortest.ExpectNone[*messages.GameState](ann) // not before it is stored
		k.Store()
		if state := actortest.Expect[*messages.GameState](ann); state.Seats[1].GetBid() != 1 {
			t.Errorf("Ann sees %v", state)
		}
	})
}
