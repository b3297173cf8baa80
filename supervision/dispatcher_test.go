package supervision

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// The bubble itself fails the test if a goroutine is left.
func TestBlockedMailboxesHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, release := newDispatcher(), make(chan struct{})
		var done atomic.Int32
		for round := range int32(3) {
			for range 100 {
				d.Schedule(func() { <-release })
				d.Schedule(func() { d.Schedule(func() { done.Add(1) }) })
			}
			if synctest.Wait(); done.Load() != 100*(round+1) {
				t.Fatalf("%d mailboxes have run", done.Load())
			}
		}
		close(release)
		time.Sleep(2 * idleFor)
	})
}
