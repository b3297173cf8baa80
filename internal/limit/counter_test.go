package limit

import (
	"strconv"
	"sync"
	"testing"
)

func TestCounterSaysWhichLimitIsReached(t *testing.T) {
	var counter Counter
	for i, step := range []struct {
		key  string
		want Room
	}{{"a", Granted}, {"a", Granted}, {"a", KeyFull}, {"b", Granted}, {"b", TotalFull}, {"a", KeyFull}} {
		if got := counter.Acquire(step.key, 3, 2); got != step.want {
			t.Errorf("step %d: got %v, want %v", i, got, step.want)
		}
	}
	counter.Add("b")
	counter.Release("a")
	counter.Release("nobody")
	if counter.Total() != 3 || counter.Of("a") != 1 || counter.Of("b") != 2 {
		t.Errorf("it holds %d: %v", counter.Total(), counter.byKey)
	}
}

func TestCounterLetsNoCrowdOvershootAndKeepsNothingAfterwards(t *testing.T) {
	var counter Counter
	var crowd sync.WaitGroup
	for i := range 50 {
		crowd.Go(func() {
			for key := range 100 {
				name := strconv.Itoa((i + key) % 7)
				if counter.Acquire(name, 5, 2) != Granted {
					continue
				}
				if counter.Total() > 5 || counter.Of(name) > 2 {
					t.Error("a limit was passed")
				}
				counter.Release(name)
			}
		})
	}
	crowd.Wait()
	if counter.Total() != 0 || len(counter.byKey) != 0 {
		t.Errorf("it still holds %d: %v", counter.Total(), counter.byKey)
	}
}
