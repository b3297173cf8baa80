package loadtest

import (
	"testing"
	"time"
)

func TestAPlayerIsSoonBackAfterACrushButNotAtAFullServer(t *testing.T) {
	p := &player{}
	p.attempts = 1
	if wait := p.afterRefusal(time.Second); wait < time.Second || wait > 3*time.Second {
		t.Errorf("after a crush it waits %v", wait)
	}
	for _, retryAfter := range []time.Duration{0, 5 * time.Second} {
		if wait := p.afterRefusal(retryAfter); wait < 10*time.Second {
			t.Errorf("told %v, it waits %v", retryAfter, wait)
		}
	}
}
