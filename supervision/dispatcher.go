package supervision

import (
	"sync"
	"time"
)

const (
	// messagesPerTurn is Proto.Actor's default: after so many a mailbox lets others run.
	messagesPerTurn = 300
	idleFor         = time.Second
)

// dispatcher runs mailboxes on few goroutines, one mailbox after another. Proto.Actor's own starts a
// goroutine each time an actor wakes, and growing that one's stack costs more than most messages do.
//
// While a mailbox waits, one more goroutine is always on its way, and runs as soon as a thread is
// free. So an actor that blocks holds up no other. An idle system keeps no goroutine.
type dispatcher struct {
	mu     sync.Mutex
	queue  []func() // from head on; each actor is in it once at most
	head   int
	called bool // a goroutine is on its way to the queue

	idle     int
	wake     chan bool // tells an idle goroutine to work, or to end
	trimming bool
}

func newDispatcher() *dispatcher { return &dispatcher{wake: make(chan bool, 1)} }

func (*dispatcher) Throughput() int { return messagesPerTurn }

func (d *dispatcher) Schedule(mailbox func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.queue = append(d.queue, mailbox)
	d.call()
}

func (d *dispatcher) call() {
	if d.called {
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
		for d.head < len(d.queue) {
			mailbox := d.pop()
			d.mu.Unlock()
			mailbox()
			d.mu.Lock()
		}
		d.idle++
		if !d.trimming {
			d.trimming = true
			time.AfterFunc(idleFor, d.trim)
		}
		d.mu.Unlock()
	}
}

func (d *dispatcher) pop() func() {
	mailbox := d.queue[d.head]
	d.queue[d.head] = nil
	if d.head++; d.head*2 >= len(d.queue) {
		waiting := copy(d.queue, d.queue[d.head:])
		clear(d.queue[waiting:])
		d.queue, d.head = d.queue[:waiting], 0
	}
	if len(d.queue) > 0 {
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
