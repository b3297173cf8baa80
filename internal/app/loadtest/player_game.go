package loadtest

import (
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// resendAfter is how long a message may go unanswered before it is sent again. The wait doubles.
const resendAfter = 2 * time.Second

// playing is a player's part in its game.
type playing struct {
	witness witness
	running bool // counted as such, by the host
	// movedAt is when the player last saw the game move.
	movedAt time.Time

	// move answers the witness's latest state, and is nil when the seat is not asked.
	move *rules.Move
	// moveDue is when the player had finished thinking. Latency counts from then, whatever held it up.
	moveDue  time.Time
	sendAt   time.Time
	moveSent bool
	resends  int
	// mayBeStale is how many repeated moves the server may still refuse.
	mayBeStale int
}

func (p *player) inGame() bool { return p.witness.seen && p.witness.view.Phase != rules.Finished }

// moveIsOpen reports whether the server owes an answer to a move.
func (p *player) moveIsOpen() bool {
	return p.move != nil && (p.moveSent || p.leaveAt.IsZero() && due(p.moveDue, p.now))
}

func (p *player) onState(state *messages.GameState) {
	heldUp := !p.awaySince.IsZero() || !p.witness.view.Asked
	p.backInSeat()
	if p.failed {
		return
	}
	if p.witness.seen && !p.inGame() {
		if state.Phase == messages.Phase_PHASE_FINISHED {
			p.expecting = time.Time{}
			return
		}
		p.witness = witness{} // a rematch
	}
	first, seq := !p.witness.seen, p.witness.view.Seq
	var own *rules.Move
	if p.moveSent {
		own = p.move
	}
	if fault := p.witness.see(state, own); fault != nil {
		p.fail(fault.kind, fault.problem)
		return
	}
	p.expecting = p.now
	if first {
		p.begin()
	}
	if moves := p.witness.view.Seq - seq; moves > 0 {
		p.advance(moves)
	}
	switch {
	case !p.inGame():
		p.end()
	case p.witness.view.Asked && p.move == nil:
		p.think()
	case heldUp && p.moveIsOpen():
		p.sendAt = p.now // it was lost with the socket, or the table stood still
	}
}

func (p *player) begin() {
	p.request, p.refusals, p.guestsDone, p.movedAt = "", 0, 0, p.now
	if p.isHost {
		p.refused.Store(false)
		p.tally.count(func(c *counts) { c.GamesStarted++ })
		p.setRunning(true)
	}
}

func (p *player) setRunning(running bool) {
	change := int64(1)
	if !running {
		change = -1
	}
	if p.running != running {
		p.running = running
		p.tally.count(func(c *counts) { c.Running += change })
	}
}

// advance counts moves that the server has accepted, the first of which may be the player's own.
func (p *player) advance(moves int) {
	if stood := float64(p.now.Sub(p.movedAt).Milliseconds()); p.leaveAt.IsZero() {
		p.tally.count(func(c *counts) { c.LongestStandstillMs = max(c.LongestStandstillMs, stood) })
	}
	p.movedAt = p.now
	if p.isHost {
		p.tally.count(func(c *counts) { c.TableMoves += int64(moves) })
	}
	if p.moveSent {
		p.tally.count(func(c *counts) { c.Moves++ })
	}
	if p.moveIsOpen() {
		p.tally.record(p.tally.latency, p.now.Sub(p.moveDue), p.plan.think)
	}
	p.move, p.moveSent, p.resends = nil, false, 0
}

func (p *player) end() {
	p.expecting = time.Time{}
	if p.isHost {
		p.tally.count(func(c *counts) { c.GamesFinished++ })
		p.setRunning(false)
	} else {
		p.ctx.Send(p.host, &messages.ReturnToLobby{})
	}
	if p.plan.Fresh {
		p.leaveAfter(0)
	}
}

func (p *player) think() {
	moves := p.witness.view.Moves()
	p.move = &moves[rand.N(len(moves))]
	p.moveDue = p.now.Add(p.plan.think/2 + rand.N(p.plan.think+1))
	p.sendAt = p.moveDue
}

// sendMove sends the move if it is time, and returns when to look again. Sending it twice is harmless.
func (p *player) sendMove() time.Time {
	canMove := p.welcomed && p.awaySince.IsZero() && p.witness.view.Asked
	if p.move == nil || !canMove || !p.moveSent && !p.leaveAt.IsZero() {
		return time.Time{}
	}
	if !due(p.sendAt, p.now) {
		return p.sendAt
	}
	if p.moveSent {
		p.resends++
	}
	if p.moveSent || p.sockets > 1 {
		p.mayBeStale++ // the first copy, or a stand-in, may have got there
	}
	p.tally.record(p.tally.lag, p.now.Sub(p.sendAt), 0)
	p.moveSent, p.sendAt = true, p.now.Add(doubled(resendAfter, p.resends, 30*time.Second))
	p.socket.send(moveMessage(int32(p.witness.view.Seq), *p.move))
	return p.sendAt
}

func moveMessage(seq int32, move rules.Move) *messages.ClientMessage {
	m := &messages.ClientMessage{}
	switch move.Phase {
	case rules.ChoosingTrump:
		m.Kind = &messages.ClientMessage_ChooseTrump{ChooseTrump: &messages.ChooseTrump{Seq: &seq, Suit: convert.Suit(move.Suit)}}
	case rules.Bidding:
		m.Kind = &messages.ClientMessage_PlaceBid{PlaceBid: &messages.PlaceBid{Seq: &seq, Bid: new(int32(move.Bid))}}
	default:
		m.Kind = &messages.ClientMessage_PlayCard{PlayCard: &messages.PlayCard{Seq: &seq, Card: convert.Card(move.Card)}}
	}
	return m
}
