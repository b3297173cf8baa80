package playout

import "github.com/wizard/wizard/internal/play/rules"

// rateSpecials rates each face as its likeness, in the role that it has in this trick.
func (m *Model) rateSpecials(t *Table, ch *Choices) {
	if t.Hands[t.Turn].Specials == 0 {
		return
	}
	var room [MostChoices]rules.Card
	var losing rules.Specials
	for _, c := range Faces(room[:0], rules.Hand{Specials: t.Hands[t.Turn].Specials}) {
		trick := t.trick
		trick.Add(c)
		holds := trick.Winning(t.Trump) == t.trick.Len
		if !holds {
			if losing.Has(c) {
				continue // one way of losing is as good as another
			}
			losing = losing.With(c)
		}
		takes := holds && !t.countsForNothing(t.Turn, t.inTrick.With(c))
		switch like := Like(c, t.Trump); {
		case like == rules.Wizard, takes && t.inTrick.Has(rules.Dragon):
			m.rateCard(ch, c, wizardWins+bit(!takes), 0, 0, 0, 0)
		case like == rules.Jester || !takes:
			m.rateCard(ch, c, jester, 0, 0, 0, 0)
		default:
			role, height := plainWins, t.heightOf(like)
			if like.Suit() == t.Trump {
				role = trumpWins + 2*bit(t.settled && t.follow != t.Trump)
			}
			const alone = 3 // the shape of a suit of one card
			m.rateCard(ch, c, role, height, alone, 0, int(tierOf[height])*(tiers+1))
		}
		ch.traits[ch.Len-1].best = holds
	}
}

// heightOf is the height that a suit card would have in the hand of the seat in turn.
func (t *Table) heightOf(c rules.Card) int {
	others := (t.open &^ t.Hands[t.Turn].Classic).Suit(c.Suit()).Without(c)
	return int(heightOf[others.Len()][(others >> c).Len()])
}

// worth is how often a card of the hand that was just rated goes on to take a trick.
func (m *Model) worth(t *Table, ch *Choices, c rules.Card) float32 {
	like := Like(c, t.Trump)
	switch {
	case like == rules.Jester:
		return 0
	case c.Special() && like != rules.Wizard:
		ch.height[like] = uint8(t.heightOf(like))
	}
	return Reliance(c) * m.Worth[t.WorthTerm(ch, like)]
}

// withSpecials adds the special cards to the strength of the hand's other cards. Their choices bring it
// nearer to what the seat needs.
func (m *Model) withSpecials(t *Table, ch *Choices, strength float32) float32 {
	held := t.Hands[t.Turn].Specials
	for c := range held.All() {
		strength += m.worth(t, ch, c)
	}
	leeway := Leeway(held)
	return strength + min(max(float32(t.Need[t.Turn])-strength, -leeway), leeway)
}

// likeHand returns the classic cards of the seat in turn, with a Wizard or a Jester for each special card.
func (t *Table) likeHand() rules.Classic {
	hand := t.Hands[t.Turn].Classic
	for c := range t.Hands[t.Turn].Specials.All() {
		if Like(c, t.Trump) == rules.Wizard {
			hand = hand.With(rules.Wizard)
		}
		if c != rules.Dragon {
			hand = hand.With(rules.Jester)
		}
	}
	return hand
}
