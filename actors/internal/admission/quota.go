package admission

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

const (
	mostAddresses   = 50_000
	saveQuotasAgain = 500 * time.Millisecond
	// In a cluster, this is how long one node may not know what an address has spent on another.
	reloadQuotasEvery = 2 * time.Second
)

// lobbyQuotas is LOBBY_CREATE_RATE for each address, kept in step with the journal.
type lobbyQuotas struct {
	journal *actor.PID
	// shared says that other nodes spend from the same quotas.
	shared  bool
	buckets *limit.Keyed

	loaded   bool
	loading  ask.Call
	nextLoad time.Time // zero while loading, and once there is nothing more to load

	// SaveQuotas has no answer and a panic in the journal may drop it, so each address is saved twice.
	savedOnce map[string]struct{}
	saveAgain time.Time
}

func newLobbyQuotas(deps Deps) *lobbyQuotas {
	rate, burst := lobbyQuota(deps.Limits)
	return &lobbyQuotas{
		journal: deps.Journal, shared: deps.Directory != nil, buckets: limit.NewKeyed(rate, burst, mostAddresses),
		nextLoad: time.Now(), savedOnce: map[string]struct{}{},
	}
}

func lobbyQuota(limits config.Limits) (rate float64, burst int) {
	return limits.LobbyCreateRate / 60, int(limits.LobbyCreateRate)
}

// take spends a token and sends it to the journal at once, ahead of the lobby that it pays for.
func (q *lobbyQuotas) take(ctx actor.Context, address string, now time.Time) (ok bool, wait time.Duration) {
	if ok, wait = q.buckets.Take(address, now); !ok {
		return false, wait
	}
	quota := q.stored(address, now)
	quota.SpentMs = q.buckets.PerToken().Milliseconds()
	ctx.Send(q.journal, &messages.SaveQuotas{Quotas: []*messages.Quota{quota}})
	q.savedOnce[address] = struct{}{}
	q.saveAgain = deadline.Earliest(q.saveAgain, now.Add(saveQuotasAgain))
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
	q.loaded = true
	q.loading.End()
	if q.shared {
		q.nextLoad = now.Add(reloadQuotasEvery)
	}
}

func (q *lobbyQuotas) proceed(ctx actor.Context, now time.Time) {
	q.loading.RepeatIfDue(ctx, now)
	if deadline.Due(q.nextLoad, now) {
		wait := firstWait
		if q.loaded {
			wait = ask.AgainAfter
		}
		q.loading, q.nextLoad = ask.StartEager(ctx, q.journal, &messages.LoadQuotas{Id: ask.NewID()}, wait), time.Time{}
	}
	if deadline.Due(q.saveAgain, now) {
		save := &messages.SaveQuotas{}
		for address := range q.savedOnce {
			save.Quotas = append(save.Quotas, q.stored(address, now))
		}
		ctx.Send(q.journal, save)
		clear(q.savedOnce)
		q.saveAgain = time.Time{}
	}
}

func (q *lobbyQuotas) deadline() time.Time {
	return deadline.Earliest(q.nextLoad, q.loading.Again, q.saveAgain)
}
