package actors

import (
	"maps"
	"slices"
	"sync"

	"github.com/asynkron/protoactor-go/actor"
)

// clients is this node's welcomed connections, by player. The connection limits bound it. It is no
// actor, so that no crash can lose it and no hello queues behind another.
type clients struct {
	mu       sync.Mutex
	byPlayer map[string]*actor.PID
}

// add makes connection the player's, and returns the one that it replaces, if any.
func (c *clients) add(player string, connection *actor.PID) *actor.PID {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPlayer == nil {
		c.byPlayer = map[string]*actor.PID{}
	}
	replaced := c.byPlayer[player]
	c.byPlayer[player] = connection
	return replaced
}

// remove forgets connection, unless another has replaced it.
func (c *clients) remove(player string, connection *actor.PID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPlayer[player] == connection {
		delete(c.byPlayer, player)
	}
}

func (c *clients) all() []*actor.PID {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.byPlayer))
}
