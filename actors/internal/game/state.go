package game

import (
	"errors"
	"time"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/turn"
	"github.com/wizard/wizard/messages"
)

// keptBotMoves is how many of a stand-in's moves its player is told.
const keptBotMoves = 5

// state is what the journal's events add up to.
type state struct {
	rules  rules.Game
	clock  turn.Clock
	events uint32
	paused bool
	pauses [rules.MaxSeats]uint8
	// receipts names each seat's latest stored request.
	receipts [rules.MaxSeats]uint32
	// botMoves holds, by seat, what a bot has done since the player's own last move.
	botMoves map[int]botMoves
	// result is nil until the game has finished.
	result *messages.StoredResult
}

type botMoves struct {
	count  int32
	latest []*messages.Move
}

var errNoSuchSeat = errors.New("no such seat")

// apply is the only way in which an event changes the game, live and in a replay.
func (s *state) apply(events []*messages.Event, now time.Time) error {
	for _, event := range events {
		if err := s.applyOne(event, now); err != nil {
			return convert.JournalError(int(s.events), err)
		}
		s.events++
	}
	return nil
}

func (s *state) applyOne(event *messages.Event, now time.Time) error {
	if err := convert.Apply(&s.rules, event); err != nil {
		return err
	}
	move, pause, standIn := event.GetMove(), event.GetPause(), event.StandIn
	by := max(move.GetSeat(), pause.GetSeat())
	if !s.hasSeat(pause.GetSeat()) || !s.hasSeat(standIn.GetSeat()) {
		return errNoSuchSeat
	}
	s.result = event.Result
	if event.Receipt != 0 {
		s.receipts[by] = event.Receipt
	}
	switch {
	case standIn.GetCovered():
		s.clock.Cover(standIn.Socket)
	case standIn != nil:
		s.clock.TakeBack(int(standIn.Seat))
	case pause != nil:
		if s.paused = pause.Paused; s.paused {
			s.pauses[by]++
		}
	default:
		if move != nil {
			s.noteMover(move)
		}
		if s.dealt() && !s.rules.Finished() {
			s.clock.Begin(s.rules.Turn(), s.rules.TrickJustEnded(), now)
		}
	}
	return nil
}

func (s *state) noteMover(move *messages.MoveMade) {
	seat := int(move.Seat)
	if !move.ByStandIn {
		s.clock.TakeBack(seat)
		delete(s.botMoves, seat)
		return
	}
	if s.botMoves == nil {
		s.botMoves = map[int]botMoves{}
	}
	made := s.botMoves[seat]
	s.botMoves[seat] = botMoves{made.count + 1, append(made.latest[max(0, len(made.latest)+1-keptBotMoves):], move.Move)}
}

func (s *state) hasSeat(seat int32) bool { return seat >= 0 && int(seat) < s.rules.Seats() }

func (s *state) dealt() bool { return s.rules.Seats() > 0 && !s.rules.NeedsDeal() }

// underWay is true while somebody has a move to make.
func (s *state) underWay() bool { return !s.paused && !s.rules.Finished() }
