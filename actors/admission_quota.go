package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

const (
	mostAddresses   = 50_000
	saveQuotasAgain = 500 * time.Millisecond
	firstQuotaWait  = 20 * time.Millisecond
	// In a cluster, this is how long one node may not know what an address has spent on another.
	reloadQuotasEvery = 2 * time.Second
)

// lobbyQuotas is LOBBY_CREATE_RATE for each address, kept in step with the journal.
type lobbyQuotas struct {
	env     *Env
	buckets *limit.Keyed

	loaded   bool
	loadWait time.Duration
	nextLoad time.Time // zero once there is nothing more to load

	// SaveQuotas has no answer and a panic in the journal may drop it, so each address is saved twice.
	savedOnce map[string]struct{}
	saveAgain time.Time
}

func newLobbyQuotas(env *Env) *lobbyQuotas {
	perMinute := env.Config.LobbyCreateRate
	return &lobbyQuotas{
		env: env, buckets: limit.NewKeyed(perMinute/60, int(perMinute), mostAddresses),
		loadWait: firstQuotaWait, nextLoad: time.Now(), savedOnce: map[string]struct{}{},
	}
}

// take spends a token and sends it to the journal at once, ahead of the lobby that it pays for.
func (q *lobbyQuotas) take(ctx actor.Context, address string, now time.Time) (ok bool, wait time.Duration) {
	if ok, wait = q.buckets.Take(address, now); !ok {
		return false, wait
	}
	quota := q.stored(address, now)
	quota.SpentMs = q.buckets.PerToken().Milliseconds()
	ctx.Send(q.env.Journal, &messages.SaveQuotas{Quotas: []*messages.Quota{quota}})
	q.savedOnce[address] = struct{}{}
	q.saveAgain = earliest(q.saveAgain, now.Add(saveQuotasAgain))
	return true, 0
}

func (q *lobbyQuotas) stored(address string, now time.Time) *messages.Quota {
	return &messages.Quota{Address: address, FullMs: q.buckets.FullAt(address, now).UnixMilli()}
}

// restore never adds a token, so an answer that comes late or twice is harmless.
func (q *lobbyQuotas) restore(quotas []*messages.Quota, now time.Time) {
	for _, quota := range quotas {
		q.buckets.Restore(quota.Address, time.UnixMilli(quota.FullMs), now)
	}
	q.loaded, q.nextLoad = true, time.Time{}
	if q.env.Config.ClusterName != "" {
		q.loadWait, q.nextLoad = reloadQuotasEvery, now.Add(reloadQuotasEvery)
	}
}

func (q *lobbyQuotas) proceed(ctx actor.Context, now time.Time) {
	if due(q.nextLoad, now) {
		ctx.Request(q.env.Journal, &messages.LoadQuotas{Id: newID()})
		q.nextLoad, q.loadWait = now.Add(q.loadWait), min(2*q.loadWait, reloadQuotasEvery)
	}
	if due(q.saveAgain, now) {
		save := &messages.SaveQuotas{}
		for address := range q.savedOnce {
			save.Quotas = append(save.Quotas, q.stored(address, now))
		}
		ctx.Send(q.env.Journal, save)
		clear(q.savedOnce)
		q.saveAgain = time.Time{}
	}
}

func (q *lobbyQuotas) deadline() time.Time { return earliest(q.nextLoad, q.saveAgain) }
