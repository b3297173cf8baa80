package limit

import (
	"strconv"
	"sync"
	"testing"
)

func TestCounterCountsInTotalAndByKey(t *testing.T) {
	var counter Counter
	for _, key := range []string{"a", "a", "b", "b"} {
		counter.Add(key)
	}
	counter.Release("a")
	counter.Release("nobody")
	if counter.Total() != 3 || counter.Of("a") != 1 || counter.Of("b") != 2 {
		t.Errorf("it holds %d: %v", counter.Total(), counter.byKey)
	}
}

func TestCounterKeepsNothingAfterACrowd(t *testing.T) {
	var counter Counter
	var crowd sync.WaitGroup
	for i := range 50 {
		crowd.Go(func() {
			for key := range 100 {
				name := strconv.Itoa((i + key) % 7)
				counter.Add(name)
				counter.Release(name)
			}
		})
	}
	crowd.Wait()
	if counter.Total() != 0 || len(counter.byKey) != 0 {
		t.Errorf("it still holds %d: %v", counter.Total(), counter.byKey)
	}
}
