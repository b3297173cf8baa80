// Package scheduler runs the actors' mailboxes on a few goroutines, one mailbox after another.
// Proto.Actor's own dispatcher starts a goroutine each time an actor wakes, and growing that goroutine's
// stack costs more than most messages do.
//
// Tasks of one priority start in the order in which they were scheduled. A task that blocks holds up no
// other, because while any task waits, one more worker is on its way and runs as soon as it gets a thread.
// An idle scheduler keeps no goroutine.
package scheduler

import (
	"runtime"
	"sync"
	"time"
)

// Priority says which task goes first when several wait.
type Priority int

// The priorities. High is for work that a person waits for.
const (
	Normal Priority = iota
	High
)

const (
	// maxHighInARow keeps high-priority tasks from starving the others.
	maxHighInARow = 4
	// tasksPerSlice take about half a millisecond. Left to the runtime, a worker would keep its thread for 20 ms.
	tasksPerSlice = 32
	// longestYield is more than the garbage collector takes at a time. A worker that is away for longer is
	// stuck behind very many goroutines, so another is called.
	longestYield = 30 * time.Millisecond
	// idleFor is how long idle workers are kept.
	idleFor = time.Second
)

// Scheduler is safe for concurrent use.
type Scheduler struct {
	mu sync.Mutex

	// Each mailbox, timer and socket has at most one task waiting, which bounds the queues.
	high, normal queue
	highInARow   int

	// workerComing says that a worker has been started or woken, and has yet to look at the queues.
	workerComing bool
	// yieldedAt is when a worker gave up its thread, and zero once it is back. It too counts as coming.
	yieldedAt time.Time

	idleWorkers int
	wake        chan bool // true tells an idle worker to work, and false to end
	trimPending bool
}

// New returns a scheduler, which needs no stopping.
func New() *Scheduler { return &Scheduler{wake: make(chan bool, 1)} }

// Schedule queues a task and returns at once. Nothing catches the task's panic.
func (s *Scheduler) Schedule(task func(), priority Priority) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if priority == High {
		s.high.push(task)
	} else {
		s.normal.push(task)
	}
	s.callWorker()
}

func (s *Scheduler) waiting() int { return s.high.len() + s.normal.len() }

// callWorker makes sure that a worker is on its way to the queues.
func (s *Scheduler) callWorker() {
	if s.workerComing || !s.yieldedAt.IsZero() && time.Since(s.yieldedAt) < longestYield {
		return
	}
	s.workerComing = true
	if s.idleWorkers == 0 {
		go s.work()
		return
	}
	s.idleWorkers--
	s.wake <- true
}

// work is a worker's goroutine. Each round of its loop is one time slice.
func (s *Scheduler) work() {
	for again := true; again; again = <-s.wake {
		s.mu.Lock()
		s.workerComing = false
		if s.waiting() > tasksPerSlice && s.yieldedAt.IsZero() {
			s.yield()
		}
		for done := 0; done < tasksPerSlice && s.waiting() > 0; done++ {
			task := s.next()
			s.mu.Unlock()
			task()
			s.mu.Lock()
		}
		s.idleWorkers++
		if !s.trimPending {
			s.trimPending = true
			time.AfterFunc(idleFor, s.trim)
		}
		s.mu.Unlock()
	}
}

// yield lets the sockets' readers and the journal have the thread. The runtime prefers a goroutine that was
// just woken, so the workers would otherwise pass the thread among themselves.
func (s *Scheduler) yield() {
	s.yieldedAt = time.Now()
	s.mu.Unlock()
	runtime.Gosched()
	s.mu.Lock()
	s.yieldedAt = time.Time{}
}

// next takes the task whose turn it is, and calls a worker for the rest in case that task blocks.
func (s *Scheduler) next() (task func()) {
	if s.normal.len() == 0 || s.high.len() > 0 && s.highInARow < maxHighInARow {
		task, s.highInARow = s.high.pop(), min(s.highInARow+1, maxHighInARow)
	} else {
		task, s.highInARow = s.normal.pop(), 0
	}
	if s.waiting() > 0 {
		s.callWorker()
	}
	return task
}

// trim ends the idle workers. Sending with the lock held is safe, since they receive without it.
func (s *Scheduler) trim() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.trimPending = false; s.idleWorkers > 0; s.idleWorkers-- {
		s.wake <- false
	}
}
