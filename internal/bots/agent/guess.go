package agent

import (
	"math"
	"math/rand/v2"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// stock stands for the cards that were not dealt, where a seat is expected.
const stock = rules.MaxSeats

// guesser deals the unseen cards in ways that fit what the other seats have done.
//
// Voids and bids shape a Metropolis walk that swaps two cards at a step. The latest plays are dearer to
// judge, since they must be replayed, so they only weigh the deals that the walk stops at.
type guesser struct {
	history
	model *playout.Model
	rng   *rand.Rand
	work  int // in the units of Search.Budget

	cards   []rules.Card // the unplaced ones; the first held are in hands
	owners  [rules.CardLimit]uint8
	held    int
	holders [stock + 1]holder
	guess   playout.Table

	fitSum      float32
	fitsCounted int
}

// holder is what is known of another seat, and how well its cards of the moment fit its bid.
type holder struct {
	lacks rules.Classic
	adds  [128]float32 // what each card adds to wanted
	// The bid means that wanted lay from low to high, give or take blur, unless it means nothing: doubt.
	low, high, blur, doubt float32
	wanted, fit            float32
}

// The sharpness, the doubt and a holder's blur are fitted to the moves of both Search and Heuristic.
const (
	latestTricks  = 4
	playSharpness = 0.8
	playDoubt     = 0.18 // the chance that a card was played at random
	fairFit       = 1.5  // times the mean: a deal that fits this well is always played out
	heaviestGuess = 4
	warmUpDeals   = 12 // only measure the mean fit
	mostTries     = 48
)

func newGuesser(model *playout.Model, v *rules.View, rng *rand.Rand) *guesser {
	g := &guesser{history: newHistory(v), model: model, rng: rng}
	g.cards = g.unplaced()
	rng.Shuffle(len(g.cards), func(i, j int) { g.cards[i], g.cards[j] = g.cards[j], g.cards[i] })
	for seat := range v.Seats {
		first, dealt := g.held, g.playedBy[seat].Plus(g.now.Hands[seat])
		for g.held += g.unknownCards(seat); first < g.held; first++ {
			g.owners[first], dealt = uint8(seat), dealt.With(g.cards[first])
		}
		if seat != v.Seat && !v.OnForehead() {
			g.holders[seat].lacks = g.now.Lacks(seat)
			g.holders[seat].hearBid(model, v, &g.start, seat, dealt)
		}
	}
	for i := g.held; i < len(g.cards); i++ {
		g.owners[i] = stock
	}
	for seat := range g.holders {
		h := &g.holders[seat]
		h.fit = h.fitOf(h.wanted)
	}
	g.walk(12 * len(g.cards))
	for tries := 0; tries < 50 && !g.fitsVoids(); tries++ {
		g.walk(4 * len(g.cards))
	}
	return g
}

// hearBid works out what the seat's bid, if it is known, says about the hand that it was dealt.
func (h *holder) hearBid(model *playout.Model, v *rules.View, start *playout.Table, seat int, dealt rules.Hand) {
	bid := int(start.Bids[seat])
	if bid == rules.NoBid {
		return
	}
	b := start.Bidder(seat)
	for c := range v.Deck().All() {
		h.adds[c] = model.Adds(&b, c)
	}
	h.wanted, h.low, h.high = model.Wanted(&b, dealt), float32(bid)-0.5, float32(bid)+0.5
	// A bid beside the barred one, or at the end of the range, stands for more hands.
	for _, reach := range [...]float32{1, 100} {
		if b.Nearest(float32(bid)-reach+0.01) == bid {
			h.low = float32(bid) - reach
		}
		if b.Nearest(float32(bid)+reach-0.01) == bid {
			h.high = float32(bid) + reach
		}
	}
	h.blur = 0.04 + 0.045*float32(math.Sqrt(float64(start.Cards)))
	if start.Trump == rules.NoSuit {
		h.blur *= 1.6 // players differ more over what such a hand is worth
	}
	if v.Options.Specials != 0 {
		h.blur *= 1.5 // the model was not trained on these cards
	}
	if v.PassedAt() > 0 {
		h.blur += 0.25 // one of its cards is not the one that it bid on
	}
	// A seat that has lost points so far may well be bidding at random.
	random := min(0.02+float32(max(-v.Scores[seat], 0))/100, 0.8)
	h.doubt = random / (1 - random) / float32(start.Cards+1)
}

// fitOf is the chance of the seat's bid, up to a constant, had it wanted that many tricks.
func (h *holder) fitOf(wanted float32) float32 {
	if h.blur == 0 {
		return 1
	}
	outside := h.low - wanted
	if above := wanted - h.high; above > outside {
		outside = above
	}
	if outside < 0 {
		return h.doubt + 1/(1+playout.Decay(-outside/h.blur))
	}
	odds := playout.Decay(outside / h.blur)
	return h.doubt + odds/(1+odds)
}

func (h *holder) breaks(c rules.Card) int { return int(h.lacks >> c & 1) }

func (g *guesser) fitsVoids() bool {
	for i, c := range g.cards[:g.held] {
		if g.holders[g.owners[i]].breaks(c) != 0 {
			return false
		}
	}
	return true
}

// walk takes every swap that mends a void and none that breaks one, so once the deal fits it stays so.
func (g *guesser) walk(steps int) {
	if g.held == 0 {
		return
	}
	g.work += steps / 5
	for range steps {
		lot := g.rng.Uint64()
		i, j := int(lot&0xfffff)*g.held>>20, int(lot>>20&0xfffff)*len(g.cards)>>20
		a, b := &g.holders[g.owners[i]], &g.holders[g.owners[j]]
		x, y := g.cards[i]&127, g.cards[j]&127
		broken := a.breaks(y) + b.breaks(x) - a.breaks(x) - b.breaks(y)
		if a == b || broken > 0 {
			continue
		}
		wantedA, wantedB := a.wanted+a.adds[y]-a.adds[x], b.wanted+b.adds[x]-b.adds[y]
		fitA, fitB := a.fitOf(wantedA), b.fitOf(wantedB)
		if broken < 0 || fitA*fitB >= a.fit*b.fit*float32(lot>>40)/(1<<24) {
			a.wanted, a.fit, b.wanted, b.fit = wantedA, fitA, wantedB, fitB
			g.cards[i], g.cards[j] = y, x
		}
	}
}

// next returns the table with every seat's hand, and how much this guess counts. The next call overwrites it.
func (g *guesser) next(scratch *playout.Choices) (*playout.Table, float32) {
	for tries := 1; ; tries++ {
		g.walk(g.held + 4)
		g.deal()
		if len(g.latest) == 0 {
			return &g.guess, 1
		}
		if g.fitsCounted++; g.fitsCounted <= warmUpDeals {
			g.fitSum += g.fitOfPlays(0, scratch)
			continue
		}
		// Russian roulette: a deal that fits poorly is seldom played out, and then counts as a fair one.
		fair := fairFit * g.fitSum / float32(g.fitsCounted-1)
		fit := g.fitOfPlays(fair*g.rng.Float32(), scratch)
		if fit > 0 || tries == mostTries {
			g.fitSum += max(fit, fair)
			return &g.guess, min(max(fit/fair, 1), heaviestGuess)
		}
	}
}

// deal makes the guess from where the walk stands.
func (g *guesser) deal() {
	g.guess = g.now
	for i, c := range g.cards[:g.held] {
		hand := &g.guess.Hands[g.owners[i]]
		*hand = hand.With(c)
	}
	if g.view.Options.SecretBids && g.view.Phase >= rules.Playing {
		g.guessSecretBids()
	}
}

// guessSecretBids gives each other seat the bid that the model would have made on its cards.
func (g *guesser) guessSecretBids() {
	for seat := range g.view.Seats {
		if seat == g.view.Seat {
			continue
		}
		b := g.start.Bidder(seat)
		wanted := g.model.Wanted(&b, g.guess.Hands[seat].Plus(g.playedBy[seat]))
		if change := g.view.BidChange; change.Made && change.Seat == seat {
			wanted++ // it has taken a trick with the Cloud, and most often that raises the bid
		}
		g.guess.Bid(seat, b.Nearest(wanted))
		g.earlier.Bid(seat, b.Nearest(wanted))
	}
}

// fitOfPlays is the chance that the other seats would have made their latest plays from the hands of the
// guess, or 0 if that is less than least.
func (g *guesser) fitOfPlays(least float32, scratch *playout.Choices) float32 {
	t, fit := g.earlier, float32(1)
	for seat := range t.Seats {
		t.Hands[seat] = g.guess.Hands[seat].Plus(g.latestBy[seat])
	}
	var chances [playout.MostChoices]float32
	for _, played := range g.latest {
		if t.Turn != g.view.Seat && t.Legal().Len() > 1 {
			g.model.Rate(&t, scratch)
			scratch.Chances(&chances, playSharpness)
			chance := playDoubt / float32(scratch.Len)
			for i, c := range scratch.Cards[:scratch.Len] {
				if c.Held() == played.Held() {
					chance += (1 - playDoubt) * chances[i]
				}
			}
			g.work++
			if fit *= chance; fit < least {
				return 0
			}
		}
		g.play(&t, played)
	}
	return max(fit, 1e-30)
}
