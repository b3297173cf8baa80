package loadtest

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
)

// grace is how long a player waits, at the end of a run, for what the server still owes it.
const grace = 10 * time.Second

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
	routing
	seating
	playing

	leaveAt, giveUpAt time.Time // set once the player is to leave
	askedToLeave      bool      // on this socket
	triedToLeave      bool      // on any
	failed, done      bool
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
		p.dial(anyRoute())
	}
	if due(p.silentAt, p.now) {
		p.leaveSilentNode()
	}
	p.rerouteIfAtRest()
	if due(p.pingAt, p.now) {
		p.ping()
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
	p.alarm.set(p.now, next, p.sendMove(), p.dialAt, p.hangUpAt, p.pingAt, p.silentAt, p.giveUpAt, p.patienceEnds())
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
