package playout

import "github.com/wizard/wizard/internal/play/rules"

// The supplement is the weights that count only in a round with special cards. They correct what the
// likenesses get wrong. They are trained after the others, so the classic game does not depend on them.

// The aspects that only the supplement knows, and how many values each one has.
const (
	kinds        = 8                   // see kindOf
	kindLooks    = 2 * kinds           // and whether the card would be the best of the trick so far
	trickEffects = 4                   // none, the Juggler, the Cloud, the Bomb
	races        = 5 * 4               // see raceOf
	fourCards    = 16                  // which of four special cards are in a set
	passLooks    = kinds + 2 + 2*tiers // a special card, a Wizard, a Jester, or a plain card or trump by its tier
)

// Where each pattern of the supplement starts in Model.Play.
const (
	byKindMood    = classicWeights
	byKindRace    = byKindMood + moods*positions*trickEffects*kindLooks
	byTrickEffect = byKindRace + races*stages*kindLooks
	byHeld        = byTrickEffect + aims*trickEffects*2*roughLooks
	byOutstanding = byHeld + aims*fourCards*roughLooks
	byPassMood    = byOutstanding + aims*fourCards*2*2*roles
	byPassLength  = byPassMood + moods*2*passLooks
	playWeights   = byPassLength + aims*2*3*passLooks
)

// kindOf is 0 for a classic card, and tells the special ones apart.
func kindOf(c rules.Card) int {
	if c < rules.Dragon {
		return 0
	}
	return 1 + int(c.Held()-rules.Dragon)
}

func whichOf(set rules.Specials, a, b, c, d rules.Card) int {
	return bit(set.Has(a)) | bit(set.Has(b))<<1 | bit(set.Has(c))<<2 | bit(set.Has(d))<<3
}

// supplement adds to the merit of each card that has been rated.
func (m *Model) supplement(t *Table, ch *Choices) {
	held, need := t.Hands[t.Turn].Specials, int(t.Need[t.Turn])
	mood, aim := mood(need, t.Left, ch.strength)
	effect := max(bit(t.inTrick.Has(rules.Juggler)), 2*bit(t.inTrick.Has(rules.Cloud)), 3*bit(t.inTrick.Has(rules.Bomb)))
	own := whichOf(held, rules.Bomb, rules.Juggler, rules.Cloud, rules.Shapeshifter)
	outstanding := whichOf(t.openSpecials&^held, rules.Bomb, rules.Juggler, rules.Cloud, rules.Dragon)
	overtakers := t.beaters
	if t.inTrick != 0 {
		overtakers = t.overtakers
	}
	for i, c := range ch.Cards[:ch.Len] {
		traits, kind := ch.traits[i], kindOf(c)
		best := bit(traits.best || overtakers>>c&1 != 0)
		look, rough := 2*kind+best, int(traits.role)*tiers+int(tierOf[traits.height&15])
		m.addTo(ch, i,
			byKindMood+((mood*positions+t.position())*trickEffects+effect)*kindLooks+look,
			byKindRace+(raceOf(need, t.Left)*stages+int(stageOf[t.Left]))*kindLooks+look,
			byTrickEffect+((aim*trickEffects+effect)*2+best)*roughLooks+rough,
			byHeld+(aim*fourCards+own)*roughLooks+rough,
			byOutstanding+(((aim*fourCards+outstanding)*2+bit(t.Left > 3))*2+min(kind, 1))*roles+int(traits.role))
	}
}

// supplementPasses does the same for cards that are rated for passing.
func (m *Model) supplementPasses(t *Table, ch *Choices) {
	hand := t.Hands[t.Turn]
	mood, aim := mood(int(t.Need[t.Turn]), t.Left, ch.strength)
	for i, c := range ch.Cards[:ch.Len] {
		look := kindOf(c)
		if c == rules.Wizard || c == rules.Jester {
			look = kinds + bit(c == rules.Jester)
		} else if look == 0 {
			look = kinds + 2 + bit(c.Suit() == t.Trump)*tiers + int(tierOf[ch.height[c]])
		}
		length := min(max(hand.Suit(c.Suit()).Len(), 1), 3) - 1
		m.addTo(ch, i,
			byPassMood+(mood*2+bit(t.Left > 3))*passLooks+look,
			byPassLength+((aim*2+bit(hand.Suit(t.Trump) != 0))*3+length)*passLooks+look)
	}
}

// addTo adds those weights to a card's merit. They are then the only ones that a trainer is told of.
func (m *Model) addTo(ch *Choices, card int, weights ...int) {
	for _, w := range weights {
		ch.Merit[card] += m.Play[w]
	}
	if ch.Training {
		ch.Terms = len(weights)
		for i, w := range weights {
			ch.Weights[card][i] = int32(w)
		}
	}
}
