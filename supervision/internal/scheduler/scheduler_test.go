package scheduler

import (
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unicode"
)

func priority(high bool) Priority {
	if high {
		return High
	}
	return Normal
}

// The bubble itself fails the test if a goroutine is left.
func TestBlockedMailboxesHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, release := New(), make(chan struct{})
		var done atomic.Int32
		for round := range int32(3) {
			for range 100 {
				s.Schedule(func() { <-release }, priority(round == 1))
				s.Schedule(func() { s.Schedule(func() { done.Add(1) }, Normal) }, priority(round == 2))
			}
			if synctest.Wait(); done.Load() != 100*(round+1) {
				t.Fatalf("%d mailboxes have run", done.Load())
			}
		}
		close(release)
		time.Sleep(2 * idleFor)
	})
}

func TestHighPriorityMailboxesGoFirstAndStarveNobody(t *testing.T) {
	// With a goroutine said to be on its way, none is started, and the test is the only one to run them.
	s, order := &Scheduler{workerComing: true}, ""
	for _, name := range "abcABCDEFGHIJ" {
		s.Schedule(func() { order += string(name) }, priority(unicode.IsUpper(name)))
	}
	for s.waiting() > 0 {
		s.next()()
	}
	if order != "ABCDaEFGHbIJc" {
		t.Errorf("they ran in the order %s", order)
	}
}

func TestALongQueueLetsOtherGoroutinesHaveTheOnlyThread(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	synctest.Test(t, func(t *testing.T) {
		const mailboxes = 100 * tasksPerSlice
		s := New()
		var done atomic.Int32
		for range mailboxes {
			s.Schedule(func() { done.Add(1) }, Normal)
		}
		turns := 0
		for ; done.Load() < mailboxes; turns++ {
			runtime.Gosched()
		}
		if turns < 20 {
			t.Errorf("another goroutine had %d turns during 100 time slices", turns)
		}
		time.Sleep(2 * idleFor)
	})
}

func TestActorsDoNotWaitForAGoroutineThatHasYieldedTooLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New()
		s.yieldedAt = time.Now()
		var done atomic.Int32
		for range 10 * tasksPerSlice {
			s.Schedule(func() { done.Add(1) }, Normal)
		}
		if time.Sleep(longestYield); done.Load() != 0 {
			t.Errorf("%d mailboxes have run during the yield", done.Load())
		}
		s.Schedule(func() {}, Normal)
		if synctest.Wait(); done.Load() != 10*tasksPerSlice {
			t.Errorf("%d mailboxes have run", done.Load())
		}
		time.Sleep(2 * idleFor)
	})
}
