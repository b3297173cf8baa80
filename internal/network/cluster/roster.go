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

// roster is the members as of the last heartbeat that went through.
type roster struct {
	mu      sync.Mutex
	self    string
	members []store.Member
	readAt  time.Time
	placed  map[string]int // lobbies placed since then, by member id
	missed  map[string]int // this node's heartbeats since each member's last one, by member id
	onTime  int            // how many of this node's own heartbeats in a row have come on time
}

// update takes what a heartbeat has read, and returns the members that are to be evicted.
//
// Silence is counted in this node's own heartbeats, each of which shows that the database could be
// reached. So an outage evicts nobody, and a database that keeps stalling only delays an eviction.
// A member that has hung up gets less time, but still some: a firewall can close a living node's connections.
// That little time must be free of stalls, since heartbeats come in a bunch after one.
func (r *roster) update(self string, members []store.Member, hungUp func(address string) bool, now time.Time) (dead []store.Member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onTime++; (now.Sub(r.readAt) - beatEvery).Abs() > beatEvery/2 {
		r.onTime = 0
	}
	missed := map[string]int{}
	for _, m := range members {
		unchanged := func(before store.Member) bool { return before.ID == m.ID && before.Seen.Equal(m.Seen) }
		if m.ID == self || !slices.ContainsFunc(r.members, unchanged) {
			continue
		}
		missed[m.ID] = r.missed[m.ID] + 1
		if missed[m.ID] >= evictTicks || min(missed[m.ID], r.onTime) >= hungUpTicks && hungUp(m.Address) {
			dead = append(dead, m)
		}
	}
	r.self, r.members, r.readAt, r.missed = self, slices.Clone(members), now, missed
	// Another member's row may be a heartbeat older than this node's last choices.
	for i, m := range r.members {
		if m.ID != self {
			r.members[i].Lobbies += r.placed[m.ID]
		}
	}
	r.placed = map[string]int{}
	return dead
}

// others returns the other members, and when they were read.
func (r *roster) others() (others []store.Member, readAt time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.members), func(m store.Member) bool { return m.ID == r.self }), r.readAt
}

// hasOther reports whether another member is alive and satisfies like.
func (r *roster) hasOther(like func(store.Member) bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.members, func(m store.Member) bool { return m.ID != r.self && m.Silent < doubtAfter && like(m) })
}

// place chooses the member for a lobby, among those that usable allows, and counts it there until that
// member's own row does. If none has room it chooses one all the same: a game that has been dealt must
// go on, and a new lobby hears "busy" from it.
func (r *roster) place(usable func(address string) bool) store.Member {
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
