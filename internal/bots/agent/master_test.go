package agent

import (
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestMasterMissesItsOwnBidToWinTheGame(t *testing.T) {
	// Seat 0 needs both tricks, and holds the first. The red 10 takes it from seat 0, and so breaks both
	// bids. The red 2 lets both seats make theirs.
	v := position(t, "red_10 red_2", "green_5", "2 0 0 0 red_9 red_7 red_3")
	v.Rounds = v.Round
	for _, c := range []struct {
		name   string
		totals [rules.MaxSeats]int
		agent  Agent
		want   string
	}{
		{"the master is 10 ahead, and 20 points would not keep it there", [...]int{90, 0, 0, 100, 0, 0}, Master{}, "red_10"},
		{"search takes the points all the same", [...]int{90, 0, 0, 100, 0, 0}, Search{}, "red_2"},
		{"the master is far ahead", [...]int{90, 0, 0, 200, 0, 0}, Master{}, "red_2"},
		{"the master cannot win, and does not choose who does", [...]int{300, 300, 0, 0, 0, 0}, Master{}, "red_2"},
	} {
		v.Scores = c.totals
		for seed := range uint64(3) {
			if move := c.agent.Decide(&v, seed, time.Time{}); move != rulestest.Move(c.want) {
				t.Errorf("%s: plays %s with seed %d, want %s", c.name, move, seed, c.want)
			}
		}
	}
}
