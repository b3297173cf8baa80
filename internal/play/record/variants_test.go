package record_test

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
)

const withSpecials = `{"players":3,"round":1,"cards":2,"dealer":2,"options":{"rounds":1,"quick":true,"special_cards":["werewolf","juggler","cloud","shapeshifter"]},` +
	`"hands":[["red_1","juggler"],["red_2","werewolf"],["red_3","cloud"]],"turned":"shapeshifter","trump":"none","bids":[1,0,1],` +
	`"plays":["juggler:red","shapeshifter:jester","cloud:red","red_2","red_3","red_1"],"passes":["red_1","red_2","red_3"],"bid_change":-1,` +
	`"tricks":[1,0,1],"scores":[30,20,-10]}`

func TestALineHoldsWhatTheSpecialCardsDid(t *testing.T) {
	options := rules.Options{Rounds: 1, Quick: true, Specials: rulestest.Hand("werewolf juggler cloud shapeshifter").Specials}
	g, deal := rulestest.Must(rules.NewGame(3, options)), rulestest.Deal("juggler red_1 | werewolf red_2 | cloud red_3", "shapeshifter")
	events := []*messages.Event{convert.BeganEvent(&g), convert.DealEvent(deal)}
	rulestest.Must(g, g.Deal(deal))
	for move := range strings.FieldsSeq("none 1 0 1 juggler:red shapeshifter:jester cloud:red pass:red_3 pass:red_1 pass:red_2 0 red_2 red_3 red_1") {
		events = append(events, convert.MoveEvent(g.Turn(), rulestest.Move(move)))
		rulestest.Play(&g, move)
	}
	var written strings.Builder
	if err := record.Write(&written, events); err != nil || written.String() != withSpecials+"\n" {
		t.Errorf("got %v and\n%swant\n%s", err, &written, withSpecials)
	}
	for _, line := range []string{withSpecials, strings.NewReplacer(":red", ":RED", "cloud", "Cloud", "-1,", "-1.0,").Replace(withSpecials)} {
		if got, err := replay(strings.NewReader(line)); got != "[1 0 1] [30 20 -10];" || err != nil {
			t.Errorf("%s replays as %q, %v", line, got, err)
		}
	}
}

func TestAFaultWithSpecialCardsIsNamed(t *testing.T) {
	for _, c := range []struct{ line, old, new, cause string }{
		{withSpecials, `"options"`, `"other"`, "juggler is not in this round's deck"},
		{withSpecials, `"quick":true`, `"quick":1`, `"options" must be as in set_options`},
		{withSpecials, `"quick":true`, `"quick":true,"tournament":true`, "tournament and quick exclude each other"},
		{withSpecials, `["werewolf",`, `["wizard",`, "special_cards must be a list out of these"},
		{withSpecials, `"juggler"],`, `"juggler:red"],`, "hand of seat 0: juggler:red has a choice"},
		{withSpecials, `"juggler:red"`, `"juggler"`, "seat 0 plays juggler in trick 1: bad_choice: juggler must be played as one of [red blue green yellow]"},
		{withSpecials, `"juggler:red"`, `"juggler:wizard"`, `unknown card "juggler:wizard"`},
		{withSpecials, `"passes"`, `"other"`, `after trick 1: the Juggler was played, but "passes" is missing`},
		{withSpecials, `"passes":["red_1",`, `"passes":[`, `"passes" has 2 entries for 3 players`},
		{withSpecials, `"passes":["red_1",`, `"passes":["red_3",`, "seat 0 passes red_3: card_not_held"},
		{withSpecials, `"bid_change"`, `"other"`, `seat 2 took the Cloud, so "bid_change" must be 1 or -1`},
		{withSpecials, `"bid_change":-1`, `"bid_change":2`, "seat 2 changes its bid by 2: not_by_one"},
		{first, `"tricks"`, `"bid_change":1,"tricks"`, "nobody took the Cloud"},
		{first, `"tricks"`, `"passes":["red_7","wizard","blue_2"],"tricks"`, "the Juggler was in no trick before the last"},
	} {
		if _, err := replay(strings.NewReader(strings.Replace(c.line, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %v, want %q", c.new, err, c.cause)
		}
	}
}

func TestTheRecordOfAnyVariantReplaysMoveForMove(t *testing.T) {
	rulestest.EachVariantGame(t, 24, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		var events []*messages.Event
		var made, replayed []rules.Move
		for step := range steps {
			if events == nil {
				events = append(events, convert.BeganEvent(&step.Before))
			}
			if step.Deal != nil {
				events = append(events, convert.DealEvent(*step.Deal))
			} else {
				events, made = append(events, convert.MoveEvent(step.Before.Turn(), step.Move)), append(made, step.Move)
			}
		}
		var file bytes.Buffer
		rulestest.Must(0, record.Write(&file, events))
		for round, err := range record.Replay(&file) {
			if replayed = append(replayed, round.Moves...); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(made, replayed) {
			t.Errorf("made %v, replayed %v", made, replayed)
		}
	})
}

func TestSpecialCardsMakeNoLargerHands(t *testing.T) {
	// Three hands of 22 fit a deck of 67. Each seat plays the first card that it may.
	options := rules.Options{Specials: rules.AllSpecials}
	line := map[string]any{"players": 3, "round": 20, "cards": 22, "dealer": 2, "turned": "werewolf", "trump": "red", "bids": []int{0, 0, 0},
		"options": map[string]any{"special_cards": strings.Fields(options.Specials.String())}}
	var hands [3]rules.Hand
	for i, c := range options.Deck().Without(rules.Werewolf).Cards() {
		hands[i%3] = hands[i%3].With(c)
	}
	line["hands"] = [][]string{strings.Fields(hands[0].String()), strings.Fields(hands[1].String()), strings.Fields(hands[2].String())}
	var plays []string
	for trick := (rules.Trick{}); !hands[trick.Seat(trick.Len, 3)].Empty(); {
		seat := trick.Seat(trick.Len, 3)
		c := hands[seat].Playable(trick.Suit()).First()
		hands[seat], plays = hands[seat].Without(c), append(plays, c.String())
		if trick.Add(c); trick.Len == 3 {
			trick = rules.Trick{Leader: trick.Seat(trick.Winning(rules.Red), 3)}
		}
	}
	line["plays"] = plays
	const cause = "3 seats are dealt 20 cards at most, not 22"
	if _, err := replay(bytes.NewReader(rulestest.Must(json.Marshal(line)))); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q", err, cause)
	}
}
