package admission

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

const (
	publishEvery = time.Second
	// Where MAX_CONNECTIONS is far above what the server can carry, those who wait for a table would take
	// the memory and CPU of those who have one. So an overloaded server keeps only this many of them.
	mostUnseated = 1000
)

// publish makes the node's status known: to /health, to the cluster and the bridge, and on a change to the clients.
func (a *admission) publish(ctx actor.Context, now time.Time) {
	before, status := a.published, a.status(now)
	a.published = status
	if !proto.Equal(status.Status, before.GetStatus()) || status.Crowded != before.GetCrowded() {
		a.Clients.Retain(status)
		a.announcer.changed()
		ctx.Send(a.Bridge, status)
	}
	// A repeat makes up for one that a panic in the directory or the bridge has dropped.
	if repeat := !now.Before(a.nextPublish); repeat || !proto.Equal(status, before) {
		if repeat {
			a.nextPublish = now.Add(publishEvery)
			ctx.Send(a.Bridge, status)
		}
		if a.Directory != nil {
			ctx.Send(a.Directory, status)
		}
	}
	a.report(status, now)
}

func (a *admission) status(now time.Time) *messages.NodeStatus {
	accepting := a.accepting(now)
	lobbies := int32(a.ledger.lobbies.total)
	if !a.recount.done() {
		lobbies = a.published.GetLobbies()
	}
	return &messages.NodeStatus{
		// A new lobby goes to any node that has room.
		Status: &messages.ServerStatus{Load: a.level, AcceptingGames: accepting || a.roomElsewhere && !a.storageDegraded,
			Agents: a.agents, DefaultAgent: a.DefaultAgent},
		AcceptingGames: accepting, Draining: a.draining, StorageDegraded: a.storageDegraded, Lobbies: lobbies, Crowded: a.crowded(),
	}
}

func (a *admission) accepting(now time.Time) bool {
	obstacle := a.obstacle()
	if obstacle == notReady && a.recount.brief(now) {
		// A restart is usually over in milliseconds, which is not worth two messages to every client.
		return a.published.GetAcceptingGames()
	}
	return obstacle == nil
}

// crowded ends only well below the number at which it begins, since every change is sent to every client.
func (a *admission) crowded() bool {
	if a.level != messages.Load_LOAD_OVERLOADED || !a.recount.done() {
		return false
	}
	unseated := a.Clients.Len() - a.ledger.sessions
	return unseated > mostUnseated || a.published.GetCrowded() && unseated > mostUnseated*3/4
}

func (a *admission) report(status *messages.NodeStatus, now time.Time) {
	if state := a.starts.State(now); state != a.breaker {
		a.Log.Info().Stringer("from", a.breaker).Msg("admission is " + state.String())
		a.breaker = state
		a.Board.Admission.Store(state.String())
	}
	if a.recount.done() {
		a.Board.Lobbies.Store(int64(a.ledger.lobbies.total))
		a.Board.ActiveGames.Store(int64(a.ledger.games.total))
		a.Board.Sessions.Store(int64(a.ledger.sessions))
	}
	a.Board.Load.Store(int32(a.level))
	a.Board.AcceptingGames.Store(status.AcceptingGames)
	a.Board.Draining.Store(a.draining)
	if a.ready() {
		a.Board.AdmissionReady.Store(true)
	}
}
