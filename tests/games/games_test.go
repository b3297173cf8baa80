// Package games tests whole games on the real binary.
package games

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

type frame struct {
	message proto.Message
	raw     []byte
}

type round struct {
	Hands  [][]string
	Turned *string
	Plays  []string
	Scores []int32
}

func TestFullGamesShowNoHiddenCard(t *testing.T) {
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"LOG_LEVEL": "trace"})
	for seats := 3; seats <= 6; seats++ {
		for _, encoding := range []string{"binary", "json"} {
			t.Run(fmt.Sprint(seats, " seats in ", encoding), func(t *testing.T) {
				t.Parallel()
				dialer := server.Dialer()
				dialer.JSON = encoding == "json"
				playAndInspect(t, server, dialer, seats)
			})
		}
	}
}

func playAndInspect(t *testing.T, server *rig.Server, dialer rig.Dialer, seats int) {
	humans := seats/2 + 1
	frames, returns := make([][]frame, humans), make([]int, humans)
	table := rig.Play(t, rig.Plan{Humans: slices.Repeat([]rig.Dialer{dialer}, humans), Bots: seats - humans,
		OnMessage: func(player int, message proto.Message, c *rig.Client) {
			frames[player] = append(frames[player], frame{message, c.Frame})
			if state, ok := message.(*messages.GameState); ok && int(state.Seq) > 100*(returns[player]+1)+player {
				returns[player]++
				c.Drop()
			}
		}})
	final := table.Wait()
	table.Abandon()

	host := dialer.Hello(t, table.Token(0))
	host.Send(&messages.GetRecord{})
	text := rig.Expect[*messages.GameRecord](t, host).Text
	rounds := readRecord(t, text)
	if len(rounds) != 60/seats {
		t.Fatalf("the record has %d rounds", len(rounds))
	}
	checkTotals(t, text, rounds, final)

	for player := range humans {
		if returns[player] == 0 {
			t.Error("a player never had to return")
		}
		for _, f := range frames[player] {
			checkCards(t, f, rounds, dialer.JSON)
			for other := range humans {
				if other != player && bytes.Contains(f.raw, []byte(table.Token(other))) {
					t.Fatalf("another player's token in %v", f.message)
				}
			}
		}
		if strings.Contains(server.Log(), table.Token(player)) {
			t.Error("a token is in the log")
		}
	}
	if log := strings.ToLower(server.Log()); strings.Contains(log, "red_") || strings.Contains(log, "jester") {
		t.Error("a card is in the log")
	}
}

func readRecord(t *testing.T, text string) (rounds []round) {
	for line := range strings.Lines(text) {
		var r round
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		rounds = append(rounds, r)
	}
	return rounds
}

func checkTotals(t *testing.T, text string, rounds []round, final *messages.GameState) {
	file := filepath.Join(t.TempDir(), "game.jsonl")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, stderr, status := rig.Run(t, nil, "replay", file); status != 0 {
		t.Errorf("replay refuses the record: %s", stderr)
	}
	for seat, shown := range final.Seats {
		total := int32(0)
		for _, r := range rounds {
			total += r.Scores[seat]
		}
		if total != shown.Score {
			t.Errorf("seat %d has %d points by the record, and %d at the table", seat, total, shown.Score)
		}
	}
}

// checkCards finds every card in a frame, in whatever field, and takes away those that the seat may know.
func checkCards(t *testing.T, f frame, rounds []round, isJSON bool) {
	found := cardsIn(t, f.message.ProtoReflect())
	if isJSON {
		found = cardsInText(f.raw)
	}
	state, _ := f.message.(*messages.GameState)
	if state == nil {
		if len(found) > 0 {
			t.Fatalf("cards in %v", f.message)
		}
		return
	}
	r, seats, played := rounds[state.Round-1], len(state.Seats), len(state.Trick)
	for _, seat := range state.Seats {
		played += seats * int(seat.Tricks)
	}
	own := r.Hands[state.GetYou()]
	known := slices.Concat(own, r.Plays[:played])
	if len(state.LegalCards) > 0 {
		known = append(known, own...)
	}
	if r.Turned != nil {
		known = append(known, *r.Turned)
	}
	if state.Round > 1 && played < seats {
		before := rounds[state.Round-2].Plays
		known = append(known, before[len(before)-seats:]...)
	}
	for _, card := range found {
		i := slices.Index(known, card)
		if i < 0 {
			t.Fatalf("seat %d sees %s in %v", state.GetYou(), card, state)
		}
		known = slices.Delete(known, i, i+1)
	}
	if len(found) < len(state.Hand) {
		t.Fatalf("the search for cards misses the hand in %s", f.raw)
	}
}

func cardName(number protoreflect.EnumNumber) string {
	return strings.ToLower(strings.TrimPrefix(messages.Card(number).String(), "CARD_"))
}

func cardsInText(raw []byte) (cards []string) {
	for text := range strings.SplitSeq(string(raw), `"`) {
		if _, isCard := messages.Card_value["CARD_"+strings.ToUpper(text)]; isCard {
			cards = append(cards, text)
		}
	}
	return cards
}

func cardsIn(t *testing.T, m protoreflect.Message) (cards []string) {
	if len(m.GetUnknown()) > 0 {
		t.Fatalf("bytes outside the schema in %v", m)
	}
	for field, value := range m.Range {
		values := []protoreflect.Value{value}
		if field.IsList() {
			values = nil
			for i := range value.List().Len() {
				values = append(values, value.List().Get(i))
			}
		}
		for _, v := range values {
			if field.Message() != nil {
				cards = append(cards, cardsIn(t, v.Message())...)
			} else if field.Enum() == messages.Card(0).Descriptor() {
				cards = append(cards, cardName(v.Enum()))
			}
		}
	}
	return cards
}
