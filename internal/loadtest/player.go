package loadtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
)

const (
	// maxUnread is how many of a socket's messages may wait for its player. Then reading pauses.
	maxUnread = 16
	// grace is how long a player waits, at the end of a run, for what the server still owes it.
	grace = 10 * time.Second
	// commute is how long the player who reconnects throughout keeps each socket.
	commute = time.Second
)

// table is what the players of one game share on their node.
type table struct {
	plan  *plan
	tally *tally
	from  netip.Addr
	// leaving is the time over which the node's players leave, so that the end of a run is no storm.
	leaving time.Duration
	// refused is set once the game that is being set up has been counted as refused.
	refused atomic.Bool
}

// player is one scripted seat. It gets a seat, plays it, comes back to it when its socket is lost, and
// leaves. After an error it counts that and leaves. It is never restarted: its crew replaces the table.
//
// Besides its socket's events it takes JoinLobby (the host tells a guest the code), ReturnToLobby (a
// guest tells the host that it has seen the end), LoadtestHangUp and LeaveLobby.
type player struct {
	*table
	guests []*actor.PID
	host   *actor.PID // nil for the host, and until a guest has been invited
	isHost bool
	name   string

	ctx   actor.Context
	now   time.Time // of the message being handled
	alarm alarm

	link
	seating
	playing

	leaveAt, giveUpAt time.Time // set once the player is to leave
	askedToLeave      bool      // on this socket
	triedToLeave      bool      // on any
	failed, done      bool
}

// link is a player's way to the server.
type link struct {
	socket   *socket
	forget   context.CancelFunc // cuts the socket, and ends its events
	sockets  int32
	unread   chan struct{}
	token    string
	welcomed bool // on this socket
	dialAt   time.Time
	attempts int    // to connect, since the last that succeeded
	trouble  string // with the last attempt
	// expecting is since when the server has owed the player a word, or zero.
	expecting time.Time
	// awaySince is when a seated player lost its socket, and zero once it is back.
	awaySince time.Time
	commutes  bool
	hangUpAt  time.Time
}

func (p *player) Receive(ctx actor.Context) {
	p.ctx, p.now = ctx, time.Now()
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		p.start()
	case *actor.Stopping:
		p.stop()
		return
	case *messages.LoadtestSocketEvent:
		<-p.unread
		p.onEvent(msg)
	case *messages.JoinLobby:
		p.host, p.code, p.dialAt = ctx.Sender(), msg.Code, p.now
	case *messages.ReturnToLobby:
		p.guestsDone++
	case *messages.LoadtestHangUp:
		p.commutes, p.hangUpAt = msg.Repeatedly, p.now
	case *messages.LeaveLobby:
		// Moves that are on their way get a head start, so that leaving does not slow them.
		p.leaveAfter(200*time.Millisecond + rand.N(p.leaving+1))
	case *messages.Alarm:
	default:
		return
	}
	if !p.done {
		p.act()
	}
}

func (p *player) start() {
	root, self := p.ctx.ActorSystem().Root, p.ctx.Self()
	p.alarm = newAlarm(func() { root.Send(self, &messages.Alarm{}) })
	p.unread = make(chan struct{}, maxUnread)
	if p.isHost {
		p.dialAt = p.now
	}
}

func (p *player) stop() {
	if !p.done {
		p.tally.fail(kindGenerator, "a player was stopped in mid-play")
	}
	p.alarm.timer.Stop()
	p.disconnect()
	p.setRunning(false)
	if !p.awaySince.IsZero() {
		p.tally.count(func(c *counts) { c.Away-- })
	}
}

// act does whatever is due, and sets the alarm for the rest.
func (p *player) act() {
	if due(p.hangUpAt, p.now) {
		p.hangUp()
	}
	if due(p.dialAt, p.now) {
		p.dial()
	}
	var next time.Time
	switch {
	case due(p.giveUpAt, p.now) || due(p.patienceEnds(), p.now):
		p.giveUp()
	case !p.leaveAt.IsZero():
		next = p.leave()
	case p.welcomed:
		next = p.arrange()
	}
	p.alarm.set(p.now, next, p.sendMove(), p.dialAt, p.hangUpAt, p.giveUpAt, p.patienceEnds())
}

func (p *player) patienceEnds() time.Time {
	if p.expecting.IsZero() {
		return time.Time{}
	}
	return p.expecting.Add(p.plan.patience + 2*p.plan.think)
}

func (p *player) expect() {
	if p.expecting.IsZero() {
		p.expecting = p.now
	}
}

func (p *player) dial() {
	p.dialAt = time.Time{}
	p.sockets++
	p.attempts++
	p.expect()
	root, self, number, unread, token := p.ctx.ActorSystem().Root, p.ctx.Self(), p.sockets, p.unread, p.token
	life, cancel := context.WithCancel(context.Background())
	tell := func(event *messages.LoadtestSocketEvent) {
		select {
		case unread <- struct{}{}:
			event.Socket = number
			root.Send(self, event)
		case <-life.Done():
		}
	}
	s := newSocket(life, p.plan, func(m *messages.ServerMessage) {
		tell(&messages.LoadtestSocketEvent{Kind: &messages.LoadtestSocketEvent_Message{Message: m}})
	})
	p.socket, p.forget = s, cancel
	go func() {
		tell(&messages.LoadtestSocketEvent{Kind: &messages.LoadtestSocketEvent_Closed{Closed: s.run(p.from, token)}})
	}()
}

