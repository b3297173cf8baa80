package config

import (
	"fmt"
	"net/netip"
	"slices"
)

// shortSecret is the length below which a shared secret can be guessed.
const shortSecret = 16

type warnings []string

func (w *warnings) when(condition bool, format string, args ...any) {
	if condition {
		*w = append(*w, fmt.Sprintf(format, args...))
	}
}

// Warnings describes settings that are allowed, but work against each other or
// are probably not what was meant.
func (s *Serve) Warnings() []string {
	var w warnings
	w.when(s.AIMaxInflight < s.MaxActiveGames,
		"AI_MAX_INFLIGHT (%d) is below MAX_ACTIVE_GAMES (%d): with one worker, bots play weaker when many games ask at once",
		s.AIMaxInflight, s.MaxActiveGames)
	w.when(s.MaxConnections < s.MaxActiveGames,
		"MAX_CONNECTIONS (%d) is below MAX_ACTIVE_GAMES (%d): that many games cannot run", s.MaxConnections, s.MaxActiveGames)
	w.when(s.MaxLobbies < s.MaxActiveGames,
		"MAX_LOBBIES (%d) is below MAX_ACTIVE_GAMES (%d): that many games cannot run", s.MaxLobbies, s.MaxActiveGames)
	w.when(s.MaxConnectionsPerIP >= s.MaxConnections,
		"MAX_CONNECTIONS_PER_IP (%d) is not below MAX_CONNECTIONS (%d): one address can fill the server", s.MaxConnectionsPerIP, s.MaxConnections)
	w.when(s.MaxGamesPerIP >= s.MaxActiveGames,
		"MAX_GAMES_PER_IP (%d) is not below MAX_ACTIVE_GAMES (%d): one address can take every game", s.MaxGamesPerIP, s.MaxActiveGames)
	w.when(s.MaxLobbiesPerIP >= s.MaxLobbies,
		"MAX_LOBBIES_PER_IP (%d) is not below MAX_LOBBIES (%d): one address can take every lobby", s.MaxLobbiesPerIP, s.MaxLobbies)
	w.when(s.GameTTL < s.SessionTTL,
		"GAME_TTL (%v) is below SESSION_TTL (%v): a parked game is dropped sooner than an idle lobby", s.GameTTL, s.SessionTTL)
	w.when(slices.ContainsFunc(s.TrustedProxies, func(p netip.Prefix) bool { return p.Bits() == 0 }),
		"TRUSTED_PROXIES covers every address: any client can claim to be any other, and so escape the limits")
	w.when(s.AIPrograms != "" && len(s.AIWorkerAddrs) > 0, "AI_PROGRAMS has no effect beside AI_WORKER_ADDRS: set it on the workers")
	w = append(w, s.Load.warnings()...)
	w = append(w, s.httpsWarnings()...)
	if len(s.AIWorkerAddrs) == 0 {
		w = append(w, s.Pool.warnings()...)
	}
	return append(w, s.Remote.warnings()...)
}

// Warnings is Serve.Warnings for a worker.
func (w *Worker) Warnings() []string { return append(w.Pool.warnings(), w.Remote.warnings()...) }

// Warnings is Serve.Warnings for a load node.
func (n *LoadNode) Warnings() []string { return n.warnings() }

func (l Load) warnings() (w warnings) {
	w.when(l.LoadLagBusy > l.LoadLagOverload, "LOAD_LAG_BUSY (%v) is above LOAD_LAG_OVERLOAD (%v), and so has no effect", l.LoadLagBusy, l.LoadLagOverload)
	w.when(l.LoadLagOverload > l.LoadLagSevere, "LOAD_LAG_OVERLOAD (%v) is above LOAD_LAG_SEVERE (%v), and so has no effect", l.LoadLagOverload, l.LoadLagSevere)
	w.when(l.LoadCPUBusy > l.LoadCPUOverload, "LOAD_CPU_BUSY (%v) is above LOAD_CPU_OVERLOAD (%v), and so has no effect", l.LoadCPUBusy, l.LoadCPUOverload)
	const never = "%s (%v) is a share above 1, which switches that signal off: 90%% is written 0.9"
	w.when(l.LoadCPUOverload > 1, never, "LOAD_CPU_OVERLOAD", l.LoadCPUOverload)
	w.when(l.LoadThrottleOverload > 1, never, "LOAD_THROTTLE_OVERLOAD", l.LoadThrottleOverload)
	w.when(l.LoadMemoryOverload > 1, never, "LOAD_MEMORY_OVERLOAD", l.LoadMemoryOverload)
	w.when(l.LoadForceLevel != "", "LOAD_FORCE_LEVEL is %s: the true load is ignored", l.LoadForceLevel)
	return w
}

func (p Pool) warnings() (w warnings) {
	w.when(p.AIDegradeQueue >= p.AIMaxQueue,
		"AI_DEGRADE_QUEUE (%d) is not below AI_MAX_QUEUE (%d): the pool sheds before it degrades", p.AIDegradeQueue, p.AIMaxQueue)
	w.when(p.AIWorkers > p.AIMaxQueue, "AI_WORKERS (%d) is above AI_MAX_QUEUE (%d): some never get work", p.AIWorkers, p.AIMaxQueue)
	return w
}

func (r Remote) warnings() (w warnings) {
	w.when(r.RemoteAddr != "" && len(r.AISharedSecret) < shortSecret, "AI_SHARED_SECRET is shorter than %d characters, and may be guessed", shortSecret)
	return w
}
