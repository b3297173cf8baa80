package supervision

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unicode"
)

// The bubble itself fails the test if a goroutine is left.
func TestBlockedMailboxesHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, release := newDispatcher(), make(chan struct{})
		var done atomic.Int32
		for round := range int32(3) {
			for range 100 {
				d.schedule(func() { <-release }, round == 1)
				d.schedule(func() { d.schedule(func() { done.Add(1) }, false) }, round == 2)
			}
			if synctest.Wait(); done.Load() != 100*(round+1) {
				t.Fatalf("%d mailboxes have run", done.Load())
			}
		}
		close(release)
		time.Sleep(2 * idleFor)
	})
}

func TestHurriedMailboxesGoFirstAndStarveNobody(t *testing.T) {
	// With a goroutine said to be on its way, none is started, and the test is the only one to run them.
	d, order := &dispatcher{called: true}, ""
	for _, name := range "abcABCDEFGHIJ" {
		d.schedule(func() { order += string(name) }, unicode.IsUpper(name))
	}
	for d.waiting() > 0 {
		d.next()()
	}
	if order != "ABCDaEFGHbIJc" {
		t.Errorf("they ran in the order %s", order)
	}
}

func TestALongQueueLetsOtherGoroutinesHaveTheOnlyThread(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	synctest.Test(t, func(t *testing.T) {
		const mailboxes = 100 * mailboxesPerShift
		d := newDispatcher()
		var done atomic.Int32
		for range mailboxes {
			d.schedule(func() { done.Add(1) }, false)
		}
		turns := 0
		for ; done.Load() < mailboxes; turns++ {
			runtime.Gosched()
		}
		if turns < 20 {
			t.Errorf("another goroutine had %d turns during 100 shifts", turns)
		}
		time.Sleep(2 * idleFor)
	})
}

func TestActorsDoNotWaitForAGoroutineThatHasYieldedTooLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDispatcher()
		d.yielded = time.Now()
		var done atomic.Int32
		for range 10 * mailboxesPerShift {
			d.schedule(func() { done.Add(1) }, false)
		}
		if time.Sleep(longestYield); done.Load() != 0 {
			t.Errorf("%d mailboxes have run during the yield", done.Load())
		}
		d.schedule(func() {}, false)
		if synctest.Wait(); done.Load() != 10*mailboxesPerShift {
			t.Errorf("%d mailboxes have run", done.Load())
		}
		time.Sleep(2 * idleFor)
	})
}

// A mailbox takes 10 µs, so 20 µs for each means that they get half of the thread.
func BenchmarkMailboxesBesideABusyGoroutine(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var stop atomic.Bool
	defer stop.Store(true)
	go func() {
		for !stop.Load() {
			continue
		}
	}()
	d := newDispatcher()
	var all sync.WaitGroup
	all.Add(b.N)
	for range b.N {
		d.schedule(func() {
			for began := time.Now(); time.Since(began) < 10*time.Microsecond; {
				continue
			}
			all.Done()
		}, false)
	}
	all.Wait()
}
