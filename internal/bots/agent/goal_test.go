package agent

import (
	"testing"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// goalAt returns the goal of seat 0 before the bids of that round, in a whole game of four.
func goalAt(round int, totals ...int) *goal {
	v := rules.View{Seats: 4, Round: round, Rounds: 15, Cards: round, Bids: [rules.MaxSeats]int{-1, -1, -1, -1}}
	copy(v.Scores[:], totals)
	return newGoal(&v)
}

// finishedRound has every seat bid two tricks. The given seats miss by one.
func finishedRound(missing ...int) *playout.Table {
	t := &playout.Table{Seats: 4, Bids: [rules.MaxSeats]int8{2, 2, 2, 2}}
	for _, seat := range missing {
		t.Need[seat] = 1
	}
	return t
}

func TestEarlyInAGameAllOpponentsMatterAlike(t *testing.T) {
	for seat, stake := range goalAt(2, 20, 30, -10, 20).stakes[:4] {
		if (seat == 0 && stake != 0) || (seat > 0 && (stake < 0.2 || stake > 0.4)) {
			t.Errorf("the stake on seat %d is %.2f", seat, stake)
		}
	}
}

func TestLateInAGameOnlyTheRivalMatters(t *testing.T) {
	if stakes := goalAt(14, 400, 250, 420, 280).stakes; stakes[2] < 0.85 || stakes[1] > 0.05 || stakes[3] > 0.05 {
		t.Errorf("the stakes are %.2f", stakes[:4])
	}
}

func TestAWinWithFewPointsBeatsASecondPlaceWithMany(t *testing.T) {
	g := goalAt(15, 400, 380, 300, 300)
	win, second := g.value(finishedRound(0, 1)), g.value(finishedRound(0))
	if win <= second {
		t.Errorf("a win is worth %.1f, and a loss with the same score %.1f", win, second)
	}
	g = goalAt(15, 400, 420, 300, 300)
	missed := &playout.Table{Seats: 4, Bids: [rules.MaxSeats]int8{2, 5, 2, 2}, Need: [rules.MaxSeats]int8{1, 4}}
	if win, second = g.value(missed), g.value(finishedRound()); win <= second {
		t.Errorf("a win with a missed bid is worth %.1f, and second place with a bid made %.1f", win, second)
	}
}

func TestADecidedGameIsPlayedForPointsAndWithLittleThought(t *testing.T) {
	for _, own := range []int{-30_000, 0, 900, 30_000} {
		g := goalAt(14, own, 420, 400, 380)
		spoiling, making := g.value(finishedRound(0, 1, 2, 3)), g.value(finishedRound())
		if !(making > spoiling) || g.stakes[1] > 0.05 || g.importance() > 0.25 {
			t.Errorf("with %d points: making the bid is worth %.1f and spoiling all %.1f, stakes %.2f, importance %.2f",
				own, making, spoiling, g.stakes[:4], g.importance())
		}
	}
}
