package supervision

import (
	"sync/atomic"
	"time"
)

const (
	// messagesPerTurn is Proto.Actor's default: after so many a mailbox lets others run.
	messagesPerTurn = 300
	mostIdle        = 64
	idleFor         = time.Second
)

// dispatcher runs mailboxes on goroutines that have run one before. Proto.Actor's own starts a new
// one each time an actor wakes, and growing that one's stack costs more than most messages do.
// It never waits, and an idle system keeps no goroutine.
type dispatcher struct {
	work     chan func() // unbuffered: only an idle goroutine can take it
	idle     atomic.Int32
	trimming atomic.Bool
}

func newDispatcher() *dispatcher { return &dispatcher{work: make(chan func())} }

func (*dispatcher) Throughput() int { return messagesPerTurn }

func (d *dispatcher) Schedule(mailbox func()) {
	select {
	case d.work <- mailbox:
	default:
		go d.run(mailbox)
	}
}

func (d *dispatcher) run(mailbox func()) {
	for mailbox != nil {
		mailbox()
		if d.idle.Add(1) > mostIdle {
			d.idle.Add(-1)
			return
		}
		if !d.trimming.Load() && d.trimming.CompareAndSwap(false, true) {
			time.AfterFunc(idleFor, d.trim)
		}
		mailbox = <-d.work
		d.idle.Add(-1)
	}
}

// trim ends the goroutines that are idle, and comes again for any that were about to be.
func (d *dispatcher) trim() {
	d.trimming.Store(false)
	for range mostIdle {
		select {
		case d.work <- nil:
		default:
		}
	}
	if d.idle.Load() > 0 && d.trimming.CompareAndSwap(false, true) {
		time.AfterFunc(idleFor, d.trim)
	}
}
