package main

import (
	"log"
	"math/rand/v2"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

const (
	batchRounds = 1000
	playRate    = 0.02
	bidRate     = 0.004
	criticRate  = 0.002
	worthRate   = 0.004
	// entropyBonus keeps cards of nearly equal value nearly equally likely. So the model goes on
	// exploring, and its chances are a fair guess at what another good player does.
	entropyBonus = 0.008
	// hindsight is the lambda of TD(lambda): how far a card is judged by the round's end, and not by the critic.
	hindsight = 0.85
	bidNoise  = 0.25 // in tricks
)

// trainer improves a model by playing it against itself: actor-critic policy gradient, each seat
// rewarded with its own score.
type trainer struct {
	model     *playout.Model
	rng       *rand.Rand
	play, bid *adam
	// critic predicts a seat's reward as a sum over its situation. baseline predicts its score from the
	// tricks that it wanted to bid.
	critic   []float32
	baseline [rules.MaxSeats + 1][rules.MaxCards + 1][2*rules.MaxCards + 1]float32

	// mingle seats heuristics at some of the tables.
	mingle    bool
	strangers strangers
	// specials deals the special cards, and trains the model's supplement alone.
	specials bool

	deck    []rules.Card
	bids    [rules.MaxSeats]bidTaken
	turns   [rules.DeckSize + rules.MaxSeats]turnTaken
	scratch playout.Choices

	exact, played int // bids at tables of four, since the last report
}

type bidTaken struct {
	bidder        playout.Bidder
	hand          rules.Hand
	wanted, noise float32
}

type turnTaken struct {
	table   playout.Table
	choices playout.Choices
	chances [playout.MostChoices]float32
	chosen  int
}

func newTrainer(m *playout.Model, seed uint64) *trainer {
	return &trainer{
		model: m, rng: rand.New(rand.NewPCG(seed, 0)), deck: rules.Deck.Cards(),
		play: newAdam(m.Play[:]), bid: newAdam(m.Bid[:]), critic: make([]float32, len(m.Play)),
	}
}

// train plays that many rounds, at a pace that falls to 0. During the first warmUp, only the critic learns.
func (tr *trainer) train(rounds, warmUp int, pace float32) {
	batches := max(rounds/batchRounds, 1)
	for batch := range batches {
		for range batchRounds {
			tr.round()
		}
		remaining := pace * (1 - float32(batch)/float32(batches))
		if batch*batchRounds < warmUp {
			remaining = 0
		}
		tr.play.step(playRate * remaining)
		tr.bid.step(bidRate * remaining)
		if (batch+1)%max(batches/20, 1) == 0 {
			log.Printf("%d rounds: %.1f %% of bids exact", (batch+1)*batchRounds, 100*float64(tr.exact)/float64(tr.played))
			tr.exact, tr.played = 0, 0
		}
	}
}

// guessBids starts the bids from card values that share out about the tricks that there are.
func guessBids(m *playout.Model) {
	for seats := rules.MinSeats; seats <= rules.MaxSeats; seats++ {
		for cards := 1; cards <= rules.DeckSize/seats; cards++ {
			for _, turned := range []rules.Card{rules.Jester, rules.NewCard(rules.Red, 1)} {
				t := playout.NewTable(seats, cards, seats-1, turned, rules.Options{HiddenBids: true})
				for _, b := range []playout.Bidder{t.Bidder(0), t.Bidder(1)} {
					for c := range rules.SuitCards.All() {
						height := float32(c.Rank()) / rules.Ranks
						value := 0.5 * height * height * height
						if c.Suit() == t.Trump {
							value = 0.2 + 0.6*height
						} else if t.Trump == rules.NoSuit {
							value *= 1.5
						}
						m.Bid[b.CardTerm(c)] = value * 3.5 / float32(seats)
					}
					m.Bid[b.CardTerm(rules.Wizard)] = 1
				}
			}
		}
	}
}

func (tr *trainer) round() {
	t, turned := tr.deal()
	if tr.strangers.seats = 0; tr.mingle && tr.rng.IntN(5) < 3 {
		tr.strangers.join(&t, turned, tr.rng)
	}
	// Now and then one seat bids at random, so that the model learns to play beside such bids.
	wild := rules.Nobody
	if tr.rng.IntN(20) == 0 {
		wild = tr.rng.IntN(t.Seats)
	}
	tr.bidAll(&t, wild)
	turns, winners := tr.playOut(&t)
	tr.learnBids(&t, wild)
	tr.learnPlay(&t, turns)
	if len(turns) > 0 && wild == rules.Nobody && !tr.specials {
		tr.learnWorth(&turns[tr.rng.IntN(len(turns))], winners)
	}
	if t.Seats == 4 {
		for seat, need := range t.Need[:t.Seats] {
			if tr.strangers.hold(seat) {
				continue
			}
			if tr.played++; need == 0 {
				tr.exact++
			}
		}
	}
}

func (tr *trainer) deal() (t playout.Table, turned rules.Card) {
	seats := [...]int{3, 4, 4, 4, 5, 6}[tr.rng.IntN(6)]
	// Short rounds cost less, so the first stage gives them more than their share.
	most := rules.DeckSize / seats
	cards := 1 + tr.rng.IntN(most)
	if !tr.mingle && !tr.specials && tr.rng.IntN(2) == 0 {
		cards = min(cards, 2+tr.rng.IntN(most))
	}
	var options rules.Options
	if tr.specials {
		options = tr.specialDeck()
		tr.deck = options.Deck().Cards()
	}
	dealt := seats * cards
	for i := range min(dealt+1, len(tr.deck)) {
		j := i + tr.rng.IntN(len(tr.deck)-i)
		tr.deck[i], tr.deck[j] = tr.deck[j], tr.deck[i]
	}
	if dealt < len(tr.deck) {
		turned = tr.deck[dealt]
	}
	rule := tr.rng.IntN(12)
	options.HiddenBids, options.UnevenBids = rule == 0, rule == 1
	t = playout.NewTable(seats, cards, 0, turned, options)
	for i, c := range tr.deck[:dealt] {
		t.Hands[i/cards] = t.Hands[i/cards].With(c)
	}
	if turned == rules.Wizard || turned.Special() && playout.Like(turned, rules.NoSuit) != rules.Jester {
		t.Trump = rules.Red
		for _, s := range rules.Suits {
			if t.Hands[0].Suit(s).Len() > t.Hands[0].Suit(t.Trump).Len() {
				t.Trump = s
			}
		}
	}
	return t, turned
}

func (tr *trainer) bidAll(t *playout.Table, wild int) {
	for i := range t.Seats {
		seat := (t.Turn + i) % t.Seats
		b := &tr.bids[seat]
		b.bidder, b.hand, b.noise = t.Bidder(seat), t.Hands[seat], float32(tr.rng.NormFloat64())
		if b.wanted = tr.model.Wanted(&b.bidder, b.hand); seat == wild {
			b.wanted = float32(tr.rng.IntN(t.Cards + 1))
		}
		bid := b.bidder.Nearest(b.wanted + bidNoise*b.noise)
		if tr.strangers.hold(seat) && seat != wild {
			bid = tr.strangers.decide().Bid
		}
		tr.strangers.see(rules.PlaceBid(bid))
		t.Bid(seat, bid)
	}
}

// playOut returns the turns that had a choice, and by seat the cards that took a trick.
func (tr *trainer) playOut(t *playout.Table) (turns []turnTaken, winners playout.Hands) {
	turns = tr.turns[:0]
	var trick [rules.MaxSeats]rules.Card
	for t.Left > 0 {
		legal, left := t.Legal(), t.Left
		c := legal.First()
		switch {
		case legal.Len() == 1 && c.Choices() == nil:
		case tr.strangers.hold(t.Turn):
			c = tr.strangers.decide().Card
		default:
			turns = turns[:len(turns)+1]
			c = tr.draw(t, &turns[len(turns)-1])
		}
		tr.strangers.see(rules.PlayCard(c))
		trick[t.Turn] = c
		if t.Play(c); t.Left < left {
			winners[t.Turn] = winners[t.Turn].With(trick[t.Turn])
			turns = tr.settle(t, turns)
		}
	}
	return turns, winners
}

func (tr *trainer) draw(t *playout.Table, turn *turnTaken) rules.Card {
	turn.table, turn.choices.Training = *t, true
	tr.model.Rate(t, &turn.choices)
	return tr.pick(turn)
}

// pick draws one of the turn's rated cards.
func (tr *trainer) pick(turn *turnTaken) rules.Card {
	turn.choices.Chances(&turn.chances, 1)
	lot := tr.rng.Float32()
	for turn.chosen = 0; turn.chosen < turn.choices.Len-1; turn.chosen++ {
		if lot -= turn.chances[turn.chosen]; lot < 0 {
			break
		}
	}
	return turn.choices.Cards[turn.chosen]
}
