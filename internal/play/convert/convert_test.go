package convert_test

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
)

type steps = iter.Seq[*rulestest.Step]

// overTheWire returns what the receiver of a message gets.
func overTheWire[M proto.Message](m M) M {
	received := m.ProtoReflect().New().Interface().(M)
	return rulestest.Must(received, proto.Unmarshal(rulestest.Must(proto.Marshal(m)), received))
}

func TestCardsAndSuitsKeepTheirNames(t *testing.T) {
	for c := range (rules.Options{Specials: rules.AllSpecials}).Deck().All() {
		m := convert.Card(c)
		if back, err := convert.FromCard(m); back != c || err != nil || m.String() != "CARD_"+strings.ToUpper(c.String()) {
			t.Errorf("%s becomes %s, and then %s, %v", c, m, back, err)
		}
	}
	for _, s := range append(rules.Suits[:], rules.NoSuit) {
		m := convert.Suit(s)
		if back, err := convert.FromSuit(m); back != s || err != nil || m.String() != "SUIT_"+strings.ToUpper(s.String()) {
			t.Errorf("%s becomes %s, and then %s, %v", s, m, back, err)
		}
	}
}

func TestMovesOutOfRangeAreRefused(t *testing.T) {
	for _, text := range []string{"", "bid: -1", "bid: 21", "card: 0", "card: 62", "card: 1 as: 7", "pass: 0", "card: 263", "card: -1", "trump: 0", "trump: 6", "trump: 257"} {
		var m messages.Move
		if move, err := convert.FromMove(rulestest.Must(&m, prototext.Unmarshal([]byte(text), &m))); err == nil {
			t.Errorf("%q reads as %s", text, move)
		}
	}
}

func journal(steps steps) (events []*messages.Event, games []rules.Game) {
	for step := range steps {
		if events == nil {
			events, games = append(events, convert.BeganEvent(&step.Before)), append(games, step.Before)
		}
		event := convert.MoveEvent(step.Before.Turn(), step.Move)
		if step.Deal != nil {
			event = convert.DealEvent(*step.Deal)
		}
		events, games = append(events, overTheWire(event)), append(games, step.After)
	}
	return events, games
}

func TestReplayingTheEventsGivesTheSameState(t *testing.T) {
	rulestest.EveryKindOfGame(t, 2, func(t *testing.T, steps steps) {
		events, games := journal(steps)
		var g rules.Game
		for i, event := range events {
			if err := convert.Apply(&g, event); err != nil || g != games[i] {
				t.Fatalf("event %d gives another game: %v", i, err)
			}
		}
		if whole, err := convert.Replay(events); err != nil || whole != g || !whole.Finished() {
			t.Fatalf("the whole journal gives another game: %v", err)
		}
	})
}

func TestABrokenJournalIsRefusedWithoutNamingACard(t *testing.T) {
	events, _ := journal(rulestest.Steps(4, rules.Options{Rounds: 2}, 1))
	last := len(events) - 1
	twice := convert.DealEvent(rulestest.Deal("red_1 | red_1 | red_2 | red_3", "red_4"))
	for name, broken := range map[string][]*messages.Event{
		"empty":           nil,
		"no beginning":    events[1:],
		"two beginnings":  slices.Insert(slices.Clone(events), 3, events[0]),
		"a move missing":  slices.Delete(slices.Clone(events), 3, 4),
		"a move twice":    append(slices.Clone(events), events[last]),
		"an unknown kind": slices.Insert(slices.Clone(events), 3, &messages.Event{}),
		"a card twice":    {events[0], twice},
	} {
		if _, err := convert.Replay(broken); err == nil || strings.Contains(err.Error(), "red_1") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestGameStateHoldsTheView(t *testing.T) {
	g := rulestest.Round(rules.Options{}, "red_7 blue_9 jester | red_2 green_4 blue_3 | wizard blue_1 red_5", "green_5",
		"1 0 2 jester blue_3 wizard red_5")
	var want messages.GameState
	rulestest.Must(&want, prototext.Unmarshal([]byte(`
		seq: 7 you: 0 phase: PHASE_PLAYING round: 1 rounds: 1 cards: 3 dealer: 2 turn: 0
		turned: CARD_GREEN_5 trump: TRUMP_GREEN hand: [CARD_RED_7, CARD_BLUE_9] legal_cards: CARD_RED_7
		trick {seat: 2 card: CARD_RED_5}
		last_trick {winner: 2 cards: [{seat: 0 card: CARD_JESTER}, {seat: 1 card: CARD_BLUE_3}, {seat: 2 card: CARD_WIZARD}]}
		seats: [{bid: 1}, {bid: 0}, {bid: 2 tricks: 1}]`), &want))
	if got := convert.GameState(g.View(0)); !proto.Equal(got, &want) {
		t.Errorf("the seat gets\n%v, want\n%v", got, &want)
	}
	want.You, want.Hand, want.LegalCards = nil, nil, nil
	if got := convert.GameState(g.View(rules.Nobody)); !proto.Equal(got, &want) {
		t.Errorf("a watcher gets\n%v, want\n%v", got, &want)
	}
}

func TestGameStateReadsBack(t *testing.T) {
	rulestest.EveryKindOfGame(t, 1, func(t *testing.T, steps steps) {
		for step := range steps {
			if step.After.NeedsDeal() {
				continue
			}
			for _, seat := range []int{step.After.Turn(), step.After.Seq()%(step.After.Seats()+1) - 1} {
				want := step.After.View(seat)
				got, err := convert.FromGameState(overTheWire(convert.GameState(want)))
				if !slices.Equal(got.Moves(), want.Moves()) {
					t.Fatalf("move %d: seat %d may play %v, want %v", want.Seq, seat, got.Moves(), want.Moves())
				}
				if want.Options, want.Played = got.Options, (rules.Played{}); got != want || err != nil {
					t.Fatalf("got\n%+v, want\n%+v: %v", got, want, err)
				}
			}
		}
	})
}

func TestScoreboardHoldsEachRound(t *testing.T) {
	g := rulestest.Round(rules.Options{}, "red_7 | wizard | blue_2", "green_5", "1 1 0 red_7 wizard blue_2")
	want := &messages.Scoreboard{Rounds: []*messages.RoundScore{
		{Cards: 1, Bids: []int32{1, 1, 0}, Tricks: []int32{0, 1, 0}, Scores: []int32{-10, 30, 20}},
	}}
	if got := convert.Scoreboard(g); !proto.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// BenchmarkGameState measures what one seat costs for one move, from the game to the message.
func BenchmarkGameState(b *testing.B) {
	game := slices.Collect(rulestest.Steps(4, rules.Options{}, 1))
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		convert.GameState(game[i%len(game)].After.View(i % 4))
	}
}
