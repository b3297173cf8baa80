package connection

import (
	"crypto/sha256"
	"crypto/subtle"
	"math/rand/v2"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/messages"
)

func (c *connection) create(ctx actor.Context, create *messages.CreateLobby) *messages.Error {
	if c.table.seated {
		c.returnToTable(ctx)
		return nil
	}
	if why := c.checkPassword(create.GetPassword()); why != nil {
		return why
	}
	c.enter(ctx, &messages.Enter{Code: clean.NewCode(), Purpose: &messages.Enter_Create{Create: &messages.CreateLobby{Name: create.Name}}})
	return nil
}

func (c *connection) checkPassword(given string) *messages.Error {
	if c.Password == "" {
		return nil
	}
	if given = clean.Password(given); given == "" {
		c.Metrics.Refused("wrong_password")
		return refuse.With(refuse.WrongPassword, "", "This server needs a password to create a lobby.")
	}
	if why := c.chargeGuess(); why != nil {
		return why
	}
	// Hashes have one length, so the time taken does not give the password's away.
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(clean.Password(c.Password)))
	if subtle.ConstantTimeCompare(a[:], b[:]) != 1 {
		c.Metrics.Refused("wrong_password")
		return refuse.With(refuse.WrongPassword, "", "That is not the password.")
	}
	c.guesser.Refund(time.Now())
	return nil
}

func (c *connection) chargeGuess() *messages.Error {
	if c.guesser == nil {
		c.guesser = c.Guesses.For(c.socket.Address())
	}
	ok, wait := c.guesser.Charge(time.Now())
	if ok {
		return nil
	}
	c.Metrics.Refused("wrong_guesses")
	return refuse.For(wait, refuse.RateLimited, "wrong_guesses", "Too many wrong codes or passwords. Wait a moment.")
}

// goTo joins, watches or claims at a table, which a client with a seat cannot do elsewhere.
func (c *connection) goTo(ctx actor.Context, enter *messages.Enter) *messages.Error {
	switch {
	case !c.table.seated:
		return c.tryCode(ctx, enter)
	case enter.Code == c.table.code:
		c.returnToTable(ctx)
		return nil
	}
	return refuse.With(refuse.NotAllowed, "seated_elsewhere", "You have a seat at another table. Leave it first.")
}

// tryCode enters by a code that the client has typed.
func (c *connection) tryCode(ctx actor.Context, enter *messages.Enter) *messages.Error {
	why := c.chargeGuess()
	if why == nil {
		c.enter(ctx, enter)
	}
	return why
}

// codeWasRight refunds the guess, if the Enter was one.
func (c *connection) codeWasRight() {
	if c.phase == entering && c.waiting.enter.GetCreate() == nil {
		c.guesser.Refund(time.Now())
	}
}

func (c *connection) enter(ctx actor.Context, enter *messages.Enter) {
	c.wait(entering)
	c.waiting.enter = enter
	c.sendEnter(ctx)
}

func (c *connection) returnToTable(ctx actor.Context) {
	c.returnSoon()
	c.sendEnter(ctx)
}

// returnSoon waits a moment before it enters. A lobby's Terminated can overtake its last words.
func (c *connection) returnSoon() {
	c.wait(returning)
	c.waiting.enter = &messages.Enter{Code: c.table.code, Returning: true}
	if !c.table.seated {
		c.waiting.enter.Purpose = &messages.Enter_Watch{Watch: &messages.WatchLobby{Code: c.table.code}}
	}
	c.waiting.retryAt = time.Now().Add(10*time.Millisecond + rand.N(40*time.Millisecond))
}

// sendEnter sends the next copy of the Enter.
func (c *connection) sendEnter(ctx actor.Context) {
	enter, me := proto.CloneOf(c.waiting.enter), &c.client.socket
	nextCopy(&enter.Key, &enter.Id)
	enter.Player, enter.Address, enter.Withdrawn = c.client.player, c.socket.Address(), c.waiting.withdrawal != nil
	enter.ConnectedNs, enter.SocketAgeMs = me.HelloNs, time.Since(me.HelloAt).Milliseconds()
	enter.Device, enter.Automatic = me.Device, me.Automatic
	if lobby := c.table.lobby; c.phase == returning && lobby != nil {
		enter.LastLobby = &messages.ActorRef{Address: lobby.Address, Id: lobby.Id}
	}
	c.waiting.enter = enter
	c.send(ctx, c.Directory, enter)
}

// entered ends the phase once the latest copy of the Enter has its whole answer.
func (c *connection) entered(ctx actor.Context, shown ...*messages.ServerMessage) {
	c.codeWasRight()
	withdrawal := c.waiting.withdrawal
	c.phase = ready
	if c.waiting.request != nil {
		c.show(shown)
		c.repeatRequest(ctx)
		return
	}
	c.finish(nil, shown...)
	if withdrawal != nil {
		// The table's yes came first. Leaving now would give the seat to a bot for good.
		c.answer(withdrawal, refuse.With(refuse.NotAllowed, "claim_allowed", "The table has given you the seat already."))
	}
}

// turnedAway ends the phase with the Enter's refusal.
func (c *connection) turnedAway(ctx actor.Context, why *messages.Error) {
	noSuchTable := why.Code == refuse.NotFound && why.GetCause() != "no_such_seat"
	if !noSuchTable {
		c.codeWasRight()
	}
	switch withdrawal := c.waiting.withdrawal; {
	case c.phase == returning:
		c.phase = ready
		if c.current.GetLeaveLobby() != nil && !c.table.seated {
			c.leaveTable(ctx, messages.LeftReason_LEFT_REASON_ASKED)
			c.finish(nil)
			return
		}
		if c.current == nil && noSuchTable {
			why = nil // the client has asked nothing, and `left` says all
		}
		c.finish(why)
		c.leaveTable(ctx, messages.LeftReason_LEFT_REASON_CLOSED)
	case why.Code == refuse.Busy && c.inTheWay():
		c.end(ctx, socket.InTheWay)
	case withdrawal != nil:
		c.finish(why)
		c.answer(withdrawal, nil)
	default:
		c.finish(why)
	}
}

// claimWaits notes that the table has been asked.
func (c *connection) claimWaits() {
	c.codeWasRight()
	c.phase, c.waiting.lastProgress = claiming, time.Now()
}

// answerWhileClaiming keeps the client's other messages from waiting for minutes.
func (c *connection) answerWhileClaiming(ctx actor.Context) {
	c.answerPings()
	for len(c.inbox) > 0 && c.waiting.withdrawal == nil {
		switch m := c.takeFromInbox(0).(type) {
		case *messages.Error:
			c.socket.Send(refuse.Message(m))
		case *messages.ClientMessage:
			if m.GetLeaveLobby() == nil {
				c.answer(m, refuse.With(refuse.NotAllowed, "claim_pending", "You are waiting for the table's answer."))
				continue
			}
			c.waiting.withdrawal = m
			c.sendEnter(ctx)
		}
	}
}
