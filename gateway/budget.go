package gateway

import "sync"

const (
	// All backlogs together may hold this much, or budgetPerConnection for each of MAX_CONNECTIONS if that is more.
	leastBudgetBytes    = 8 << 20
	budgetPerConnection = 2 << 10
	// A backlog up to this size is not counted. It holds the newest states of any table, so a client
	// that asks for nothing large is never cut off for what others hold.
	unbudgetedBytes = 8 << 10
)

// outputBudget bounds the memory of all backlogs together.
//
// Beyond the limit the largest backlog of a client without a seat goes first, and a seated player's only
// when there is no such client left. An outbox may call set under its own lock.
type outputBudget struct {
	mu    sync.Mutex
	limit int
	total int
	held  map[*conn]int
}

func newOutputBudget(maxConnections int) *outputBudget {
	b := &outputBudget{held: map[*conn]int{}}
	b.sizeFor(maxConnections)
	return b
}

func (b *outputBudget) sizeFor(maxConnections int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.limit = max(leastBudgetBytes, min(maxConnections, 1<<19)*budgetPerConnection)
}

// set notes the size of c's backlog, and reports whether the limit is exceeded.
func (b *outputBudget) set(c *conn, size int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.total += size - b.held[c]
	if size == 0 {
		delete(b.held, c)
	} else {
		b.held[c] = size
	}
	return b.total > b.limit
}

// enforce returns when the limit is kept. The caller must hold no lock of any socket.
func (b *outputBudget) enforce() {
	for c := b.firstToGo(); c != nil; c = b.firstToGo() {
		if !c.out.shed() {
			c.close(overBudget)
			c.out.finish(nil) // it may have been closing already, with its last frames still queued
		}
	}
}

// firstToGo returns nil within the limit.
func (b *outputBudget) firstToGo() (first *conn) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.total <= b.limit {
		return nil
	}
	firstSeated, largest := true, 0
	for c, size := range b.held {
		if seated := c.seated.Load(); (firstSeated && !seated) || (seated == firstSeated && size > largest) {
			first, firstSeated, largest = c, seated, size
		}
	}
	return first
}
