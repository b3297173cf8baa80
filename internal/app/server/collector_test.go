package server

import "testing"

// Collecting less often saves CPU, which must not at once look like a reason to collect more often again.
func TestTheHeapGrowsFreelyWhileCPUIsShortAndDoesNotFlap(t *testing.T) {
	collecting := map[int]float64{thriftyGrowth: 0.15, lavishGrowth: 0.03}
	growth := thriftyGrowth
	for _, period := range []struct {
		name string
		work float64 // threads, without the collector
		want int
	}{
		{"a quiet morning", 0.05, thriftyGrowth},
		{"an evening that is only just busy", 0.4, lavishGrowth},
		{"a full server", 2, lavishGrowth},
		{"the night", 0.05, thriftyGrowth},
	} {
		for second := range 5 {
			if growth = heapGrowth(growth, period.work+collecting[growth]); growth != period.want {
				t.Fatalf("%s, second %d: the heap may grow by %d %%", period.name, second, growth)
			}
		}
	}
}
