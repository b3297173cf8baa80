// Package review is the coach's judgement: what each legal move of a position is worth, and which of
// one seat's moves in a game were mistakes.
//
// It is given views and never a game, and its seeds are constants. So no hidden card can change a
// result, and the same question always gets the same answer.
package review

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// Seed is what hints and reviews use. Other seeds are for measuring how much it matters.
const Seed = 0

// The thresholds, in expected points.
const (
	mistakeCost    = 10
	inaccuracyCost = 5
	// An inaccuracy must also be two standard errors above this.
	noticeableCost = 2.5
)

const (
	// samples is how many guesses at the hidden cards the moves are played out on.
	samples = 256
	// lookEvery so many of them, a review looks whether the move that was made is plainly good.
	lookEvery = 64
	// Of more than fewBids, most are absurd. A short pass finds those, and spares them the long one.
	fewBids, screenSamples = 5, 24
	// A doubtful move is checked against the best in steps of checkSamples, until its verdict is sure.
	checkSamples, mostCheckSamples = 128, 384
	// sureErrors is how many standard errors a cost must be from a threshold for its verdict to be sure.
	sureErrors = 2
)

// stage is one pass over some of the moves. Each has samples of its own.
type stage uint64

const (
	screening stage = iota
	valuing
	checking
	stages
)

// Analysis values the legal moves of one position, a sample at a time, so that its caller can do more
// urgent things in between. It is not safe for concurrent use.
type Analysis struct {
	view rules.View
	made rules.Move
	seed uint64

	stage     stage
	appraiser *agent.Appraiser
	taken     int
	// valued holds the latest figures of the lowest of each set of equal moves, best first.
	valued []agent.Appraisal
	judged []*messages.JudgedMove // nil until the end
}

// NewAnalysis begins the work on a view whose seat is asked. made is the move that a review judges, and
// the zero Move for a hint.
func NewAnalysis(view rules.View, made rules.Move, seed uint64) (*Analysis, error) {
	moves := view.Moves()
	if made != (rules.Move{}) && !slices.Contains(moves, made) {
		return nil, errors.New("the move to judge is not legal")
	}
	a, first := &Analysis{view: view, made: made, seed: seed}, valuing
	if view.Phase == rules.Bidding && len(moves) > fewBids {
		first = screening
	}
	a.begin(first, slices.DeleteFunc(moves, func(m rules.Move) bool { return lowestEqual(&view, m) != m }))
	if a.appraiser == nil {
		return nil, errors.New("the view is not that of a seat in turn")
	}
	return a, nil
}

func (a *Analysis) begin(next stage, moves []rules.Move) {
	a.stage, a.taken = next, 0
	a.appraiser = agent.NewAppraiser(&a.view, moves, a.seed*uint64(stages)+uint64(next))
}

// Step takes one sample, which is a fraction of a millisecond's work. It returns every legal move, best
// first, once there is nothing more to do, and nil until then.
func (a *Analysis) Step() []*messages.JudgedMove {
	if a.judged != nil {
		return a.judged
	}
	a.appraiser.Sample()
	switch a.taken++; {
	case a.stage == screening && a.taken == screenSamples:
		a.screen()
	case a.stage == valuing && a.taken%lookEvery == 0:
		a.lookAtValues()
	case a.stage == checking && a.taken%checkSamples == 0:
		a.takeFigures()
		if made := a.figuresOf(a.made); surelyMistake(made) || surelyGood(made) || a.taken == mostCheckSamples {
			a.end()
		}
	}
	return a.judged
}

func (a *Analysis) screen() {
	a.takeFigures()
	var plausible []rules.Move
	for _, move := range a.valued {
		if !surelyMistake(move) {
			plausible = append(plausible, move.Move)
		}
	}
	a.begin(valuing, plausible)
}

func (a *Analysis) lookAtValues() {
	a.takeFigures()
	share := float64(a.taken) / samples
	switch isHint := a.made == (rules.Move{}); {
	case isHint && share == 1:
		a.end()
	case isHint:
	case a.figuresOf(a.made).Cost < share*inaccuracyCost:
		// Most moves are good, and a review need not know which of the good ones is best. The fewer the
		// samples, the closer to the best a move must be to pass.
		a.end()
	case share == 1:
		// The best of many noisy figures looks better than it is, so only fresh samples may convict a move.
		a.begin(checking, []rules.Move{a.valued[0].Move, a.figuresOf(a.made).Move})
	}
}

