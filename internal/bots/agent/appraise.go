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

// Appraise takes that many samples with an Appraiser, or fewer if the deadline comes first. The zero
// deadline is none. It returns nil where NewAppraiser does.
func Appraise(v *rules.View, moves []rules.Move, samples int, seed uint64, deadline time.Time) []Appraisal {
	a := NewAppraiser(v, moves, seed)
	if a == nil {
		return nil
	}
	for n := 0; n < max(samples, 1) && (n < batchGuesses || !expired(deadline)); n++ {
		a.Sample()
	}
	return a.Appraisals()
}

// Appraiser plays legal moves out on the same guesses at the hidden cards, as Search does. It takes one
// guess at a time, so that its caller can do other things in between. Its figures depend only on its
// arguments and on the number of samples.
type Appraiser struct {
	sim     *simulator
	moves   []rules.Move
	weights []float64 // by sample
	// By move and then by sample: the seat's score, and 1 where it made its bid.
	scores, exact [][]float64
}

// NewAppraiser returns nil if the seat is not asked, or if the view lacks the round's earlier cards.
func NewAppraiser(v *rules.View, moves []rules.Move, seed uint64) *Appraiser {
	if !v.Asked || !complete(v) || len(moves) == 0 {
		return nil
	}
	return &Appraiser{sim: newSimulator(v, seed), moves: moves, scores: make([][]float64, len(moves)), exact: make([][]float64, len(moves))}
}

// Sample plays every move out on one more guess.
func (a *Appraiser) Sample() {
	sim, seat := a.sim, a.sim.view.Seat
	guess, weight := sim.guesser.next(&sim.choices)
	a.weights = append(a.weights, float64(weight))
	for i, move := range a.moves {
		t := sim.setUp(guess, move)
		sim.model.Finish(t, &sim.choices)
		made := 0.0
		if t.Need[seat] == 0 {
			made = 1
		}
		a.scores[i], a.exact[i] = append(a.scores[i], float64(t.Score(seat))), append(a.exact[i], made)
	}
}

// Appraisals returns the moves best first. There must have been a sample.
func (a *Appraiser) Appraisals() []Appraisal {
	moves, weights, scores, exact := a.moves, a.weights, a.scores, a.exact
	appraisals, best := make([]Appraisal, len(moves)), 0
	for i, move := range moves {
		appraisals[i] = Appraisal{Move: move, Points: mean(scores[i], weights), ExactBid: mean(exact[i], weights), Samples: len(weights)}
		if appraisals[i].Points > appraisals[best].Points {
			best = i
		}
	}
	for i := range appraisals {
		appraisals[i].Cost = appraisals[best].Points - appraisals[i].Points
		appraisals[i].CostError = differenceError(scores[best], scores[i], weights)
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
