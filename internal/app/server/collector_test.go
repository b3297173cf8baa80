package server

import "testing"

func TestTheHeapGrowsFreelyOnlyWhileCPUIsShort(t *testing.T) {
	growth := 0
	for _, step := range []struct {
		cpu  float64
		want int
	}{{0, thriftyGrowth}, {0.49, thriftyGrowth}, {0.5, lavishGrowth}, {0.3, lavishGrowth}, {0.29, thriftyGrowth}} {
		if growth = heapGrowth(growth, step.cpu); growth != step.want {
			t.Errorf("at a CPU share of %v the heap may grow by %d %%", step.cpu, growth)
		}
	}
}
