package tables

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestStandInsAndTheTurnLimitFinishAGameOfVariants(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		eve := arrive(t, s).do(&messages.WatchLobby{Code: ann.lobby.Code})
		ann.do(&messages.SetOptions{TurnSeconds: new(int32(1)), Forehead: new(true), SecretBids: new(true),
			SpecialCards: rig.AllSpecialCards()}, &messages.StartGame{})
		// Ben's stand-in plays for him. Ann is there, and lets each of her turns run out.
		ben.Drop()
		go func() {
			for _, err := ann.Next(time.Hour); err == nil; _, err = ann.Next(time.Hour) {
				continue
			}
		}()

		phases, state := map[messages.Phase]bool{}, &messages.GameState{}
		for state.Phase != messages.Phase_PHASE_FINISHED {
			state = rig.Expect[*messages.GameState](t, eve.Client)
			phases[state.Phase] = true
			showsSecret := func(seat *messages.GameSeat) bool {
				return len(seat.Hand) > 0 || seat.Bid != nil && state.Phase != messages.Phase_PHASE_FINISHED
			}
			if slices.ContainsFunc(state.Seats, showsSecret) || len(state.Hand) > 0 || state.Passed != 0 || state.Received != 0 {
				t.Fatalf("a watcher sees %v", state)
			}
		}
		if !phases[messages.Phase_PHASE_PASSING] || !phases[messages.Phase_PHASE_CHANGING_BID] {
			t.Errorf("the game had only the phases %v", phases)
		}

		eve.Send(&messages.GetRecord{})
		total := 0
		for round, err := range record.Replay(strings.NewReader(rig.Expect[*messages.GameRecord](t, eve.Client).Text)) {
			if err != nil {
				t.Fatal(err)
			}
			total += round.Scores[0]
		}
		if total != int(state.Seats[0].Score) {
			t.Errorf("Ann has %d points, and the record gives her %d", state.Seats[0].Score, total)
		}
	})
}

func TestAFirstGameIsDealtForItsHost(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"}, &messages.AddBot{}, &messages.AddBot{},
			&messages.SetOptions{FirstGame: new(true)}, &messages.StartGame{})
		var lessons []messages.Card
		for round := int32(1); round <= 3; round++ {
			lessons = append(lessons, slices.DeleteFunc(ann.game.Hand, func(c messages.Card) bool { return c < messages.Card_CARD_WIZARD })...)
			for ann.game.Round == round && ann.game.Phase != messages.Phase_PHASE_FINISHED {
				play(ann.game.Seq+1, ann)
			}
		}
		if ann.expectTheEnd(); !slices.Equal(lessons, []messages.Card{messages.Card_CARD_WIZARD, messages.Card_CARD_JESTER}) {
			t.Errorf("besides suit cards, Ann was dealt %v", lessons)
		}
	})
}
