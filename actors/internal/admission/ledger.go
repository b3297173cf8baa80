package admission

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
)

// holding is what one lobby counts for.
type holding struct {
	exists, playing  bool
	creator, starter string
	sessions         int
}

func holdingOf(r *messages.TableReport) holding {
	if !r.Exists {
		return holding{}
	}
	return holding{exists: true, playing: r.Playing, creator: r.Creator, starter: r.Starter, sessions: int(r.Sessions)}
}

// ledger adds up what the lobbies in memory hold. They are its bound.
type ledger struct {
	entries        map[ledgerKey]ledgerEntry
	lobbies, games addressTally
	sessions       int
}

type ledgerKey struct{ address, id string }

type ledgerEntry struct {
	holding
	round int // of the recount, when the lobby was first heard of
}

func keyOfLobby(lobby *actor.PID) ledgerKey { return ledgerKey{lobby.GetAddress(), lobby.GetId()} }

func newLedger(lobbiesPerAddress, gamesPerAddress int) *ledger {
	return &ledger{
		entries: map[ledgerKey]ledgerEntry{},
		lobbies: addressTally{allowance: lobbiesPerAddress, byAddress: map[string]int{}},
		games:   addressTally{allowance: gamesPerAddress, byAddress: map[string]int{}},
	}
}

func (l *ledger) of(lobby *actor.PID) holding { return l.entries[keyOfLobby(lobby)].holding }

// set replaces what a lobby holds, and reports whether the lobby is new to the ledger.
func (l *ledger) set(lobby *actor.PID, h holding, round int) bool {
	entry, known := l.entries[keyOfLobby(lobby)]
	if known {
		round = entry.round
	}
	l.count(entry.holding, -1)
	l.count(h, +1)
	l.entries[keyOfLobby(lobby)] = ledgerEntry{h, round}
	return !known
}

func (l *ledger) remove(lobby *actor.PID) {
	l.count(l.of(lobby), -1)
	delete(l.entries, keyOfLobby(lobby))
}

func (l *ledger) count(h holding, sign int) {
	if h.exists {
		l.lobbies.add(h.creator, sign)
	}
	if h.playing {
		l.games.add(h.starter, sign)
	}
	l.sessions += sign * h.sessions
}

// addressTally counts lobbies or games.
type addressTally struct {
	allowance int
	byAddress map[string]int
	total     int
	// charged leaves out what an address holds beyond its allowance. Waking is never refused, so one
	// address could otherwise park games until it has enough to take every slot.
	charged int
}

func (t *addressTally) add(address string, n int) {
	before := t.byAddress[address]
	t.total += n
	t.charged += min(before+n, t.allowance) - min(before, t.allowance)
	if before+n == 0 {
		delete(t.byAddress, address)
	} else {
		t.byAddress[address] = before + n
	}
}

func (t *addressTally) setAllowance(allowance int) {
	t.allowance, t.charged = allowance, 0
	for _, held := range t.byAddress {
		t.charged += min(held, allowance)
	}
}

func (t *addressTally) full(address string) bool { return t.byAddress[address] >= t.allowance }
