package limit

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestBreakerTakesOnlyItsFourEdges(t *testing.T) {
	type edge struct{ from, to State }
	taken := map[edge]bool{
		{Serving, Shedding}: false, {Shedding, Recovering}: false, {Recovering, Serving}: false, {Recovering, Shedding}: false,
	}
	rapid.Check(t, func(t *rapid.T) {
		ramp := time.Duration(rapid.Int64Range(1, 3e9).Draw(t, "ramp"))
		breaker, now, last := NewBreaker(ramp), epoch, Serving
		var rampBegan time.Time
		t.Repeat(map[string]func(*rapid.T){
			"clock": func(t *rapid.T) { now = anyTime(t, now) },
			"trip":  func(*rapid.T) { breaker.Trip() },
			"recover": func(*rapid.T) {
				if breaker.Recover(now) {
					rampBegan = now
				}
			},
			"": func(t *rapid.T) {
				state, share := breaker.State(now), breaker.Share(now)
				if state != last {
					if _, allowed := taken[edge{last, state}]; !allowed {
						t.Fatalf("it went from %v to %v", last, state)
					}
					if state == Serving && now.Sub(rampBegan) < ramp {
						t.Fatalf("it serves after %v of a ramp of %v", now.Sub(rampBegan), ramp)
					}
					taken[edge{last, state}], last = true, state
				}
				if !(state == Shedding && share == 0 || state == Serving && share == 1 || state == Recovering && share >= 0.1 && share < 1) {
					t.Fatalf("its share is %v while %v", share, state)
				}
			},
		})
	})
	for e, was := range taken {
		if !was {
			t.Errorf("it never went from %v to %v", e.from, e.to)
		}
	}
}

func TestGateRampsFromAnEmptyBucketAndATenthOfTheRate(t *testing.T) {
	// The area under a line from 1 to 10 a second over 10 s is 55.
	for _, step := range []time.Duration{time.Millisecond, 300 * time.Millisecond, 10*time.Second + 50*time.Millisecond} {
		gate := NewGate(10, 100, 10*time.Second)
		gate.Shed(true, epoch)
		if ok, _ := gate.Take(epoch); ok {
			t.Fatal("a token while shedding")
		}
		gate.Shed(false, epoch)
		if ok, wait := gate.Take(epoch); ok || wait != time.Second {
			t.Fatalf("the ramp begins with %v and a wait of %v, want no token for 1 s", ok, wait)
		}
		granted, end := 0, epoch.Add(10*time.Second+50*time.Millisecond)
		for now := epoch; now.Before(end); {
			if now = now.Add(step); now.After(end) {
				now = end
			}
			for ok, _ := gate.Take(now); ok; ok, _ = gate.Take(now) {
				granted++
			}
		}
		if _, wait := gate.Take(end); granted != 55 || gate.State(end) != Serving || wait > 100*time.Millisecond {
			t.Errorf("asked every %v: %d tokens, then %v with a wait of %v, want 55 and the full rate", step, granted, gate.State(end), wait)
		}
	}
}

func TestGateWithoutARampServesAtOnceFromAnEmptyBucket(t *testing.T) {
	gate := NewGate(10, 50, 0)
	gate.Shed(true, epoch)
	gate.Shed(false, epoch)
	if ok, wait := gate.Take(epoch); ok || wait != 100*time.Millisecond || gate.State(epoch) != Serving {
		t.Errorf("got %v, a wait of %v and %v", ok, wait, gate.State(epoch))
	}
}
