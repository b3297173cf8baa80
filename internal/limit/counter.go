package limit

import "sync"

// Counter counts what is held, such as connections, in total and by key. It is safe for concurrent
// use, and its zero value is ready. A key that holds nothing takes no room.
type Counter struct {
	mu    sync.Mutex
	total int
	byKey map[string]int
}

// Room is the answer to Acquire.
type Room int

// Where both limits are reached, the answer is KeyFull.
const (
	Granted Room = iota
	KeyFull
	TotalFull
)

// Acquire counts one more for key, unless that would pass a limit. The limits are arguments because
// they differ by who asks: a seated player may go beyond a newcomer's.
func (c *Counter) Acquire(key string, maxTotal, maxPerKey int) Room {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.byKey[key] >= maxPerKey:
		return KeyFull
	case c.total >= maxTotal:
		return TotalFull
	}
	c.add(key)
	return Granted
}

// Add counts one more for key, whatever the limits.
func (c *Counter) Add(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key)
}

// Release gives one of key's back. For a key that holds nothing it does nothing.
func (c *Counter) Release(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch c.byKey[key] {
	case 0:
		return
	case 1:
		delete(c.byKey, key)
	default:
		c.byKey[key]--
	}
	c.total--
}

// Total is what all keys hold.
func (c *Counter) Total() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total
}

// Of is what key holds.
func (c *Counter) Of(key string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byKey[key]
}

func (c *Counter) add(key string) {
	if c.byKey == nil {
		c.byKey = map[string]int{}
	}
	c.byKey[key]++
	c.total++
}
