package supervision

import (
	"runtime"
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
