package convert_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
)

// cardsIn returns every card that a message names anywhere.
func cardsIn(m proto.Message) (cards []rules.Card) {
	_ = protorange.Range(m.ProtoReflect(), func(p protopath.Values) error {
		field := p.Index(-1).Step.FieldDescriptor()
		if p.Index(-1).Step.Kind() == protopath.ListIndexStep {
			field = p.Index(-2).Step.FieldDescriptor()
		}
		if number, ok := p.Index(-1).Value.Interface().(protoreflect.EnumNumber); ok && field.Enum().Name() == "Card" && field.Name() != "special_cards" {
			c, _ := convert.FromCard(messages.Card(number))
			cards = append(cards, c)
		}
		return nil
	})
	return cards
}

// The test keeps its own account of who has seen which card.
func TestNoMessageHoldsACardOrABidThatItsSeatMayNotSee(t *testing.T) {
	rulestest.EachVariantGame(t, 12, func(t *testing.T, steps steps) {
		var deal rules.Deal
		var shown rules.Hand // to all
		var passed [rules.MaxSeats]rules.Card
		for step := range steps {
			g := &step.After
			switch {
			case step.Deal != nil:
				deal, passed = *step.Deal, [rules.MaxSeats]rules.Card{}
				last := g.View(0).LastTrick
				shown = rulestest.Must(rules.NewHand(last.Cards[:last.Len]...)).With(deal.Turned).With(rules.Werewolf)
			case step.Move.Phase == rules.Passing:
				passed[step.Before.Turn()] = step.Move.Card
			case step.Move.Phase == rules.Playing:
				shown = shown.With(step.Move.Card)
			}
			seats, seat := g.Seats(), g.Seq()%(g.Seats()+1)-1
			allowed, early := shown, g.Phase() == rules.ChoosingTrump || g.Phase() == rules.Bidding
			onForehead := g.Options().Forehead && deal.Hands[0].Len() == 1 && early
			for other := range seats {
				if seat != rules.Nobody && (other == seat) != onForehead {
					allowed = allowed.Plus(deal.Hands[other])
				}
				if (other+1)%seats == seat && passed[other] != rules.NoCard && g.Phase() != rules.Passing {
					allowed = allowed.With(passed[other])
				}
			}
			state, forBot := convert.GameState(g.View(seat)), convert.BotView(g.View(seat))
			for _, c := range slices.Concat(cardsIn(state), cardsIn(forBot)) {
				if c != rules.NoCard && !allowed.Has(c) {
					t.Fatalf("seat %d is shown %s in %v", seat, c, state)
				}
			}
			secret := g.Options().SecretBids && !g.NeedsDeal() && !g.Finished()
			for other := range seats {
				tellsChange := func(c *messages.BidChange) bool { return c != nil && int(c.Seat) == other && c.By != nil }
				told := state.Seats[other].Bid != nil || forBot.Bids[other] != rules.NoBid || tellsChange(state.BidChange) || tellsChange(forBot.BidChange)
				if secret && other != seat && told {
					t.Fatalf("seat %d is told the bid of seat %d in %v", seat, other, state)
				}
			}
		}
	})
}

func inJSON(state *messages.GameState) string {
	return string(rulestest.Must(messages.AppendJSON(nil, &messages.ServerMessage{Kind: &messages.ServerMessage_GameState{GameState: state}})))
}

func TestAClassicGameSendsNothingOfTheVariants(t *testing.T) {
	for step := range rulestest.Steps(4, rules.Options{Quick: true}, 1) {
		state := convert.GameState(step.After.View(step.After.Turn()))
		text := inJSON(state)
		for word := range strings.FieldsSeq(`"as" "swap" "passed" "received" "bid_change" "void_tricks" "void":true "picked" "place" "exact_bids"
			"passing" "changing_bid" "none"] ` + rules.AllSpecials.String()) {
			if strings.Contains(text, word) {
				t.Fatalf("%s in %s", word, text)
			}
		}
	}
}