func (p *player) disconnect() {
	if p.socket != nil {
		p.forget()
	}
	p.socket, p.welcomed, p.request, p.askedToLeave = nil, false, "", false
}

// lose gives up the socket, and tries again after a wait.
func (p *player) lose(wait time.Duration) {
	p.disconnect()
	p.dialAt = p.now.Add(wait)
	if p.seated && p.awaySince.IsZero() {
		p.awaySince = p.now
		p.tally.count(func(c *counts) { c.Away++ })
	}
}

// hangUp loses the socket on purpose.
func (p *player) hangUp() {
	p.hangUpAt = time.Time{}
	if !p.leaveAt.IsZero() {
		return
	}
	if p.commutes {
		p.hangUpAt = p.now.Add(commute)
	}
	if p.welcomed && p.seated && p.awaySince.IsZero() {
		p.lose(0)
	}
}

func (p *player) onEvent(event *messages.LoadtestSocketEvent) {
	if event.Socket != p.sockets || p.socket == nil || p.done {
		return
	}
	if closed := event.GetClosed(); closed != nil {
		p.onClosed(closed)
		return
	}
	switch m := event.GetMessage().GetKind().(type) {
	case *messages.ServerMessage_Welcome:
		p.onWelcome(m.Welcome)
	case *messages.ServerMessage_LobbyState:
		p.onLobby(m.LobbyState)
	case *messages.ServerMessage_GameState:
		p.onState(m.GameState)
	case *messages.ServerMessage_Error:
		p.onRefusal(m.Error)
	case *messages.ServerMessage_Left:
		p.onLeft(m.Left)
	}
}

func (p *player) onClosed(closed *messages.LoadtestSocketClosed) {
	p.trouble = closed.Problem
	wait := max(millis(closed.RetryAfterMs), backoff(p.attempts, 500*time.Millisecond, 8*time.Second))
	switch refusal := doorRefusal(closed); {
	case closed.Unreadable:
		p.abandon(kindBadState, "unreadable message: "+closed.Problem)
	case closed.Exhausted:
		p.abandon(kindGenerator, closed.Problem)
	case refusal != "":
		p.turnedAway(refusal, millis(closed.RetryAfterMs))
	case closed.Code == closeFlood || closed.Code >= http.StatusContinue && closed.Code < http.StatusInternalServerError:
		p.abandon(kindConnection, closed.Problem)
	case p.welcomed:
		p.tally.count(func(c *counts) { c.ConnectionsLost++ })
		p.lose(wait)
	default:
		p.returnFailed()
		p.lose(wait)
	}
}

// turnedAway handles a refusal of the connection itself.
func (p *player) turnedAway(refusal string, retryAfter time.Duration) {
	p.trouble = refusal
	p.returnFailed()
	p.countRefusal(refusal)
	if !p.seated {
		p.expecting = time.Time{}
	}
	p.lose(max(retryAfter, backoff(p.attempts, time.Second, 30*time.Second)))
}

func (p *player) returnFailed() {
	if p.seated {
		p.tally.count(func(c *counts) { c.ReturnsFailed++ })
	}
}

// backoff doubles with each attempt, and has jitter so that a crowd does not come back as one.
func backoff(attempts int, first, longest time.Duration) time.Duration {
	wait := min(first<<min(max(attempts-1, 0), 10), longest)
	return wait/2 + rand.N(wait/2)
}

func (p *player) leaveAfter(wait time.Duration) {
	if p.leaveAt.IsZero() {
		p.leaveAt = p.now.Add(wait)
		p.giveUpAt = p.leaveAt.Add(grace)
	}
}

// leave takes the next step out, and returns when to look again.
func (p *player) leave() time.Time {
	switch {
	case !due(p.leaveAt, p.now):
		return p.leaveAt
	case !p.seated && p.expecting.IsZero():
		p.finish()
	case p.seated && p.welcomed && p.awaySince.IsZero() && !p.moveIsOpen() && !p.askedToLeave:
		p.askedToLeave, p.triedToLeave = true, true
		p.socket.send(&messages.ClientMessage{Kind: &messages.ClientMessage_LeaveLobby{LeaveLobby: &messages.LeaveLobby{}}})
		p.retryAt = p.now.Add(resendAfter)
		return p.retryAt
	case p.askedToLeave && due(p.retryAt, p.now):
		p.askedToLeave = false // a rate limit drops messages without a word
		return p.now
	case p.askedToLeave:
		return p.retryAt
	}
	return time.Time{}
}

func (p *player) giveUp() {
	if p.moveIsOpen() {
		p.tally.record(p.tally.latency, p.now.Sub(p.moveDue), p.plan.think)
	}
	if !p.welcomed && p.trouble != "" {
		p.abandon(kindConnection, "could not connect: "+p.trouble)
		return
	}
	p.abandon(kindNoAnswer, fmt.Sprintf("gave up waiting for the server at seq %d", p.witness.view.Seq))
}

// fail counts an error, and leaves in good order.
func (p *player) fail(kind, problem string) {
	if !p.failed {
		p.tally.fail(kind, problem)
	}
	p.failed, p.move = true, nil
	p.leaveAfter(0)
}

// abandon counts an error, and stops at once.
func (p *player) abandon(kind, problem string) {
	p.fail(kind, problem)
	p.finish()
}

func (p *player) finish() {
	p.done = true
	p.ctx.Stop(p.ctx.Self())
}
