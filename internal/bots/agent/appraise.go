package agent

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
)

// Appraisal is what one move is worth to the seat that makes it.
type Appraisal struct {
	Move rules.Move
	// Points is the seat's expected score for this round.
	Points float64
	// Cost is how many points less that is than the best move's, and CostError is its standard error.
	Cost, CostError float64
	// ExactBid is the chance that the seat makes its bid, from 0 to 1.
	ExactBid float64
	// Samples counts the guesses behind these figures.
	Samples int
}

// Appraise plays each of those legal moves out on the same guesses at the hidden cards, as Search does,
// and returns them best first. It depends on its arguments alone, unless the deadline leaves time for
// fewer samples. The zero deadline is none.
//
// It returns nil if the seat is not asked, or if the view lacks the round's earlier cards.
func Appraise(v *rules.View, moves []rules.Move, samples int, seed uint64, deadline time.Time) []Appraisal {
	if !v.Asked || !complete(v) || len(moves) == 0 {
		return nil
	}
	sim := newSimulator(v, seed)
	var weights []float64
	scores, exact := make([][]float64, len(moves)), make([][]float64, len(moves))
	for n := range max(samples, 1) {
		if n >= batchGuesses && expired(deadline) {
			break
		}
		hands, weight := sim.guesser.next(&sim.choices)
		weights = append(weights, float64(weight))
		for i, move := range moves {
			t := sim.setUp(hands, move)
			sim.model.Finish(t, &sim.choices)
			made := 0.0
			if t.Need[v.Seat] == 0 {
				made = 1
			}
			scores[i], exact[i] = append(scores[i], float64(t.Score(v.Seat))), append(exact[i], made)
		}
	}

	appraisals, best := make([]Appraisal, len(moves)), 0
	for i, move := range moves {
		appraisals[i] = Appraisal{Move: move, Points: mean(scores[i], weights), ExactBid: mean(exact[i], weights), Samples: len(weights)}
		if appraisals[i].Points > appraisals[best].Points {
			best = i
		}
	}
	for i := range appraisals {
		a := &appraisals[i]
		a.Cost = appraisals[best].Points - a.Points
		a.CostError = differenceError(scores[best], scores[i], weights)
	}
	slices.SortStableFunc(appraisals, func(a, b Appraisal) int { return cmp.Compare(b.Points, a.Points) })
	return appraisals
}

func mean(values, weights []float64) float64 {
	var sum, weight float64
	for i, w := range weights {
		sum, weight = sum+w*values[i], weight+w
	}
	return sum / weight
}

// differenceError is the standard error of the weighted mean of a[i] - b[i].
func differenceError(a, b, weights []float64) float64 {
	difference := mean(a, weights) - mean(b, weights)
	var squares, weight float64
	for i, w := range weights {
		off := w * (a[i] - b[i] - difference)
		squares, weight = squares+off*off, weight+w
	}
	return math.Sqrt(squares) / weight
}
