package journal

import (
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

const (
	// A lobby is remembered this long after it has stopped. A standby is rarely further behind.
	rememberStopped = 5 * time.Minute
	maxStopped      = 10_000
	maxQuotas       = 50_000
)

// memory is what this node has been told is stored, so that it can be stored again. It is kept here and
// not in the actors, where a panic or parking would lose it. Admission bounds the lobbies that have
// not stopped. The journal's lock guards it.
type memory struct {
	clock   *store.Clock
	lobbies map[string]*remembered
	seated  map[uint64]*remembered // by a hash of the player, which takes a third of the room
	seed    maphash.Seed
	stopped int
	quotas  map[string]int64 // when each address's bucket is full again
	results []recentResult   // oldest first
	words   dictionary
}

// remembered is one lobby and its latest game.
type remembered struct {
	epoch     uint64
	record    []byte // encoded; nil once the lobby is deleted
	expiresMs int64
	stoppedAt time.Time // zero while the lobby has an actor here

	game          uint64
	gameExpiresMs int64 // 0 until a record names the game
	history       history
}

func newMemory(clock *store.Clock) *memory {
	return &memory{clock: clock, lobbies: map[string]*remembered{}, quotas: map[string]int64{},
		seated: map[uint64]*remembered{}, seed: maphash.MakeSeed()}
}

// note takes in a change that has been confirmed.
func (m *memory) note(change *store.Change, now time.Time) {
	m.noteResults(change, now)
	r := m.lobbies[change.Code]
	if r == nil && change.Lobby == nil {
		return // without its record, a lobby cannot be stored again
	}
	if r == nil || change.Epoch > r.epoch {
		r = m.claim(change.Code, change.Epoch)
	}
	if change.Lobby != nil || change.Delete {
		before, known := r.game, r.record != nil
		m.setRecord(r, change.Lobby)
		r.history.witnessed = r.history.witnessed || known && r.game > before
	}
	for _, run := range change.Runs {
		m.extend(r, run)
	}
	if (change.Release || change.Delete) && change.Epoch == r.epoch && r.stoppedAt.IsZero() {
		r.stoppedAt = now
		if m.stopped++; m.stopped > maxStopped {
			m.forget(change.Code)
		}
	}
}

// claim notes that the lobby has an actor here, under that epoch.
func (m *memory) claim(code string, epoch uint64) *remembered {
	r := m.lobbies[code]
	if r == nil {
		r = &remembered{}
		m.lobbies[code] = r
	}
	if !r.stoppedAt.IsZero() {
		m.stopped--
	}
	r.epoch, r.stoppedAt = epoch, time.Time{}
	return r
}

func (m *memory) forget(code string) {
	r := m.lobbies[code]
	if r == nil {
		return
	}
	if !r.stoppedAt.IsZero() {
		m.stopped--
	}
	m.setRecord(r, nil)
	delete(m.lobbies, code)
}

// prune forgets what has expired, or has stopped long ago.
func (m *memory) prune(now time.Time) {
	cutoff := m.clock.Cutoff().UnixMilli()
	for code, r := range m.lobbies {
		if r.expiresMs <= cutoff || !r.stoppedAt.IsZero() && now.Sub(r.stoppedAt) >= rememberStopped {
			m.forget(code)
		}
	}
	m.results = slices.DeleteFunc(m.results, func(r recentResult) bool { return now.Sub(r.at) >= rememberStopped })
	maps.DeleteFunc(m.quotas, func(_ string, fullMs int64) bool { return fullMs <= cutoff })
}

func (m *memory) noteQuota(quota *messages.Quota) {
	if before, known := m.quotas[quota.Address]; known || len(m.quotas) < maxQuotas {
		m.quotas[quota.Address] = max(before, quota.FullMs)
	}
}

func (m *memory) extend(r *remembered, run store.Run) {
	if r.turnTo(run.Game) && !run.Damaged {
		r.history.extend(run, &m.words)
	}
}

// runs returns the whole of a game, or nothing.
func (m *memory) runs(code string, game uint64) []store.Run {
	r := m.lobbies[code]
	if r == nil || r.game != game || r.history.count == 0 && !r.history.witnessed || r.gameExpiresMs != 0 && r.gameExpiresMs <= m.clock.Cutoff().UnixMilli() {
		return nil
	}
	return []store.Run{r.history.unpack(game, &m.words)}
}

// restore returns the change that stores all of a remembered lobby again.
func (m *memory) restore(code string) store.Change {
	r := m.lobbies[code]
	change := store.Change{Code: code, Epoch: r.epoch, Restore: true, Lobby: r.lobby(), Delete: r.record == nil,
		Release: !r.stoppedAt.IsZero(), Results: m.recentResults(code)}
	if r.history.count > 0 {
		change.Runs = m.runs(code, r.game)
	}
	if r.gameExpiresMs != 0 {
		change.Keep = map[uint64]int64{r.game: r.gameExpiresMs}
	}
	return change
}

// seat returns the lobby whose record has last named the player, or nil.
func (m *memory) seat(player string) *remembered { return m.seated[maphash.String(m.seed, player)] }

// setRecord takes nil for a lobby that is gone.
func (m *memory) setRecord(r *remembered, lobby *messages.LobbyRecord) {
	for _, seat := range r.lobby().GetSeats() {
		if m.seat(seat.Player) == r {
			delete(m.seated, maphash.String(m.seed, seat.Player))
		}
	}
	if lobby == nil {
		r.record = nil
		return
	}
	r.record, _ = proto.Marshal(lobby) // Commit has checked that it can be encoded
	r.expiresMs = lobby.ExpiresMs
	if r.turnTo(lobby.Game) {
		r.gameExpiresMs = lobby.GameExpiresMs
	}
	for _, seat := range lobby.Seats {
		if seat.Player != "" {
			m.seated[maphash.String(m.seed, seat.Player)] = r
		}
	}
}

// turnTo drops an earlier game, and reports whether this one is the latest.
func (r *remembered) turnTo(game uint64) bool {
	if game > r.game {
		r.game, r.gameExpiresMs, r.history = game, 0, history{}
	}
	return game == r.game
}

func (r *remembered) lobby() *messages.LobbyRecord {
	lobby := &messages.LobbyRecord{}
	if r.record == nil || proto.Unmarshal(r.record, lobby) != nil {
		return nil
	}
	return lobby
}
