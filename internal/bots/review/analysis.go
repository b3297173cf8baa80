// Package review is the coach's judgement: what each legal move of a position is worth, and which of
// one seat's moves in a game were mistakes.
//
// It is given views and never a game, and its seeds are constants. So no hidden card can change a
// result, and the same position always gets the same one, in a hint and in a review.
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
	// samples is how many guesses at the hidden cards all moves are played out on.
	samples = 256
	// freshSamples check a doubtful move against the best. Only those two are played out.
	freshSamples = 512
)

// Analysis values the legal moves of one position, a sample at a time, so that its caller can do more
// urgent things in between. It is not safe for concurrent use.
type Analysis struct {
	view rules.View
	made rules.Move
	seed uint64

	pass  *pass
	first []agent.Appraisal // nil during the first pass
	moves []*messages.JudgedMove
}

// NewAnalysis begins the work on a view whose seat is asked. made is the move that a review judges, and
// the zero Move for a hint.
func NewAnalysis(view rules.View, made rules.Move, seed uint64) (*Analysis, error) {
	if made != (rules.Move{}) && !slices.Contains(view.Moves(), made) {
		return nil, errors.New("the move to judge is not legal")
	}
	a := &Analysis{view: view, made: made, seed: seed}
	if a.pass = newPass(&a.view, view.Moves(), samples, 2*seed); a.pass == nil {
		return nil, errors.New("the view is not that of a seat in turn")
	}
	return a, nil
}

// Step takes one sample, which is a fraction of a millisecond's work. It returns every legal move, best
// first, once there is nothing more to do, and nil until then.
func (a *Analysis) Step() []*messages.JudgedMove {
	if a.moves != nil || !a.pass.step() {
		return a.moves
	}
	appraisals := a.pass.Appraisals()
	switch {
	case a.first != nil:
		a.moves = judge(corrected(a.first, appraisals, a.made), a.made)
	case a.made != rules.Move{} && find(appraisals, a.made).Cost >= inaccuracyCost:
		// The best of many noisy figures looks better than it is, so only fresh samples may convict a move.
		a.first, a.pass = appraisals, newPass(&a.view, []rules.Move{appraisals[0].Move, a.made}, freshSamples, 2*a.seed+1)
	default:
		a.moves = judge(appraisals, a.made)
	}
	return a.moves
}

// Finish does all steps at once.
func (a *Analysis) Finish() []*messages.JudgedMove {
	for a.Step() == nil {
	}
	return a.moves
}

// pass plays some moves out on the same samples.
type pass struct {
	*agent.Appraiser
	left int
}

func newPass(view *rules.View, moves []rules.Move, samples int, seed uint64) *pass {
	appraiser := agent.NewAppraiser(view, moves, seed)
	if appraiser == nil {
		return nil
	}
	return &pass{Appraiser: appraiser, left: samples}
}

// step takes a sample, and reports whether the pass is over.
func (p *pass) step() bool {
	p.Sample()
	p.left--
	return p.left == 0
}

func find(appraisals []agent.Appraisal, move rules.Move) agent.Appraisal {
	return appraisals[slices.IndexFunc(appraisals, func(a agent.Appraisal) bool { return a.Move == move })]
}

// corrected puts the fresh figures of the best move and of the one made in the place of their first ones.
// A move that did exactly as one of them on every sample, such as the next card of a run, follows it.
func corrected(first, fresh []agent.Appraisal, made rules.Move) []agent.Appraisal {
	best, doubted := first[0], find(first, made)
	all := slices.Clone(first)
	for i, old := range first {
		for _, checked := range []agent.Appraisal{best, doubted} {
			if old.Cost == checked.Cost && old.CostError == checked.CostError {
				all[i] = find(fresh, checked.Move)
				all[i].Move = old.Move
			}
		}
	}
	slices.SortStableFunc(all, func(a, b agent.Appraisal) int { return cmp.Compare(a.Cost, b.Cost) })
	return all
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
