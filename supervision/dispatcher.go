package supervision

import (
	"runtime"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

const (
	// messagesPerTurn is Proto.Actor's default: after so many a mailbox lets others run.
	messagesPerTurn = 300
	// mailboxesPerShift take about half a millisecond. The runtime would let a shift last up to longestShift.
	mailboxesPerShift = 32
	longestShift      = 20 * time.Millisecond
	// longestYield is more than the collector takes at a time. Longer means a stampede of goroutines.
	longestYield = 30 * time.Millisecond
	// mostInAHurry may go first in a row, so that the others always get their share.
	mostInAHurry = 4
	idleFor      = time.Second
)

// Hurry says whether a person waits for the calling actor's next message. While the CPU is short,
// such an actor runs before the others. Its timers do not.
func Hurry(ctx actor.Context, hurry bool) { ctx.Actor().(*guard).hurry.Store(hurry) }

// Go runs work on the actors' goroutines, as early as an actor in a hurry. Nothing catches its panic.
func (s *System) Go(work func()) { s.dispatcher.schedule(work, true) }

// Schedule and Throughput make each node its own actor's dispatcher, which so knows whose mailbox it gets.
func (n *node) Schedule(mailbox func()) { n.system.dispatcher.schedule(mailbox, n.hurry.Load()) }

func (*node) Throughput() int { return messagesPerTurn }

// dispatcher runs mailboxes on few goroutines, one mailbox after another. Proto.Actor's own starts a
// goroutine each time an actor wakes, and growing that one's stack costs more than most messages do.
//
// While a mailbox waits, one more goroutine is always on its way, and runs once it gets a thread.
// So an actor that blocks holds up no other. An idle system keeps no goroutine.
type dispatcher struct {
	mu             sync.Mutex
	hurried, usual queue // one item at most for each mailbox, timer and socket
	streak         int   // hurried mailboxes since the last usual one
	called         bool  // a goroutine is on its way to the queues
	// yielded is when a goroutine gave up its thread, until it is back. It counts as on its way.
	yielded time.Time
	// othersTake is how long other goroutines have lately kept a thread that was yielded to them.
	othersTake time.Duration

	idle     int
	wake     chan bool // tells an idle goroutine to work, or to end
	trimming bool
}

func newDispatcher() *dispatcher { return &dispatcher{wake: make(chan bool, 1)} }

func (d *dispatcher) schedule(mailbox func(), hurry bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if hurry {
		d.hurried.push(mailbox)
	} else {
		d.usual.push(mailbox)
	}
	d.call()
}

func (d *dispatcher) waiting() int { return d.hurried.len() + d.usual.len() }

func (d *dispatcher) call() {
	if d.called || !d.yielded.IsZero() && time.Since(d.yielded) < longestYield {
		return
	}
	d.called = true
	if d.idle == 0 {
		go d.run()
		return
	}
	d.idle--
	d.wake <- true
}

func (d *dispatcher) run() {
	for work := true; work; work = <-d.wake {
		d.mu.Lock()
		d.called = false
		var shiftEnds time.Time
		if d.waiting() > mailboxesPerShift && d.yielded.IsZero() {
			shiftEnds = d.yield()
		}
		for done := 1; d.waiting() > 0; done++ {
			mailbox := d.next()
			d.mu.Unlock()
			mailbox()
			d.mu.Lock()
			if done%mailboxesPerShift == 0 && !time.Now().Before(shiftEnds) {
				break
			}
		}
		d.idle++
		if !d.trimming {
			d.trimming = true
			time.AfterFunc(idleFor, d.trim)
		}
		d.mu.Unlock()
	}
}

// yield lets the sockets' readers and the journal have the thread, which a woken goroutine would get before
// them. It returns the end of a shift as long as their turns are, so that actors keep half of the thread.
func (d *dispatcher) yield() time.Time {
	d.yielded = time.Now()
	d.mu.Unlock()
	runtime.Gosched()
	d.mu.Lock()
	now := time.Now()
	d.othersTake += (min(now.Sub(d.yielded), longestShift) - d.othersTake) / 8
	d.yielded = time.Time{}
	return now.Add(d.othersTake)
}

func (d *dispatcher) next() (mailbox func()) {
	if d.usual.len() == 0 || d.hurried.len() > 0 && d.streak < mostInAHurry {
		mailbox, d.streak = d.hurried.pop(), min(d.streak+1, mostInAHurry)
	} else {
		mailbox, d.streak = d.usual.pop(), 0
	}
	if d.waiting() > 0 {
		d.call()
	}
	return mailbox
}

// trim ends the goroutines that are idle. They need no lock to hear it.
func (d *dispatcher) trim() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for d.trimming = false; d.idle > 0; d.idle-- {
		d.wake <- false
	}
}

// queue allocates nothing once it has had its greatest length.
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
