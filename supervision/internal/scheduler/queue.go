package scheduler

// queue is first in, first out. It allocates nothing once it has had its greatest length.
type queue struct {
	items []func() // from head on
	head  int
}

func (q *queue) len() int { return len(q.items) - q.head }

func (q *queue) push(item func()) { q.items = append(q.items, item) }

func (q *queue) pop() func() {
	item := q.items[q.head]
	q.items[q.head] = nil
	if q.head++; q.head*2 >= len(q.items) {
		left := copy(q.items, q.items[q.head:])
		clear(q.items[left:])
		q.items, q.head = q.items[:left], 0
	}
	return item
}
