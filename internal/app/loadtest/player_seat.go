package loadtest

import (
	"fmt"
	"time"

	"github.com/wizard/wizard/messages"
)

// seating is how far a player has come in setting up its game.
type seating struct {
	code   string
	seated bool
	// lobby is the latest state, and nil while one is awaited.
	lobby *messages.LobbyState
	// request names the unanswered step, so that it is sent once however many states arrive.
	request    string
	retryAt    time.Time
	refusals   int // in a row
	guestsDone int // with the game that has finished
}

func (p *player) onWelcome(welcome *messages.Welcome) {
	p.tally.count(func(c *counts) {
		c.Connections++
		c.ServerVersion = welcome.Version
	})
	p.welcomed, p.attempts, p.trouble, p.token, p.lobby = true, 0, "", welcome.Token, nil
	switch {
	case welcome.Code != nil:
		p.seated = true // perhaps by a request whose answer was lost
	case p.seated:
		p.onLeft(&messages.Left{Reason: messages.LeftReason_LEFT_REASON_CLOSED})
	default:
		p.expecting = time.Time{}
	}
}

func (p *player) onLobby(lobby *messages.LobbyState) {
	if p.isHost && p.code == "" {
		for _, guest := range p.guests {
			p.ctx.Request(guest, &messages.JoinLobby{Code: lobby.Code})
		}
	}
	p.code, p.seated, p.lobby, p.witness.mayHaveMissed = lobby.Code, true, lobby, true
	if lobby.Stage != messages.Stage_STAGE_GATHERING {
		return // its game_state follows
	}
	p.backInSeat()
	if p.inGame() {
		p.fail(kindMoveLost, fmt.Sprintf("the game is gone after seq %d", p.witness.view.Seq))
	}
	if step, _ := p.nextStep(); step != p.request || step == "" {
		p.request, p.expecting = "", time.Time{}
	}
}

func (p *player) backInSeat() {
	if p.awaySince.IsZero() {
		return
	}
	p.tally.record(p.tally.returns, p.now.Sub(p.awaySince), 0)
	p.tally.count(func(c *counts) { c.Away-- })
	p.awaySince = time.Time{}
}

func (p *player) onLeft(left *messages.Left) {
	// A guest's lobby closes when the host leaves it first.
	if p.triedToLeave || !p.leaveAt.IsZero() && !p.inGame() {
		p.finish()
		return
	}
	p.abandon(kindSeatLost, fmt.Sprintf("the seat is gone at seq %d (%s)", p.witness.view.Seq, left.Reason))
}

// arrange sends the next step towards a running game, if there is one, and returns when to look again.
func (p *player) arrange() time.Time {
	if p.inGame() || p.request != "" {
		return time.Time{}
	}
	if p.retryAt.After(p.now) {
		return p.retryAt
	}
	if step, m := p.nextStep(); m != nil {
		p.request = step
		p.expect()
		p.socket.send(m)
	}
	return time.Time{}
}

// nextStep follows from the lobby's state alone, so it holds after any refusal or lost socket.
func (p *player) nextStep() (name string, m *messages.ClientMessage) {
	m = &messages.ClientMessage{}
	bots := 0
	for _, seat := range p.lobby.GetSeats() {
		if seat.Bot {
			bots++
		}
	}
	switch humans := int(p.plan.Humans); {
	case !p.seated && p.isHost:
		m.Kind = &messages.ClientMessage_CreateLobby{CreateLobby: &messages.CreateLobby{Name: "Host", Password: optional(p.plan.Password)}}
	case !p.seated:
		m.Kind = &messages.ClientMessage_JoinLobby{JoinLobby: &messages.JoinLobby{Code: p.code, Name: p.name}}
	case !p.isHost || p.lobby == nil:
		return "", nil
	case p.witness.seen:
		if p.guestsDone < len(p.guests) {
			return "", nil // one that is away would take the rematch for a game that has gone back
		}
		m.Kind = &messages.ClientMessage_StartGame{StartGame: &messages.StartGame{}}
	case p.lobby.Stage != messages.Stage_STAGE_GATHERING:
		return "", nil
	case p.lobby.Options.GetRounds() != p.plan.Rounds:
		m.Kind = &messages.ClientMessage_SetOptions{SetOptions: &messages.SetOptions{Rounds: &p.plan.Rounds}}
	case bots < seats-humans:
		m.Kind = &messages.ClientMessage_AddBot{AddBot: &messages.AddBot{Agent: optional(p.plan.Agent)}}
	case len(p.lobby.Seats)-bots < humans:
		return "", nil
	default:
		m.Kind = &messages.ClientMessage_StartGame{StartGame: &messages.StartGame{}}
	}
	return fmt.Sprintf("%T %d", m.Kind, bots), m
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (p *player) onRefusal(refusal *messages.Error) {
	name, retryAfter := codeName(refusal.Code), millis(refusal.RetryAfterMs)
	switch refusal.Code {
	case messages.ErrorCode_ERROR_CODE_BUSY, messages.ErrorCode_ERROR_CODE_RATE_LIMITED:
		p.backOff(name, retryAfter)
		return
	case messages.ErrorCode_ERROR_CODE_RESTARTING:
		p.tally.count(func(c *counts) { c.ConnectionsLost++ })
		p.lose(p.afterLoss(retryAfter))
		return
	case messages.ErrorCode_ERROR_CODE_NOT_YOUR_TURN:
		if p.moveSent && !p.witness.view.Asked {
			return // the table came to a stand while the move was on its way
		}
	case messages.ErrorCode_ERROR_CODE_STALE:
		if p.mayBeStale > 0 {
			p.mayBeStale--
			return
		}
	}
	p.request = ""
	if !p.seated {
		p.expecting = time.Time{}
	}
	// At the end of a run the lobby may close under a guest that is on its way in.
	if p.leaveAt.IsZero() || p.inGame() && !p.triedToLeave {
		p.fail(name, printable(refusal.Message))
	}
}

func (p *player) backOff(refusal string, retryAfter time.Duration) {
	switch {
	case !p.welcomed:
		p.turnedAway(refusal, p.afterRefusal(retryAfter))
	case p.inGame():
		p.tally.refusal(refusal)
		if p.moveSent {
			p.sendAt = p.now.Add(max(retryAfter, 100*time.Millisecond))
		}
	default:
		p.countRefusal(refusal)
		p.request, p.expecting = "", time.Time{}
		p.retryAt = p.now.Add(max(retryAfter, about(doubled(time.Second, p.refusals, 30*time.Second))))
		p.refusals++
	}
}

func (p *player) countRefusal(refusal string) {
	p.tally.refusal(refusal)
	if !p.inGame() && p.leaveAt.IsZero() && !p.refused.Swap(true) {
		p.tally.count(func(c *counts) { c.GamesRefused++ })
	}
}
