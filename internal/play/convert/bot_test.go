package convert_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
)

func TestBotViewReadsBack(t *testing.T) {
	rulestest.EveryKindOfGame(t, 1, func(t *testing.T, steps steps) {
		for step := range steps {
			if step.Deal != nil {
				continue
			}
			want := step.Before.View(step.Before.Turn())
			got, err := convert.FromBotView(overTheWire(convert.BotView(want)))
			if got != want || err != nil {
				t.Fatalf("got\n%+v, want\n%+v: %v", got, want, err)
			}
		}
	})
}

func midRound() *messages.BotView {
	g := rulestest.Round(rules.Options{}, "red_7 blue_9 jester | red_2 green_4 blue_3 | wizard blue_1 red_5", "green_5",
		"1 0 2 blue_9 blue_3 wizard red_5")
	return convert.BotView(g.View(0))
}

func TestABotViewThatIsNonsenseIsRefused(t *testing.T) {
	type view = messages.BotView
	for name, spoil := range map[string]func(*view){
		"empty":                    func(v *view) { v.Reset() },
		"two seats":                func(v *view) { v.Bids, v.Scores = v.Bids[:2], v.Scores[:2] },
		"seven seats":              func(v *view) { v.Bids, v.Scores = make([]int32, 7), make([]int32, 7) },
		"scores missing":           func(v *view) { v.Scores = nil },
		"a seat beyond the table":  func(v *view) { v.Seat = 3 },
		"a seat out of turn":       func(v *view) { v.Seat = 1 },
		"a negative dealer":        func(v *view) { v.Dealer = -1 },
		"more cards than the deck": func(v *view) { v.Cards = 21 },
		"a finished game":          func(v *view) { v.Phase = messages.Phase_PHASE_FINISHED },
		"plays during the bids":    func(v *view) { v.Phase = messages.Phase_PHASE_BIDDING },
		"options that exclude":     func(v *view) { v.Options.HiddenBids, v.Options.UnevenBids = true, true },
		"the wrong trump":          func(v *view) { v.Trump = messages.Trump_TRUMP_RED.Enum() },
		"nothing turned":           func(v *view) { v.Turned, v.Trump = nil, nil },
		"a bid missing":            func(v *view) { v.Bids[1] = -1 },
		"a bid above the hand":     func(v *view) { v.Bids[1] = 4 },
		"no hand":                  func(v *view) { v.Hand = nil },
		"an unknown card":          func(v *view) { v.Hand[0] = 99 },
		"a card held and played":   func(v *view) { v.Hand[0] = v.Plays[0] },
		"a suit not followed":      func(v *view) { v.Plays[2], v.Plays[3] = messages.Card_CARD_GREEN_1, messages.Card_CARD_BLUE_1 },
		"too many plays":           func(v *view) { v.Plays = slices.Repeat(v.Plays, 16) },
	} {
		v := midRound()
		if spoil(v); proto.Equal(v, midRound()) {
			t.Errorf("%s: nothing was spoiled", name)
		}
		if _, err := convert.FromBotView(v); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	if _, err := convert.FromBotView(nil); err == nil {
		t.Error("nil: accepted")
	}
}

// decideIfAccepted checks the promise of FromBotView: on whatever it accepts, every agent finds a legal move.
func decideIfAccepted(t *testing.T, m *messages.BotView) (accepted bool) {
	v, err := convert.FromBotView(m)
	if err != nil {
		return false
	}
	for _, a := range []agent.Agent{agent.Random{}, agent.Heuristic{}, agent.Search{Budget: 1}} {
		if move := a.Decide(&v, 1, time.Time{}); v.Check(move) != nil {
			t.Fatalf("%T plays %s on %v", a, move, m)
		}
	}
	return true
}

func TestADamagedBotViewIsRefusedOrPlayable(t *testing.T) {
	rng, accepted := rand.New(rand.NewPCG(1, 1)), 0
	for seats := rules.MinSeats; seats <= rules.MaxSeats; seats++ {
		for step := range rulestest.Steps(seats, rules.Options{Quick: true, UnevenBids: seats == 3, HiddenBids: seats == 5}, 1) {
			m := convert.BotView(step.Before.View(step.Before.Turn()))
			numbers := []*int32{&m.Seat, &m.Round, &m.Cards, &m.Dealer, (*int32)(&m.Phase), (*int32)(m.Turned), (*int32)(m.Trump)}
			for seat := range seats {
				numbers = append(numbers, &m.Bids[seat], &m.Scores[seat])
			}
			for _, cards := range [][]messages.Card{m.Hand, m.Plays} {
				for i := range cards {
					numbers = append(numbers, (*int32)(&cards[i]))
				}
			}
			if n := numbers[rng.IntN(len(numbers))]; n != nil {
				*n = [...]int32{*n + 1, *n - 1, *n + 256, rng.Int32N(56), -1, math.MaxInt32, math.MinInt32}[rng.IntN(7)]
			}
			if decideIfAccepted(t, m) {
				accepted++
			}
		}
	}
	if accepted < 100 {
		t.Errorf("only %d views reached the agents", accepted)
	}
}

func FuzzBotView(f *testing.F) {
	for step := range rulestest.Steps(3, rules.Options{Rounds: 3}, 1) {
		f.Add(rulestest.Must(proto.Marshal(convert.BotView(step.After.View(step.After.Turn())))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if m := new(messages.BotView); proto.Unmarshal(data, m) == nil {
			decideIfAccepted(t, m)
		}
	})
}
