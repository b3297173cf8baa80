// Package inbox is the queue in which requests wait while a lobby or a game is storing.
package inbox

import (
	"cmp"
	"slices"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/ask"
)

// capacity is far more than a table's people need, since each has one request under way.
const capacity = 64

// Item is a message that waits, and who sent it.
type Item struct {
	From    *actor.PID
	Message proto.Message
}

// key is the same for all copies of one request.
func (i Item) key() uint64 {
	if m, ok := i.Message.(interface {
		GetKey() uint64
		GetId() uint64
	}); ok {
		return cmp.Or(m.GetKey(), m.GetId())
	}
	return 0
}

// Queue is empty as its zero value.
type Queue []Item

// Push adds an item. A later copy of a request takes the place of the one that waits, since only the
// answer to the latest counts. A full queue drops the item, and its sender repeats it.
func (q *Queue) Push(item Item) {
	i := slices.IndexFunc(*q, func(waiting Item) bool { return ask.Same(waiting.From, item.From) && waiting.key() == item.key() })
	if i >= 0 {
		(*q)[i] = item
	} else if len(*q) < capacity {
		*q = append(*q, item)
	}
}

// Pop takes out the oldest item, of which there must be one.
func (q *Queue) Pop() Item {
	item := (*q)[0]
	*q = slices.Delete(*q, 0, 1)
	return item
}
