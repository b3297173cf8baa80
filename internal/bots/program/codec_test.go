package program

import (
	"encoding/json"
	"iter"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
)

func object(t *testing.T, text []byte) (fields map[string]any) {
	t.Helper()
	if err := json.Unmarshal(text, &fields); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return fields
}

func TestARequestListsThePlaysAndTheLegalMoves(t *testing.T) {
	v := rulestest.Round(rules.Options{UnevenBids: true}, "red_7 blue_9 jester | red_2 green_4 blue_3 | wizard blue_1 red_5", "green_5",
		"1 0 1 blue_9 blue_3 wizard red_5").View(0)
	line := string(rulestest.Must(new(codec).encode(&v, 1, 4800*time.Millisecond)))
	for _, want := range []string{
		`{"id":1,"time_left_ms":4800,"seed":`,
		`"uneven_bids":true`,
		`"plays":[{"seat":0,"card":"blue_9"},{"seat":1,"card":"blue_3"},{"seat":2,"card":"wizard"},{"seat":2,"card":"red_5"}]}`,
		`"legal":[{"card":"red_7"},{"card":"jester"}]}` + "\n",
	} {
		if !strings.Contains(line, want) {
			t.Errorf("no %s in %s", want, line)
		}
	}
}

func TestARequestHasTheMovesAndThePlaysOfTheSpecialCards(t *testing.T) {
	const hands, trick = "werewolf cloud | red_2 juggler | shapeshifter red_5", "red 1 0 1 cloud:blue juggler:red shapeshifter:jester"
	for moves, want := range map[string]string{
		"":                                 `{"trump":"yellow"},{"trump":"none"}]`,
		"red 1 0 1 cloud:blue juggler:red": `"legal":[{"card":"red_5"},{"as":"wizard","card":"shapeshifter"},{"as":"jester","card":"shapeshifter"}]`,
		trick:                              `{"seat":2,"card":"shapeshifter","as":"jester"}]},"legal":[{"pass":"red_2"}]`,
		trick + " pass:red_2 pass:red_5 pass:green_5": `"legal":[{"bid":1}]`,
	} {
		g := rulestest.Round(rules.Options{Specials: rules.AllSpecials}, hands, "green_5", moves)
		v, c := g.View(g.Turn()), new(codec)
		line := rulestest.Must(c.encode(&v, 1, time.Second))
		if !strings.Contains(string(line), want) || !strings.Contains(string(line), `"special_cards":["dragon",`) {
			t.Errorf("no %s, or no special_cards, in %s", want, line)
		}
		for i, legal := range object(t, line)["legal"].([]any) {
			answer := rulestest.Must(json.Marshal(map[string]any{"id": 1, "move": legal}))
			if move, err := c.decode(answer, &v); err != nil || move != v.Moves()[i] {
				t.Errorf("%s gives %s and %v", answer, move, err)
			}
		}
	}
}

func TestAfterTheWayToAWorkerTheViewIsStillTheSeatsGameState(t *testing.T) {
	var c codec
	compare := func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		seeds := map[any]bool{}
		for step := range steps {
			if step.Deal != nil || step.Before.Round() > 4 {
				continue
			}
			seen := step.Before.View(step.Before.Turn())
			state := &messages.ServerMessage{Kind: &messages.ServerMessage_GameState{GameState: convert.GameState(seen)}}
			want := object(t, rulestest.Must(messages.AppendJSON(nil, state)))
			delete(want, "type")

			arrived := rulestest.Must(convert.FromBotView(convert.BotView(seen)))
			request := object(t, rulestest.Must(c.encode(&arrived, 1, time.Second)))
			got := request["view"].(map[string]any)
			if hidden := got["options"].(map[string]any)["hidden_bids"]; hidden != seen.Options.HiddenBids {
				t.Fatalf("hidden_bids is %v", hidden)
			}
			delete(got, "options")
			delete(got, "plays")
			if !reflect.DeepEqual(got, want) || seeds[request["seed"]] {
				t.Fatalf("got\n%v, want\n%v, and a new seed", request, want)
			}
			seeds[request["seed"]] = true
		}
	}
	rulestest.EachGame(t, 1, compare)
	rulestest.EachVariantGame(t, 20, compare)
}

func TestAnswers(t *testing.T) {
	v := rulestest.Round(rules.Options{}, "red_7 | wizard | blue_2", "green_5", "").View(0)
	for line, fault := range map[string]string{
		`{"id":7,"move":{"bid":1}}`:                          "",
		`{ "move": {"bid": 1.0}, "id": 7, "value": [0.25] }`: "",
		`{'id': 7, 'move': {'bid': 1}}`:                      "not a JSON object",
		`{`:                                                  "on one line",
		`[7]`:                                                "not a JSON object",
		`null`:                                               "with its id",
		`{"id":6,"move":{"bid":1}}`:                          "to request 7",
		`{"id":"7","move":{"bid":1}}`:                        "as a number",
		`{"id":7,"bid":1}`:                                   "one of the objects in legal",
		`{"id":7,"move":1}`:                                  "one of the objects in legal",
		`{"id":7,"move":{"bid":2}}`:                          "one of the objects in legal",
		`{"id":7,"move":{"card":"red_7"}}`:                   "while bidding",
		`{"id":7,"move":{"bid":1,"card":"red_7"}}`:           "one of the objects in legal",
	} {
		move, err := (&codec{id: 7}).decode([]byte(line), &v)
		if fault == "" && (err != nil || move != rules.PlaceBid(1)) || fault != "" && (err == nil || !strings.Contains(err.Error(), fault)) {
			t.Errorf("%s gives %v and %v, want the fault %q", line, move, err, fault)
		}
	}
}
