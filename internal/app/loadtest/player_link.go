package loadtest

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/wizard/wizard/messages"
)

const (
	// maxUnread is how many of a socket's messages may wait for its player. Then reading pauses.
	maxUnread = 16
	// commute is how long the player who reconnects throughout keeps each socket.
	commute = time.Second
)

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
	pingAt    time.Time
	commutes  bool
	hangUpAt  time.Time
}

func (p *player) dial(route int32) {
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
		tell(&messages.LoadtestSocketEvent{Kind: &messages.LoadtestSocketEvent_Closed{Closed: s.run(p.from, token, route)}})
	}()
}

func (p *player) disconnect() {
	if p.socket != nil {
		p.forget()
	}
	p.dropOldSocket()
	p.socket, p.welcomed, p.request, p.askedToLeave, p.pingAt = nil, false, "", false, time.Time{}
	p.suggested, p.silentAt = 0, time.Time{}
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

// startPagePing is the silence after which the browser pings on its start page.
const startPagePing = 15 * time.Second

// ping costs the server what the browser's does. Unlike the browser, a player keeps a single server's
// socket that does not answer, so that a stall is measured.
func (p *player) ping() {
	p.pingAt = time.Time{}
	if p.inCluster {
		p.silentAt = p.now.Add(silentNodeAfter)
	}
	p.tally.count(func(c *counts) { c.Pings++ })
	p.socket.send(&messages.ClientMessage{Kind: &messages.ClientMessage_Ping{Ping: &messages.Ping{}}})
}

func (p *player) onEvent(event *messages.LoadtestSocketEvent) {
	if event.Socket != p.sockets || p.socket == nil || p.done {
		return
	}
	if closed := event.GetClosed(); closed != nil {
		p.onClosed(closed)
		return
	}
	p.silentAt = time.Time{}
	switch m := event.GetMessage().GetKind().(type) {
	case *messages.ServerMessage_Welcome:
		p.inCluster = m.Welcome.Cluster
		p.dropOldSocket()
		p.onWelcome(m.Welcome)
	case *messages.ServerMessage_Reroute:
		p.onReroute(m.Reroute)
	case *messages.ServerMessage_LobbyState:
		p.onLobby(m.LobbyState)
	case *messages.ServerMessage_GameState:
		p.onState(m.GameState)
	case *messages.ServerMessage_Error:
		p.onRefusal(m.Error)
	case *messages.ServerMessage_Left:
		p.onLeft(m.Left)
	}
	if quiet := millis(p.plan.PingMs); quiet > 0 && p.socket != nil {
		if !p.seated {
			quiet = max(quiet, startPagePing)
		}
		p.pingAt = p.now.Add(quiet)
	}
}

func (p *player) onClosed(closed *messages.LoadtestSocketClosed) {
	p.trouble = closed.Problem
	wait := p.afterLoss(millis(closed.RetryAfterMs))
	switch refusal := upgradeRefusal(closed); {
	case closed.Unreadable:
		p.abandon(kindBadState, "unreadable message: "+closed.Problem)
	case closed.Exhausted:
		p.abandon(kindGenerator, closed.Problem)
	case refusal != "":
		p.turnedAway(refusal, wait)
	case closed.Code == closeFlood || closed.Code >= http.StatusContinue && closed.Code < http.StatusInternalServerError:
		p.abandon(kindConnection, closed.Problem)
	case closed.Code == closeTryLater && p.welcomed && !p.seated:
		// The refusal came first, and has set the wait.
		p.attempts = p.refusals
		p.lose(p.afterFull(p.retryAt.Sub(p.now)))
	case p.welcomed:
		p.tally.count(func(c *counts) { c.ConnectionsLost++ })
		p.lose(wait)
	default:
		p.returnFailed()
		p.lose(wait)
	}
}

// turnedAway handles a refusal of the connection itself.
func (p *player) turnedAway(refusal string, wait time.Duration) {
	p.trouble = refusal
	p.returnFailed()
	p.countRefusal(refusal)
	if !p.seated {
		p.expecting = time.Time{}
	}
	p.lose(wait)
}

func (p *player) returnFailed() {
	if p.seated {
		p.tally.count(func(c *counts) { c.ReturnsFailed++ })
	}
}

// afterLoss is the browser's wait before it connects again. Jitter keeps a crowd from coming back as one.
func (p *player) afterLoss(retryAfter time.Duration) time.Duration {
	return retryAfter + rand.N(doubled(time.Second, p.attempts, 10*time.Second))
}

// afterFull is the browser's wait when the server has no room for its socket.
func (p *player) afterFull(retryAfter time.Duration) time.Duration {
	return max(retryAfter, about(doubled(15*time.Second, p.attempts-1, time.Minute)))
}

// afterRefusal is the browser's wait when its hello is refused. A brief one means a crush, not a full server.
func (p *player) afterRefusal(retryAfter time.Duration) time.Duration {
	if 0 < retryAfter && retryAfter <= 3*time.Second {
		return p.afterLoss(retryAfter)
	}
	return p.afterFull(retryAfter)
}

func doubled(first time.Duration, times int, longest time.Duration) time.Duration {
	return min(first<<min(max(times, 0), 10), longest)
}

func about(d time.Duration) time.Duration { return d*4/5 + rand.N(d*2/5) }
