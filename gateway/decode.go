package gateway

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// maxSecretBytes is far more than any token or password has, and keeps what waits for an actor small.
const maxSecretBytes = 1024

// maxIDBytes is far more than the id of any seat, watcher or claim has.
const maxIDBytes = 64

// decode returns either a message whose fields are present, in range and clean, or its refusal.
// No refusal quotes what the client sent.
func decode(payload []byte, binaryFrame, wantProto bool) (*messages.ClientMessage, *messages.Error) {
	m := &messages.ClientMessage{}
	var err error
	switch {
	case binaryFrame && !wantProto:
		err = errors.New("send JSON in text frames, or offer the subprotocol " + protoSubprotocol)
	case !binaryFrame && wantProto:
		err = errors.New("send protobuf in binary frames")
	case !wantProto:
		err = messages.UnmarshalJSON(payload, m)
	case proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(payload, m) != nil:
		err = errors.New("the message is not a protobuf ClientMessage")
	}
	if m.RequestId != nil && *m.RequestId < 1 {
		m.RequestId, err = nil, fmt.Errorf("request_id must be from 1 to %d", math.MaxInt32)
	}
	if err == nil {
		err = validate(m)
	}
	if err == nil {
		return m, nil
	}
	refusal := refuse.With(refuse.BadMessage, clean.Cause(err), err.Error())
	if errors.Is(err, clean.ErrNoSuchCode) {
		refusal = refuse.With(refuse.NotFound, "no_such_table", "No lobby has this code.")
	}
	refusal.RequestId = m.RequestId
	return nil, refusal
}

func validate(m *messages.ClientMessage) error {
	switch kind := m.Kind.(type) {
	case nil:
		return errors.New("type is missing or unknown")
	case *messages.ClientMessage_Hello:
		if len(kind.Hello.GetToken()) > maxSecretBytes {
			kind.Hello.Token = nil // unknown, like any other that was never issued
		}
		if len(kind.Hello.GetDevice()) > maxIDBytes {
			return fmt.Errorf("device must have at most %d bytes", maxIDBytes)
		}
	case *messages.ClientMessage_CreateLobby:
		if len(kind.CreateLobby.GetPassword()) > maxSecretBytes {
			return fmt.Errorf("password must have at most %d bytes", maxSecretBytes)
		}
		return tidy(&kind.CreateLobby.Name, clean.Name)
	case *messages.ClientMessage_JoinLobby:
		return both(tidy(&kind.JoinLobby.Name, clean.Name), tidy(&kind.JoinLobby.Code, clean.Code))
	case *messages.ClientMessage_WatchLobby:
		return tidy(&kind.WatchLobby.Code, clean.Code)
	case *messages.ClientMessage_AddBot:
		if name := kind.AddBot.Agent; name != nil && !config.IsAgentName(*name) {
			// Only the connection knows which programs are on offer.
			return errors.New("agent must be one of " + strings.Join(agent.Names(), ", ") + ", or a program in server_status")
		}
	case *messages.ClientMessage_RemoveSeat:
		return seat(kind.RemoveSeat.SeatId, kind.RemoveSeat.Seat)
	case *messages.ClientMessage_CoverSeat:
		return seat(kind.CoverSeat.SeatId, kind.CoverSeat.Seat)
	case *messages.ClientMessage_MakeHost:
		return identifier("seat_id", kind.MakeHost.SeatId)
	case *messages.ClientMessage_RemoveWatcher:
		return identifier("watcher_id", kind.RemoveWatcher.WatcherId)
	case *messages.ClientMessage_PeekLobby:
		return tidy(&kind.PeekLobby.Code, clean.Code)
	case *messages.ClientMessage_ClaimSeat:
		return both(identifier("seat_id", kind.ClaimSeat.SeatId), tidy(&kind.ClaimSeat.Code, clean.Code))
	case *messages.ClientMessage_AnswerClaim:
		if kind.AnswerClaim.Allow == nil {
			return errors.New("allow is missing")
		}
		return identifier("claim", kind.AnswerClaim.Claim)
	case *messages.ClientMessage_Chat:
		return tidy(&kind.Chat.Text, clean.Chat)
	case *messages.ClientMessage_SetOptions:
		o := kind.SetOptions
		if messages.Pace_name[int32(o.GetPace())] == "" {
			return errors.New("pace is unknown")
		}
		return both(number("rounds", new(o.GetRounds()), rules.MaxCards), number("turn_seconds", new(o.GetTurnSeconds()), rules.MaxTurnSeconds))
	case *messages.ClientMessage_ChooseTrump:
		return both(sequence(kind.ChooseTrump.Seq), choice("suit", int32(kind.ChooseTrump.Suit), messages.Suit_name))
	case *messages.ClientMessage_GetHint:
		return sequence(kind.GetHint.Seq)
	case *messages.ClientMessage_PlaceBid:
		return both(sequence(kind.PlaceBid.Seq), number("bid", kind.PlaceBid.Bid, rules.MaxCards))
	case *messages.ClientMessage_PlayCard:
		if messages.As_name[int32(kind.PlayCard.As)] == "" {
			return errors.New("as is unknown")
		}
		return both(sequence(kind.PlayCard.Seq), choice("card", int32(kind.PlayCard.Card), messages.Card_name))
	case *messages.ClientMessage_PassCard:
		return both(sequence(kind.PassCard.Seq), choice("card", int32(kind.PassCard.Card), messages.Card_name))
	}
	return nil
}

// both names each of two fields that is at fault.
func both(a, b error) error {
	switch {
	case a == nil:
		return b
	case b == nil || errors.Is(b, clean.ErrNoSuchCode):
		return a
	}
	return fmt.Errorf("%w; %w", a, b)
}

func tidy(field *string, cleaned func(string) (string, error)) (err error) {
	*field, err = cleaned(*field)
	return err
}

func seat(id *string, seatNumber *int32) error {
	if id != nil {
		return identifier("seat_id", *id)
	}
	return number("seat", seatNumber, rules.MaxSeats-1)
}

func identifier(name, value string) error {
	switch {
	case value == "":
		return errors.New(name + " is missing")
	case len(value) > maxIDBytes:
		return fmt.Errorf("%s must have at most %d bytes", name, maxIDBytes)
	}
	return nil
}

func sequence(seq *int32) error { return number("seq", seq, math.MaxInt32) }

func number(name string, value *int32, most int) error {
	switch {
	case value == nil:
		return errors.New(name + " is missing")
	case *value < 0 || int(*value) > most:
		return fmt.Errorf("%s must be from 0 to %d", name, most)
	}
	return nil
}

func choice(name string, value int32, known map[int32]string) error {
	switch {
	case value == 0:
		return errors.New(name + " is missing")
	case known[value] == "":
		return errors.New(name + " is unknown")
	}
	return nil
}
