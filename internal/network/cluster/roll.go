package cluster

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
)

const (
	// A member that has been silent this long may be dead, and gets no lobby.
	doubtAfter = 1500 * time.Millisecond
	// A node may be this much fuller than the emptiest and still keep a lobby of its own clients, which
	// saves their messages a hop.
	slack = 0.1
)

// roll is the members as of the last heartbeat that went through.
type roll struct {
	mu      sync.Mutex
	self    string
	members []store.Member
	placed  map[string]int // lobbies since then, by member
	// Heartbeats have gone through without a gap from steadySince to read.
	steadySince, read time.Time
}

func (r *roll) update(self string, members []store.Member, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.Sub(r.read) > doubtAfter {
		r.steadySince = now
	}
	r.self, r.members, r.read = self, slices.Clone(members), now
	// Another member's row may be a heartbeat older than this node's last choices.
	for i, m := range r.members {
		if m.ID != self {
			r.members[i].Lobbies += r.placed[m.ID]
		}
	}
	r.placed = map[string]int{}
}

// settled reports whether the database has been there for so long that any living node has reached it.
func (r *roll) settled(now time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return now.Sub(r.read) <= doubtAfter && r.read.Sub(r.steadySince) >= evictAfter
}

// others returns the other members' addresses, and when they were read.
func (r *roll) others() (addresses []string, read time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if m.ID != r.self {
			addresses = append(addresses, m.Address)
		}
	}
	return addresses, r.read
}

// hasOther reports whether another member is alive and like that.
func (r *roll) hasOther(like func(store.Member) bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.members, func(m store.Member) bool { return m.ID != r.self && m.Silent < doubtAfter && like(m) })
}

// place chooses the member for a lobby, among those that usable allows, and counts it there until that
// member has had time to. If none has room it chooses one all the same: a game that has been dealt must
// go on, and a new lobby hears "busy" from it.
func (r *roll) place(usable func(address string) bool) store.Member {
	r.mu.Lock()
	defer r.mu.Unlock()
	var best []*store.Member
	for i := range r.members {
		m := &r.members[i]
		switch {
		case m.ID != r.self && (m.Silent >= doubtAfter || !usable(m.Address)):
		case len(best) == 0 || rank(m) < rank(best[0]):
			best = append(best[:0], m)
		case rank(m) == rank(best[0]):
			best = append(best, m)
		}
	}
	if len(best) == 0 {
		return store.Member{}
	}
	least := fullness(best[0])
	for _, m := range best {
		least = min(least, fullness(m))
	}
	best = slices.DeleteFunc(best, func(m *store.Member) bool { return fullness(m) > least+slack })
	chosen := best[rand.IntN(len(best))]
	if i := slices.IndexFunc(best, func(m *store.Member) bool { return m.ID == r.self }); i >= 0 {
		chosen = best[i]
	}
	chosen.Lobbies++
	r.placed[chosen.ID]++
	return *chosen
}

// fullness counts each lobby as a game, since it is there to start one.
func fullness(m *store.Member) float64 { return float64(m.Lobbies) / float64(max(m.Capacity, 1)) }

// rank is lower for a better place.
func rank(m *store.Member) int {
	switch {
	case m.Draining:
		return 3
	case !m.Accepting:
		return 2
	case m.Lobbies >= m.Capacity:
		return 1
	}
	return 0
}
