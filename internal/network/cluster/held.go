package cluster

import (
	"slices"
	"sync"
	"time"
)

// heldQueries wait because their lobby's owner cannot be reached. It may be dead, and then its
// tables should move the moment that it is evicted, not when their connections next ask.
type heldQueries struct {
	mu      sync.Mutex
	byOwner map[string][]query
	count   int
}

// hold drops the query if too many wait. Its connection asks again.
func (h *heldQueries) hold(owner string, q query) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.count == maxQueries {
		return
	}
	if h.byOwner == nil {
		h.byOwner = map[string][]query{}
	}
	h.byOwner[owner] = append(h.byOwner[owner], q)
	h.count++
}

// release returns the queries whose owner is no longer in doubt, and forgets those that are stale.
func (h *heldQueries) release(inDoubt func(owner string) bool, now time.Time) (released []query) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.count = 0
	for owner, queries := range h.byOwner {
		queries = slices.DeleteFunc(queries, func(q query) bool { return q.stale(now) })
		if len(queries) > 0 && inDoubt(owner) {
			h.byOwner[owner] = queries
			h.count += len(queries)
			continue
		}
		delete(h.byOwner, owner)
		released = append(released, queries...)
	}
	return released
}
