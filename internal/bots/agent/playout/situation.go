package playout

import "github.com/wizard/wizard/internal/play/rules"

// A pattern pairs one aspect of the seat's situation with one aspect of a card, and has a weight for
// each such pair. The names below say which aspects, and the numbers how many values each one has.
const (
	positions = 4  // leading, last, last but one, or earlier
	moods     = 12 // see mood
	aims      = 4  // no more tricks, fewer than the hand is worth, more than that, all that are left
	stages    = 6  // see stageOf

	looks       = roles * heights              // what the card does in this trick, and how high it is
	roughLooks  = roles * tiers                // the same in coarser steps
	suitShapes  = roles * 4 * 4                // how long its suit is, and where among its like the card stands
	ruffRisks   = roughLooks * 3               // whether a later seat is known to lack its suit
	suitCompany = roughLooks * (tiers * tiers) // how high the highest and the lowest of its suit in hand are
)

// Patterns counts the weights that make up a card's merit.
const Patterns = 8

// Where each pattern starts in Model.Play.
const (
	byPosition     = 0
	byStage        = byPosition + positions*moods*looks
	byRivals       = byStage + stages*moods*2*looks
	byControl      = byRivals + positions*aims*3*3*looks
	byTable        = byControl + 5*4*3*2*3*3*roles*2
	byShape        = byTable + 4*aims*positions*2*2*roughLooks
	byRuff         = byShape + aims*2*2*3*suitShapes
	byCompany      = byRuff + aims*positions*3*2*ruffRisks
	classicWeights = byCompany + aims*2*2*suitCompany
)

// Situation holds, for each pattern, where the weights for the seat's situation start in Model.Play.
type Situation [Patterns]int32

var stageOf = [rules.MaxCards + 1]uint8{0, 0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5}

// mood grades how the tricks that a seat needs compare with the strength of its hand.
func mood(need, left int, strength float32) (mood, aim int) {
	switch {
	case need < 0:
		return 0, 0
	case need == 0:
		return 1 + bit(strength > 0.4), 0
	case need >= left:
		return 3, 3
	}
	step := min(max(int((strength-float32(need))*3+4), 0), 7)
	return 4 + step, 1 + bit(step < 4)
}

// rivals describes what the other seats still want.
type rivals struct {
	later  int // of the seats yet to play to this trick, none wants tricks, some do, or all
	hunger int // the whole table needs fewer tricks than are left, as many, or more
	// ruffs and discards have a bit for each suit that a later seat lacks: one that may hold trump, or not.
	ruffs, discards uint8
}

func (t *Table) rivals() (r rivals) {
	behind, wanting, total := t.Seats-1-t.trick.Len, 0, 0
	trump := uint8(1) << (t.Trump & 7)
	for i, seat := 0, t.after(t.Turn); i < behind; i, seat = i+1, t.after(seat) {
		wanting += bit(t.Need[seat] > 0)
		if voids := t.voids[seat]; (voids|1)&trump == 0 {
			r.ruffs |= voids
		} else {
			r.discards |= voids
		}
	}
	for _, need := range t.Need[:t.Seats] {
		total += int(max(need, 0))
	}
	r.later = bit(wanting > 0) + bit(wanting > 0 && wanting == behind)
	r.hunger = bit(total >= t.Left) + bit(total > t.Left)
	return r
}

// position is one of positions.
func (t *Table) position() int { return bit(t.trick.Len > 0) * min(t.Seats-t.trick.Len, 3) }

// raceOf grades the tricks that a seat needs, and those that it can spare.
func raceOf(need, left int) int { return (min(max(need, -1), 3)+1)*4 + min(max(left-need, 0), 3) }

func (t *Table) situation(s *Situation, strength float32, r rivals) {
	hand, need, left := t.Hands[t.Turn].Classic, int(t.Need[t.Turn]), t.Left
	if t.Hands[t.Turn].Specials != 0 {
		hand = t.likeHand()
	}
	mood, aim := mood(need, left, strength)
	follows := bit(t.trick.Len > 0)
	position := t.position()
	trumps := min(hand.Suit(t.Trump).Len(), 2)
	trumpsOut := bit((t.open &^ hand).Suit(t.Trump) != 0)
	wizards, jester := min((hand&rules.Wizards).Len(), 2), bit(hand&rules.Jesters != 0)
	winnerWants := follows & bit(t.Need[t.winner] > 0)
	// The fuller the deal, the likelier an unseen card is in someone's hand.
	fullness := bit(t.Seats*t.Cards > 24) + bit(t.Seats*t.Cards > 44)
	race := raceOf(need, left)

	s[0] = int32(byPosition + (position*moods+mood)*looks)
	s[1] = int32(byStage + ((int(stageOf[left])*moods+mood)*2+follows)*looks)
	s[2] = int32(byRivals + (((position*aims+aim)*3+r.later)*3+r.hunger)*looks)
	s[3] = int32(byControl + ((((race*3+wizards)*2+jester)*3+trumps)*3+min(position, 2))*roles*2)
	s[4] = int32(byTable + (((((t.Seats-rules.MinSeats)*aims+aim)*positions+position)*2+winnerWants)*2+bit(left > 3))*roughLooks)
	s[5] = int32(byShape + (((aim*2+follows)*2+trumpsOut)*3+trumps)*suitShapes)
	s[6] = int32(byRuff + (((aim*positions+position)*3+fullness)*2+trumpsOut)*ruffRisks)
	s[7] = int32(byCompany + ((aim*2+follows)*2+bit(left > 3))*suitCompany)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
