package admission

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/messages"
)

// denial is one reason for a no. It drives the counter, the log and what the player reads.
type denial struct {
	limit string
	code  messages.ErrorCode
	wait  time.Duration // unless a bucket knows better
	text  string
}

func serverBusy(limit string, wait time.Duration, text string) *denial {
	return &denial{limit, messages.ErrorCode_ERROR_CODE_BUSY, wait, text}
}

func addressLimited(limit string, wait time.Duration, text string) *denial {
	return &denial{limit, messages.ErrorCode_ERROR_CODE_RATE_LIMITED, wait, text}
}

var (
	notReady        = serverBusy("admission_starting", time.Second, "The server is just starting. Try again in a moment.")
	whileOverloaded = serverBusy("overloaded", 10*time.Second, "The server is too busy for new games. Try again shortly.")
	whileDraining   = serverBusy("draining", 30*time.Second, "The server takes no new games for now. Try again later.")
	whileDegraded   = serverBusy("storage_degraded", 10*time.Second, "The server cannot save new games right now. Try again shortly.")
	noGameSlot      = serverBusy("max_active_games", 10*time.Second, "All tables are in use. Try again shortly.")
	noLobbySlot     = serverBusy("max_lobbies", 10*time.Second, "The server has no room for another lobby. Try again shortly.")
	noStartToken    = serverBusy("game_start_rate", 0, "Many games are starting at once. Try again in a moment.")

	noLobbyToken   = addressLimited("lobby_create_rate", 0, "Too many lobbies were just made from your network. Wait a little.")
	noStartShare   = addressLimited("game_start_share", 0, "Too many games were just started from your network. Wait a little.")
	tooManyLobbies = addressLimited("max_lobbies_per_ip", 30*time.Second, "Too many lobbies are open from your network. Leave one first.")
	tooManyGames   = addressLimited("max_games_per_ip", 30*time.Second, "Too many games are running from your network. Finish one first.")
)

// obstacle is why the server accepts no games at all, or nil.
func (a *admission) obstacle() *denial {
	switch {
	case a.level == messages.Load_LOAD_OVERLOADED:
		return whileOverloaded
	case a.draining:
		return whileDraining
	case a.storageDegraded:
		return whileDegraded
	case !a.ready():
		return notReady
	case a.ledger.games.charged >= a.Load.MaxActiveGames:
		return noGameSlot
	}
	return nil
}

// admitLobby takes the token last, as admitGame does, so that a refusal spends none.
func (a *admission) admitLobby(ctx actor.Context, address string, now time.Time) *messages.Error {
	held := a.ledger.of(ctx.Sender())
	switch obstacle := a.obstacle(); {
	case held.exists:
		return nil
	case obstacle != nil:
		return a.deny(obstacle, 0, address)
	case a.ledger.lobbies.charged >= a.Limits.MaxLobbies:
		return a.deny(noLobbySlot, 0, address)
	case a.ledger.lobbies.full(address):
		return a.deny(tooManyLobbies, 0, address)
	}
	if ok, wait := a.quotas.take(ctx, address, now); !ok {
		return a.deny(noLobbyToken, wait, address)
	}
	a.enter(ctx, holding{exists: true, creator: address})
	return nil
}

func (a *admission) admitGame(ctx actor.Context, address string, now time.Time) *messages.Error {
	held := a.ledger.of(ctx.Sender())
	switch obstacle := a.obstacle(); {
	case held.playing:
		return nil
	case obstacle != nil:
		return a.deny(obstacle, 0, address)
	case a.ledger.games.full(address):
		return a.deny(tooManyGames, 0, address)
	}
	if wait := a.shares.Wait(address, now); wait > 0 && a.starts.Scarce(now) {
		return a.deny(noStartShare, wait, address)
	}
	if ok, wait := a.starts.Take(now); !ok {
		return a.deny(noStartToken, wait, address)
	}
	a.shares.Take(address, now)
	held.playing, held.starter = true, address
	a.enter(ctx, held)
	return nil
}

// startShare gives each address the share of the start rate that it may have of the game slots.
// It binds only while starts are scarce. Without it, one address could take every token with
// one-round games, and never pass a limit.
func startShare(limits config.Limits, load config.Load) (rate float64, burst int) {
	share := float64(limits.MaxGamesPerIP) / float64(load.MaxActiveGames)
	return share * load.GameStartRate, max(limits.MaxGamesPerIP, int(min(share, 1)*float64(load.GameStartBurst())))
}

func (a *admission) deny(why *denial, wait time.Duration, address string) *messages.Error {
	a.Metrics.Refused(why.limit)
	a.denials.Log(why.limit, func(e *zerolog.Event) {
		e.Str("reason", why.limit).Str("address", address).
			Int("lobbies", a.ledger.lobbies.total).Int("active_games", a.ledger.games.total)
	})
	return refuse.For(max(why.wait, wait), why.code, why.limit, why.text)
}
