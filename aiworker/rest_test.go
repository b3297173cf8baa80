package aiworker

import (
	"testing"
	"time"
)

func TestTheCoachRestsAfterEverySliceAndSoKeepsToItsShare(t *testing.T) {
	var q coachQueue
	start := time.Now()
	now := start
	for range 1000 {
		now = now.Add(slice)
		if q.rest(slice, coachShare, now); !q.restUntil.After(now) {
			t.Fatal("one slice follows another")
		}
		now = q.restUntil
	}
	if share := float64(1000*slice) / float64(now.Sub(start)); share != coachShare {
		t.Errorf("it took %.2f of a core", share)
	}
	if q.rest(time.Hour, coachShare, now.Add(time.Hour)); q.restUntil.Sub(now) > time.Hour+time.Second {
		t.Error("it pays for a time in which the process was frozen")
	}
}
