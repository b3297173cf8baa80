package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

const footnote = `
Costs are in expected points, judged by what the seat could see. Their sum is more than was lost.
The chances are rounded to a tenth, and hold for strong play from there on.
`

// Text words this game's review for a terminal: the mistakes and inaccuracies, costliest first.
func (g *Game) Text(review *messages.Review) string {
	counts := map[messages.Grade]int{}
	var flagged []int
	for i, d := range review.Decisions {
		if counts[d.Verdict]++; d.Verdict >= messages.Grade_GRADE_INACCURACY {
			flagged = append(flagged, i)
		}
	}
	slices.SortStableFunc(flagged, func(a, b int) int { return cmp.Compare(review.Decisions[b].Cost, review.Decisions[a].Cost) })

	text := fmt.Sprintf("Seat %d made %d moves. Forced: %d. Good: %d. Inaccuracies: %d. Mistakes: %d.\n", g.Seat, len(review.Decisions),
		counts[messages.Grade_GRADE_FORCED], counts[messages.Grade_GRADE_GOOD], counts[messages.Grade_GRADE_INACCURACY], counts[messages.Grade_GRADE_MISTAKE])
	if len(flagged) == 0 {
		return text
	}
	for _, i := range flagged {
		text += "\n" + g.Decisions[i].text(review.Decisions[i])
	}
	return text + footnote
}

func (d *Decision) text(reviewed *messages.ReviewedDecision) string {
	v, verdict := &d.View, "a mistake"
	if reviewed.Verdict == messages.Grade_GRADE_INACCURACY {
		verdict = "an inaccuracy"
	}
	text := fmt.Sprintf("Round %d, %s: %s, at a cost of %.1f\n", v.Round, moment(v), verdict, reviewed.Cost)
	line := func(label, value string) {
		if value != "" {
			text += fmt.Sprintf("  %-7s %s\n", label, value)
		}
	}
	line("hand", v.Hand.String())
	line("others", cardNames(v.Foreheads[:v.Seats]))
	if v.Phase != rules.ChoosingTrump {
		line("trump", v.Trump.String())
	}
	if bid := v.Bids[v.Seat]; bid != rules.NoBid {
		line("tricks", fmt.Sprintf("%d of the %d bid", v.Tricks[v.Seat], bid))
	}
	line("table", cardNames(v.Trick.Cards[:v.Trick.Len]))
	line("made", withChance(Made(reviewed)))
	line("better", withChance(reviewed.Moves[0]))
	return text
}

func moment(v *rules.View) string {
	switch v.Phase {
	case rules.ChoosingTrump:
		return "naming trump"
	case rules.Bidding:
		return "bidding"
	case rules.Playing:
		return fmt.Sprint("trick ", trick(v))
	}
	return fmt.Sprint("after trick ", trick(v))
}

func cardNames(cards []rules.Card) string {
	var names []string
	for _, card := range cards {
		if card != rules.NoCard {
			names = append(names, card.String())
		}
	}
	return strings.Join(names, " ")
}

func withChance(judged *messages.JudgedMove) string {
	move, _ := convert.FromMove(judged.Move) // it is one of the view's
	return fmt.Sprintf("%-12s %3.0f%% to make the bid", move, judged.Chance*100)
}
