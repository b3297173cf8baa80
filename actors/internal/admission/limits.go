package admission

import (
	"time"

	"github.com/wizard/wizard/messages"
)

// setLimits applies to what is asked from now on. What lobbies hold already stays theirs, and what an
// address has spent stays spent.
func (a *admission) setLimits(to *messages.SetLimits, now time.Time) {
	a.Limits.MaxLobbies, a.Limits.MaxLobbiesPerIP = int(to.MaxLobbies), int(to.MaxLobbiesPerIp)
	a.Load.MaxActiveGames, a.Limits.MaxGamesPerIP = int(to.MaxActiveGames), int(to.MaxGamesPerIp)
	a.Limits.LobbyCreateRate, a.Load.GameStartRate = to.LobbyCreateRate, to.GameStartRate

	a.ledger.lobbies.setAllowance(a.Limits.MaxLobbiesPerIP)
	a.ledger.games.setAllowance(a.Limits.MaxGamesPerIP)
	a.starts.SetLimit(now, a.Load.GameStartRate, a.Load.GameStartBurst())
	rate, burst := startShare(a.Limits, a.Load)
	a.shares.SetLimit(now, rate, burst)
	rate, burst = lobbyQuota(a.Limits)
	a.quotas.buckets.SetLimit(now, rate, burst)
}
