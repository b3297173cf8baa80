package program

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

const onlyAnswers = "standard output is for one answer to each request, so print anything else to standard error"

// codec writes requests and reads their answers. The view is encoded by the code that writes a
// player's messages, so the two cannot drift apart.
type codec struct {
	id int64 // of the latest request

	// The options rarely change from one request to the next.
	options     rules.Options
	optionsJSON json.RawMessage
}

// encode returns the line of the next request.
func (c *codec) encode(v *rules.View, seed uint64, timeLeft time.Duration) ([]byte, error) {
	state, err := messages.AppendJSON(nil, &messages.ServerMessage{Kind: &messages.ServerMessage_GameState{GameState: convert.GameState(*v)}})
	if err != nil {
		return nil, err
	}
	if err := c.setOptions(v.Options); err != nil {
		return nil, err
	}
	fields := bytes.TrimPrefix(state[:len(state)-1], []byte(`{"type":"game_state",`))

	c.id++
	line := fmt.Appendf(make([]byte, 0, 2*len(state)+512), `{"id":%d,"time_left_ms":%d,"seed":%d,"view":{%s,"options":%s,"plays":[`,
		c.id, timeLeft.Milliseconds(), decisionSeed(v, seed), fields, c.optionsJSON)
	line = append(appendPlays(line, v), `]},"legal":[`...)
	for i, move := range v.Moves() {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, moveJSON(move)...)
	}
	return append(line, "]}\n"...), nil
}

// setOptions takes the options' JSON from a lobby_state, which is where a player sees them.
func (c *codec) setOptions(options rules.Options) error {
	if c.optionsJSON != nil && options == c.options {
		return nil
	}
	lobby := &messages.LobbyState{Options: convert.Options(options)}
	text, err := messages.AppendJSON(nil, &messages.ServerMessage{Kind: &messages.ServerMessage_LobbyState{LobbyState: lobby}})
	if err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	err = json.Unmarshal(text, &fields)
	c.options, c.optionsJSON = options, fields["options"]
	return err
}

// decisionSeed differs from one decision of a game to the next. It has 31 bits, which every language's
// numbers and generators take.
func decisionSeed(v *rules.View, seed uint64) int32 {
	return rand.New(rand.NewPCG(seed, uint64(v.Seq))).Int32()
}

// appendPlays writes this round's cards, each with the seat that played it.
func appendPlays(line []byte, v *rules.View) []byte {
	trick := rules.Trick{Leader: (v.Dealer + 1) % v.Seats}
	for i, card := range v.Played.Cards[:v.Played.Len] {
		if i > 0 {
			line = append(line, ',')
		}
		line = fmt.Appendf(line, `{"seat":%d,"card":"%s"`, trick.Seat(trick.Len, v.Seats), card.Held())
		if card.Choice() != rules.NoChoice {
			line = fmt.Appendf(line, `,"as":"%s"`, card.Choice())
		}
		line = append(line, '}')
		if trick.Add(card); trick.Len == v.Seats {
			trick = rules.Trick{Leader: trick.Seat(trick.Winning(v.Trump), v.Seats)}
		}
	}
	return line
}

// moveJSON has its keys in the order of encoding/json, so that an answer can be compared with it.
func moveJSON(m rules.Move) string {
	switch m.Phase {
	case rules.ChoosingTrump:
		return `{"trump":"` + m.Suit.String() + `"}`
	case rules.Bidding:
		return fmt.Sprintf(`{"bid":%d}`, m.Bid)
	case rules.Passing:
		return `{"pass":"` + m.Card.String() + `"}`
	}
	if m.As != rules.NoChoice {
		return `{"as":"` + m.As.String() + `","card":"` + m.Card.String() + `"}`
	}
	return `{"card":"` + m.Card.String() + `"}`
}

// decode reads the answer to the latest request. Its errors are written for the program's author.
func (c *codec) decode(line []byte, v *rules.View) (rules.Move, error) {
	var answer struct{ ID, Move any }
	if err := json.Unmarshal(line, &answer); err != nil {
		return rules.Move{}, fmt.Errorf("it wrote %s, which is not a JSON object on one line: %s", quote(line), onlyAnswers)
	}
	if answer.ID != float64(c.id) {
		return rules.Move{}, fmt.Errorf("it answered %s to request %d: answer each request once, with its id as a number", quote(line), c.id)
	}
	// Written again, the move has no spaces, and 1.0 is 1.
	chosen, err := json.Marshal(answer.Move)
	if err != nil {
		return rules.Move{}, err
	}
	for _, move := range v.Moves() {
		if string(chosen) == moveJSON(move) {
			return move, nil
		}
	}
	// The legal moves stay out of the log, since they show a hand.
	return rules.Move{}, fmt.Errorf("it answered %s while %s, which has no legal move: move must be one of the objects in legal", quote(line), v.Phase)
}

// quote shows the start of a line of the program's.
func quote(line []byte) string { return fmt.Sprintf("%#.120q", line) }