// Finish does all steps at once.
func (a *Analysis) Finish() []*messages.JudgedMove {
	for a.judged == nil {
		a.Step()
	}
	return a.judged
}

func surelyMistake(a agent.Appraisal) bool { return a.Cost-sureErrors*a.CostError >= mistakeCost }
func surelyGood(a agent.Appraisal) bool    { return a.Cost+sureErrors*a.CostError < inaccuracyCost }

// takeFigures puts those of the present stage in the place of earlier ones for the same moves.
func (a *Analysis) takeFigures() {
	latest := a.appraiser.Appraisals()
	for _, old := range a.valued {
		if !slices.ContainsFunc(latest, func(l agent.Appraisal) bool { return l.Move == old.Move }) {
			latest = append(latest, old)
		}
	}
	slices.SortStableFunc(latest, func(x, y agent.Appraisal) int { return cmp.Compare(x.Cost, y.Cost) })
	a.valued = latest
}

// figuresOf returns those of the lowest move that is equal to this one.
func (a *Analysis) figuresOf(move rules.Move) agent.Appraisal {
	move = lowestEqual(&a.view, move)
	return a.valued[slices.IndexFunc(a.valued, func(v agent.Appraisal) bool { return v.Move == move })]
}

func (a *Analysis) end() {
	var all []agent.Appraisal
	legal := a.view.Moves()
	for _, figures := range a.valued {
		valued := figures.Move
		for _, move := range legal {
			if lowestEqual(&a.view, move) == valued {
				figures.Move = move
				all = append(all, figures)
			}
		}
	}
	a.judged = judge(all, a.made)
}

// judge rounds the figures and gives the verdicts. Of equal moves, the one that was made comes first.
func judge(appraisals []agent.Appraisal, made rules.Move) []*messages.JudgedMove {
	if i := slices.IndexFunc(appraisals, func(a agent.Appraisal) bool { return a.Move == made && tenths(a.Cost) == 0 }); i > 0 {
		appraisals[0], appraisals[i] = appraisals[i], appraisals[0]
	}
	most := tenths(appraisals[0].Points)
	moves := make([]*messages.JudgedMove, len(appraisals))
	for i, a := range appraisals {
		cost := tenths(a.Cost)
		moves[i] = &messages.JudgedMove{Move: convert.Move(a.Move), Points: tenths(most - cost), Chance: tenths(a.ExactBid),
			Cost: cost, Verdict: verdict(cost, a.CostError)}
	}
	return moves
}

func verdict(cost, standardError float64) messages.Grade {
	switch {
	case cost >= mistakeCost:
		return messages.Grade_GRADE_MISTAKE
	case cost >= inaccuracyCost && cost-2*standardError >= noticeableCost:
		return messages.Grade_GRADE_INACCURACY
	}
	return messages.Grade_GRADE_GOOD
}

// tenths rounds to a tenth. Adding 0 turns the −0 of a small negative figure into 0.
func tenths(x float64) float64 { return math.Round(x*10)/10 + 0 }

// Fits reports whether moves, which may come from another node, are a whole answer for that view.
func Fits(view *rules.View, moves []*messages.JudgedMove) bool {
	const mostPoints = 1000
	missing := view.Moves()
	for _, judged := range moves {
		move, err := convert.FromMove(judged.GetMove())
		i := slices.Index(missing, move)
		inRange := math.Abs(judged.GetPoints()) < mostPoints && judged.GetCost() >= 0 && judged.GetCost() < mostPoints &&
			judged.GetChance() >= 0 && judged.GetChance() <= 1 &&
			judged.GetVerdict() >= messages.Grade_GRADE_GOOD && judged.GetVerdict() <= messages.Grade_GRADE_MISTAKE
		if err != nil || i < 0 || !inRange {
			return false
		}
		missing = slices.Delete(missing, i, i+1)
	}
	return len(missing) == 0
}
