package limit

import "sync"

// Counter counts what is held, such as connections, in total and by key. It is safe for concurrent
// use, and its zero value is ready. A key that holds nothing takes no room.
type Counter struct {
	mu    sync.Mutex
	total int
	byKey map[string]int
}

// Add counts one more for key.
func (c *Counter) Add(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil {
		c.byKey = map[string]int{}
	}
	c.byKey[key]++
	c.total++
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
