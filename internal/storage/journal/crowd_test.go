package journal

import (
	"strconv"
	"testing"
	"time"
)

func TestTheWindowGrowsWithTheTablesUntilAHundredMovesComeSooner(t *testing.T) {
	for _, load := range []struct {
		tables, perSecond int
		window            time.Duration
	}{
		{1, 1000, 0},
		{11, 1000, 2 * time.Millisecond},
		{1000, 500, 25 * time.Millisecond},
		{10_000, 10_000, 10 * time.Millisecond},
	} {
		var c crowd
		start := time.Now()
		for i := range load.perSecond {
			c.see(strconv.Itoa(i%load.tables), start)
		}
		if got := c.window(start.Add(time.Second)); got != load.window {
			t.Errorf("%+v: the window is %v", load, got)
		}
	}
}