func TestTheVariantsOnTheWire(t *testing.T) {
	const deal, trick = "juggler red_1 | werewolf red_2 | cloud red_3", "none 1 0 0 juggler:blue "
	anniversary := rules.Options{Specials: rules.AllSpecials}
	for _, c := range []struct {
		options             rules.Options
		deal, turned, moves string
		seat                int
		says                string
	}{
		{anniversary, deal, "bomb", "", 1, `"phase":"choosing_trump" "turned":"werewolf" "legal_suits":["red","blue","green","yellow","none"] "swap":{"seat":1,"took":"bomb"}`},
		{anniversary, deal, "bomb", trick, 1, `"trick":[{"seat":0,"card":"juggler","as":"blue"}]`},
		{anniversary, deal, "bomb", trick + "bomb cloud:blue", 2, `"phase":"passing" "winner":2,"void":true "legal_cards":["red_3"] "void_tricks":1`},
		{anniversary, deal, "bomb", trick + "bomb cloud:blue pass:red_3", 2, `"hand":["red_3"] "passed":"red_3" "picked":true}]`},
		{anniversary, deal, "jester", trick + "jester cloud:blue pass:red_3 pass:red_1 pass:red_2", 2, `"phase":"changing_bid" "legal_bids":[1] "received":"red_2"`},
		{anniversary, deal, "jester", trick + "jester cloud:blue pass:red_3 pass:red_1 pass:red_2 1", 0, `"bid_change":{"seat":2,"by":1}`},
		{rules.Options{Forehead: true, SecretBids: true}, "red_1 | red_2 | red_3", "jester", "1", 1, `"hand":[],"trick" "hand":["red_1"],"bid_hidden":true} "hand":[]} "hand":["red_3"]}`},
		{rules.Options{UnevenBids: true}, "red_1 | red_2 | red_3", "jester", "0 0", 2, `"barred_bid":{"bid":1,"option":"uneven_bids"}`},
		{rules.Options{Tournament: true}, "red_1 | red_2 | red_3", "jester", "0 1 1 red_1 red_2 red_3", 0, `"place":2,"exact_bids":1} "place":3} "place":1,"exact_bids":1}`},
	} {
		state := convert.GameState(rulestest.Round(c.options, c.deal, c.turned, c.moves).View(c.seat))
		text := inJSON(state)
		for part := range strings.FieldsSeq(c.says) {
			if !strings.Contains(text, part) {
				t.Errorf("after %q, %s is not in %s", c.moves, part, text)
			}
		}
	}
}

func TestADamagedBotViewOfAVariantIsRefusedOrPlayable(t *testing.T) {
	rng, accepted := rand.New(rand.NewPCG(1, 1)), 0
	rulestest.EachVariantGame(t, 8, func(t *testing.T, steps steps) {
		for step := range steps {
			m := convert.BotView(step.Before.View(step.Before.Turn()))
			numbers := []*int32{&m.Seat, &m.Round, &m.Cards, &m.Dealer, (*int32)(&m.Phase), (*int32)(m.Turned), (*int32)(&m.Passed), (*int32)(&m.Received)}
			if m.Swap != nil {
				numbers = append(numbers, &m.Swap.Seat, (*int32)(&m.Swap.Took))
			}
			if m.BidChange != nil {
				numbers = append(numbers, &m.BidChange.Seat, m.BidChange.By)
			}
			for i := range m.PlaysAs {
				numbers = append(numbers, (*int32)(&m.PlaysAs[i]))
			}
			for i := range m.Foreheads {
				numbers = append(numbers, (*int32)(&m.Foreheads[i]))
			}
			if n := numbers[rng.IntN(len(numbers))]; n != nil {
				*n = [...]int32{*n + 1, *n - 1, *n + 256, rng.Int32N(63), 0, math.MaxInt32, math.MinInt32}[rng.IntN(7)]
			}
			if decideIfAccepted(t, m) {
				accepted++
			}
		}
	})
	if accepted < 100 {
		t.Errorf("only %d views reached the agents", accepted)
	}
}
