package record

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wizard/wizard/internal/play/rules"
)

// Result is what the rules make of one line. The lists go by seat.
type Result struct {
	Round  int   `json:"-"`
	Bids   []int `json:"-"`
	Tricks []int `json:"tricks"`
	Scores []int `json:"scores"`
	// Start is the round just after its deal, and Moves are all that were made from there.
	Start rules.Game   `json:"-"`
	Moves []rules.Move `json:"-"`
}

// round is a line that has been read, but not yet judged.
type round struct {
	players, ordinal, cards, dealer int

	options        rules.Options
	hands          [][]rules.Card
	turned         rules.Card
	trump          rules.Suit
	bids           []int
	plays          []rules.Card
	passes         []rules.Card
	bidChange      int
	tricks, scores []int // nil when absent

	moves []rules.Move // made so far
}

func replayLine(text []byte) (Result, error) {
	r, err := parseLine(text)
	if err != nil {
		return Result{}, err
	}
	if err := r.checkSizes(); err != nil {
		return Result{}, err
	}
	game, err := r.deal()
	if err != nil {
		return Result{}, err
	}
	start := game
	if err := r.play(&game); err != nil {
		return Result{}, err
	}
	got := game.Scoreboard()[0]
	switch {
	case r.tricks != nil && !slices.Equal(r.tricks, got.Tricks):
		return Result{}, disagree("tricks", r.tricks, got.Tricks)
	case r.scores != nil && !slices.Equal(r.scores, got.Scores):
		return Result{}, disagree("scores", r.scores, got.Scores)
	}
	return Result{Round: r.ordinal, Bids: got.Bids, Tricks: got.Tricks, Scores: got.Scores, Start: start, Moves: r.moves}, nil
}

func disagree(key string, recorded, played []int) error {
	if len(recorded) != len(played) {
		return fmt.Errorf("%q has %d entries for %d players", key, len(recorded), len(played))
	}
	return fmt.Errorf("%q says %v, but the plays give %v", key, recorded, played)
}

func (r *round) checkSizes() error {
	switch {
	case r.players < rules.MinSeats || r.players > rules.MaxSeats:
		return fmt.Errorf(`"players" must be from %d to %d, not %d`, rules.MinSeats, rules.MaxSeats, r.players)
	case r.ordinal < 1 || r.ordinal > rules.DeckSize/r.players:
		return fmt.Errorf(`"round" must be from 1 to %d with %d players, not %d`, rules.DeckSize/r.players, r.players, r.ordinal)
	case len(r.hands) != r.players:
		return fmt.Errorf(`"hands" has %d entries for %d players`, len(r.hands), r.players)
	case len(r.passes) != 0 && len(r.passes) != r.players:
		return fmt.Errorf(`"passes" has %d entries for %d players`, len(r.passes), r.players)
	case len(r.bids) != r.players:
		return fmt.Errorf(`"bids" has %d entries for %d players`, len(r.bids), r.players)
	}
	for seat, hand := range r.hands {
		if len(hand) != r.cards {
			return fmt.Errorf(`the hand of seat %d has size %d, but round %d deals %d (a round of a quick game gives its size as "cards")`,
				seat, len(hand), r.ordinal, r.cards)
		}
	}
	return nil
}

func (r *round) deal() (rules.Game, error) {
	d := rules.Deal{Dealer: r.dealer, Turned: r.turned}
	for seat, cards := range r.hands {
		var err error
		if d.Hands[seat], err = rules.NewHand(cards...); err != nil {
			return rules.Game{}, err
		}
	}
	return rules.NewRound(r.players, r.options, d)
}

func (r *round) play(g *rules.Game) error {
	if g.Phase() == rules.ChoosingTrump {
		seat := g.Turn()
		if err := r.move(g, rules.ChooseTrump(r.trump)); err != nil {
			return illegal(err, "seat %d names %s as trump", seat, r.trump)
		}
	} else if r.trump != r.turned.Suit() {
		return fmt.Errorf(`"trump" says %s, but the turned card (%s) makes it %s`, r.trump, r.turned, r.turned.Suit())
	}
	for g.Phase() == rules.Bidding {
		seat := g.Turn()
		if err := r.move(g, rules.PlaceBid(r.bids[seat])); err != nil {
			return illegal(err, "seat %d bids %d", seat, r.bids[seat])
		}
	}
	due := r.players * r.cards
	for i, c := range r.plays[:min(due, len(r.plays))] {
		seat := g.Turn()
		if err := r.move(g, rules.PlayCard(c)); err != nil {
			return illegal(err, "seat %d plays %s in trick %d", seat, c, i/r.players+1)
		}
		if err := r.playEffects(g); err != nil {
			return fmt.Errorf("after trick %d: %w", i/r.players+1, err)
		}
	}
	switch v := g.View(rules.Nobody); {
	case len(r.plays) != due:
		return fmt.Errorf(`"plays" has %d cards, but %d were dealt`, len(r.plays), due)
	case len(r.passes) > 0 && v.PassedAt() == 0:
		return errors.New(`there are "passes", but the Juggler was in no trick before the last`)
	case r.bidChange != 0 && !v.BidChange.Made:
		return errors.New(`there is a "bid_change", but nobody took the Cloud`)
	}
	return nil
}

// playEffects makes the moves that the Juggler and the Cloud call for after a trick.
func (r *round) playEffects(g *rules.Game) error {
	for g.Phase() == rules.Passing {
		if len(r.passes) == 0 {
			return errors.New(`the Juggler was played, but "passes" is missing`)
		}
		seat := g.Turn()
		if err := r.move(g, rules.PassCard(r.passes[seat])); err != nil {
			return illegal(err, "seat %d passes %s", seat, r.passes[seat])
		}
	}
	if g.Phase() == rules.ChangingBid {
		seat := g.Turn()
		if r.bidChange == 0 {
			return fmt.Errorf(`seat %d took the Cloud, so "bid_change" must be 1 or -1`, seat)
		}
		if err := r.move(g, rules.PlaceBid(r.bids[seat]+r.bidChange)); err != nil {
			return illegal(err, "seat %d changes its bid by %d", seat, r.bidChange)
		}
	}
	return nil
}

// move makes the move for the seat in turn.
func (r *round) move(g *rules.Game, m rules.Move) error {
	r.moves = append(r.moves, m)
	return g.Apply(g.Turn(), m)
}

func illegal(err error, format string, args ...any) error {
	if refusal, ok := errors.AsType[*rules.Refusal](err); ok {
		err = fmt.Errorf("%s: %w", refusal.Reason, err)
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}
