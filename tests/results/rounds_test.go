package results

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func replayOf(t *testing.T, s *rig.Inside, id string, round int32, query string) *messages.RoundReplay {
	t.Helper()
	replay := &messages.RoundReplay{}
	answer := wantStatus(t, &s.Site, http.StatusOK, fmt.Sprintf("%s/rounds/%d?%s", id, round, query), "Accept", "application/x-protobuf")
	check(t, proto.Unmarshal(answer.Body, replay))
	return replay
}

func TestAReplayShowsEachPositionAsTheSeatSawIt(t *testing.T) {
	for name, options := range map[string]*messages.SetOptions{
		"classic":                     {},
		"hidden bids":                 {HiddenBids: new(true), Quick: new(true)},
		"secret bids on the forehead": {SecretBids: new(true), Forehead: new(true)},
		"special cards": {SpecialCards: &messages.CardList{Cards: []messages.Card{messages.Card_CARD_DRAGON, messages.Card_CARD_FAIRY, messages.Card_CARD_BOMB,
			messages.Card_CARD_WEREWOLF, messages.Card_CARD_JUGGLER, messages.Card_CARD_CLOUD, messages.Card_CARD_SHAPESHIFTER}}},
	} {
		t.Run(name, func(t *testing.T) {
			virtual(t, rig.Settings{"AI_MOVE_DELAY": "0.1"}, func(t *testing.T, s *rig.Inside) {
				options.Rounds = new(int32(8))
				h := sit(t, s.Dialer(), options)
				final, seq := h.play(nil), int32(0)
				for round := int32(1); round <= final.Rounds; round++ {
					replay := replayOf(t, s, final.GetResult(), round, "seat=0")
					moves, last := replay.Positions[:len(replay.Positions)-1], replay.Positions[len(replay.Positions)-1]
					for _, p := range moves {
						live := h.seen[seq]
						live.TurnElapsedMs, live.PausesLeft = nil, 0
						if !proto.Equal(p.State, live) || p.GetSeat() != live.GetTurn() || p.Move == nil {
							t.Fatalf("the replay has\n%v\nand the player saw\n%v", p, live)
						}
						if live.Phase == messages.Phase_PHASE_BIDDING && len(p.Hands[0].Cards) != int(live.Cards) {
							t.Fatalf("the player's hand is not open: %v", p)
						}
						if card := p.Move.GetCard(); card != 0 && !slices.Contains(p.Hands[p.GetSeat()].Cards, card) {
							t.Fatalf("the card that is played is not in the open hand: %v", p)
						}
						seq++
					}
					scored := replay.Scoreboard.Rounds[round-1]
					if end := last.State; last.Move != nil || end.Round != round || end.Turn != nil || end.LastTrick == nil || end.Phase == 0 ||
						end.Seats[1].GetBid() != scored.Bids[1] || end.Seats[1].Tricks != scored.Tricks[1] {
						t.Fatalf("round %d ends with %v", round, last)
					}
				}
				if seq != final.Seq {
					t.Errorf("the replay has %d moves, and the game had %d", seq, final.Seq)
				}
			})
		})
	}
}

func TestARoundIsJSONUnlessProtobufIsAskedForAndRefusesWhatIsNotThere(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		id := sit(t, s.Dialer(), rounds(1)).play(nil).GetResult()
		var replay struct {
			Positions []struct {
				State struct {
					Phase string
					You   *int
					Hand  []string
				}
				Hands []struct{ Cards []string }
			}
		}
		check(t, json.Unmarshal(wantStatus(t, &s.Site, http.StatusOK, id+"/rounds/1").Body, &replay))
		first, last := replay.Positions[0], replay.Positions[len(replay.Positions)-1]
		if first.State.You != nil || len(first.State.Hand) > 0 || len(first.Hands[2].Cards) != 1 || last.State.Phase != "finished" {
			t.Errorf("a watcher gets %+v", replay)
		}
		for _, route := range []string{"/rounds/0", "/rounds/2", "/rounds/-1", "/rounds/one", "/rounds/99999999999999999999", "/hands", "x"} {
			wantStatus(t, &s.Site, http.StatusNotFound, id+route)
		}
		for _, seat := range []string{"3", "-1", "me"} {
			wantStatus(t, &s.Site, http.StatusBadRequest, id+"/rounds/1?seat="+seat)
		}
	})
}
