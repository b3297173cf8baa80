package agent

import (
	"slices"
	"time"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

const (
	batchGuesses = 8 // between looks at the clock and at the field
	widestField  = 6
)

// withoutSearch returns the move, if there is nothing to search for or nothing to search with.
func withoutSearch(v *rules.View) (move rules.Move, ok bool) {
	if _, forced := onlyCard(v); forced || !v.Asked || !complete(v) || v.OnForehead() {
		return Heuristic{}.Decide(v, 0, time.Time{}), true
	}
	return rules.Move{}, false
}

// complete is false for a view that was made from one game_state, which lacks the round's earlier cards.
func complete(v *rules.View) bool {
	return v.OnForehead() || v.Played.Len == (v.Cards-v.Hand.Len())*v.Seats+v.Trick.Len
}

func expired(deadline time.Time) bool { return !deadline.IsZero() && !time.Now().Before(deadline) }

// simulator tries the moves of one position on guesses at the hidden hands. To value moves, take a guess
// from guesser.next, set up each move on it, and let model.Finish play the round out.
type simulator struct {
	view    *rules.View
	model   *playout.Model
	guesser *guesser
	table   playout.Table
	choices playout.Choices // scratch space
}

func newSimulator(v *rules.View, seed uint64) *simulator {
	model := playout.Trained()
	return &simulator{view: v, model: model, guesser: newGuesser(model, v, newRand(v, seed))}
}

// setUp returns the table of a guess after that move. The next call overwrites it.
func (s *simulator) setUp(guess *playout.Table, move rules.Move) *playout.Table {
	s.table = *guess
	s.table.Apply(s.view.Seat, move)
	if move.Phase == rules.ChoosingTrump && s.view.OnForehead() {
		// The model would bid on the seat's card, which the seat does not see.
		bid, _ := foreheadBid(s.view, move.Suit)
		s.table.Bid(s.view.Seat, bid)
	}
	return &s.table
}

// best races the candidates on the same guesses. The value function plays a table out and scores it in points.
// During the play, s.choices must hold the seat's rated cards.
func (s *simulator) best(e effort, deadline time.Time, value func(*playout.Table) float32) rules.Move {
	race := newRace(s.candidates(), e)
	cardsLeft := max(s.view.Seats*s.view.Cards-s.view.Played.Len, 1)
	for work := 0; len(race.field) > 1 && work+s.guesser.work < e.budget; {
		if expired(deadline) {
			break
		}
		for range batchGuesses {
			guess, weight := s.guesser.next(&s.choices)
			for _, c := range race.field {
				c.latest = value(s.setUp(guess, c.move)) * weight
			}
			race.record()
		}
		work += batchGuesses * len(race.field) * cardsLeft
		race.narrow(float32(work+s.guesser.work) / float32(e.budget))
	}
	return race.field[0].move
}

// candidates lists the moves that are worth trying, the favourite first.
func (s *simulator) candidates() []*candidate {
	v, t := s.view, &s.guesser.now
	var field []*candidate
	switch v.Phase {
	case rules.ChoosingTrump:
		for _, suit := range v.LegalSuits() {
			named := *t
			named.Trump = suit
			b := named.Bidder(t.Turn)
			field = append(field, &candidate{move: rules.ChooseTrump(suit), total: bidHeadStart * s.model.Wanted(&b, v.Hand)})
		}
	case rules.Bidding:
		field = candidateBids(s.model, v, t)
	case rules.Passing:
		s.model.RatePasses(t, v.Seat, &s.choices)
		for i, c := range s.choices.Cards[:s.choices.Len] {
			field = append(field, &candidate{move: rules.PassCard(c), total: cardHeadStart * s.choices.Merit[i]})
		}
	case rules.ChangingBid:
		change := s.model.BidChange(t, &s.choices)
		for _, bid := range sensibleChanges(v) {
			field = append(field, &candidate{move: rules.PlaceBid(bid), total: float32(cardHeadStart * change * (bid - v.Bids[v.Seat]))})
		}
	default:
		field = candidateCards(v, &s.choices)
	}
	slices.SortStableFunc(field, byTotal)
	return field[:min(len(field), widestField)]
}

// The model's opinion is a head start in points, which the playouts soon outweigh.
const (
	bidHeadStart  = 100 // for each trick
	cardHeadStart = 15  // for each unit of merit
)

func candidateBids(model *playout.Model, v *rules.View, t *playout.Table) (field []*candidate) {
	b := t.Bidder(v.Seat)
	wanted := float32(sensibleTricks(v, float64(model.Wanted(&b, v.Hand))))
	least, most := sensibleBids(v)
	for _, bid := range v.LegalBids() {
		if off := float32(bid) - wanted; bid == b.Nearest(wanted) || (bid >= least && bid <= most && off*off < 5) {
			field = append(field, &candidate{move: rules.PlaceBid(bid), total: -bidHeadStart * off * off})
		}
	}
	return field
}

func candidateCards(v *rules.View, rated *playout.Choices) (field []*candidate) {
	// Two cards of a suit with no live card between them are the same move.
	live := unseen(v).Classic
	for _, c := range v.Trick.Cards[:v.Trick.Len] {
		live = live.With(c)
	}
	previous := rules.NoCard
	for _, c := range sensibleCards(nil, v) {
		i := slices.Index(rated.Cards[:rated.Len], c)
		if i < 0 {
			continue // a face that would do the same as another
		}
		this := &candidate{move: rules.PlayCard(c), total: cardHeadStart * rated.Merit[i]}
		if c.Rank() == 0 || c.Suit() != previous.Suit() || live&(1<<c-1<<previous) != 0 || specialBetween(v, previous, c) {
			field = append(field, this)
		} else if twin := field[len(field)-1]; this.total > twin.total {
			*twin = *this
		}
		previous = c
	}
	return field
}

// specialBetween reports whether the Juggler or the Cloud could rank between two cards of a suit.
func specialBetween(v *rules.View, low, high rules.Card) bool {
	for _, c := range [...]rules.Card{rules.Juggler, rules.Cloud} {
		if above := playout.Like(c, v.Trump).Rank(); low.Rank() <= above && above < high.Rank() && (v.Trick.Has(c) || unseen(v).Has(c)) {
			return true
		}
	}
	return false
}
