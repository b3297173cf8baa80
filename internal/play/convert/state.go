package convert

import (
	"errors"
	"math"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// GameState converts a view. The fields that the rules do not know (paused, stand_in and so on) are the
// caller's to fill. A game that needs a deal has no phase on the wire, so deal first.
//
// Every seat gets one for every move, so its parts are carved out of a few allocations.
func GameState(v rules.View) *messages.GameState {
	block := &struct {
		state     messages.GameState
		lastTrick messages.LastTrick
		seats     [rules.MaxSeats]*messages.GameSeat
		bids      [rules.MaxSeats]int32
		you, turn int32
		turned    messages.Card
		trump     messages.Trump
	}{you: int32(v.Seat), turn: int32(v.Turn), turned: Card(v.Turned), trump: trump(v.Trump)}

	s := &block.state
	s.Seq, s.Phase, s.Dealer = int32(v.Seq), phases[v.Phase], int32(v.Dealer)
	s.Round, s.Rounds, s.Cards = int32(v.Round), int32(v.Rounds), int32(v.Cards)
	s.You = setIf(v.Seat != rules.Nobody, &block.you)
	s.Turn = setIf(v.Turn != rules.Nobody, &block.turn)
	s.Turned = setIf(v.Turned != rules.NoCard, &block.turned)
	s.Trump = setIf(v.Phase != rules.ChoosingTrump, &block.trump)

	seats := make([]messages.GameSeat, v.Seats)
	for i := range seats {
		block.seats[i], block.bids[i] = &seats[i], int32(v.Bids[i])
		seats[i].Bid = setIf(v.Bids[i] != rules.NoBid, &block.bids[i])
		seats[i].Tricks, seats[i].Score = int32(v.Tricks[i]), int32(v.Scores[i])
	}
	s.Seats = block.seats[:v.Seats]

	s.Trick, block.lastTrick.Cards = tricks(&v)
	block.lastTrick.Winner, block.lastTrick.Void = int32(v.LastWinner), v.LastTrick.Void()
	s.LastTrick = setIf(v.LastTrick.Len > 0, &block.lastTrick)
	addHandAndMoves(s, &v)
	addBids(s, &v)
	if !v.Options.Classic() {
		addVariants(s, &v)
	}
	return s
}

func setIf[T any](set bool, value *T) *T {
	if !set {
		return nil
	}
	return value
}

// plays holds each card as each seat plays it. All states share these, so nobody may change one.
var plays = func() (all *[rules.MaxSeats][math.MaxUint8 + 1]messages.Play) {
	all = new([rules.MaxSeats][math.MaxUint8 + 1]messages.Play)
	for seat := range all {
		for c := range all[seat] {
			play, card := &all[seat][c], rules.Card(c)
			play.Seat, play.Card, play.As = int32(seat), Card(card), messages.As(card.Choice())
		}
	}
	return all
}()

func tricks(v *rules.View) (current, last []*messages.Play) {
	all := make([]*messages.Play, 0, v.Trick.Len+v.LastTrick.Len)
	for _, t := range [...]*rules.Trick{&v.Trick, &v.LastTrick} {
		for i, c := range t.Cards[:t.Len] {
			all = append(all, &plays[t.Seat(i, v.Seats)][c])
		}
	}
	return all[:v.Trick.Len:v.Trick.Len], all[v.Trick.Len:]
}

func addHandAndMoves(s *messages.GameState, v *rules.View) {
	held, legal := v.Hand.Len(), v.LegalCards()
	cards := appendHand(appendHand(make([]messages.Card, 0, held+legal.Len()), v.Hand), legal)
	s.Hand, s.LegalCards = cards[:held:held], cards[held:]
	for _, suit := range v.LegalSuits() {
		s.LegalSuits = append(s.LegalSuits, Suit(suit))
	}
	if bids := v.LegalBids(); bids != nil {
		s.LegalBids = int32s(bids)
	}
}

// addBids says which bids are made but hidden, and which one is barred.
func addBids(s *messages.GameState, v *rules.View) {
	if v.Options.HiddenBids || v.Options.SecretBids {
		for i, seat := range s.Seats {
			seat.BidHidden = seat.Bid == nil && v.HasBid(i)
		}
	}
	if bid := v.BarredBid(); v.Asked && bid != rules.NoBid {
		s.BarredBid = &messages.BarredBid{Bid: int32(bid), Option: "canadian"}
		if v.Options.UnevenBids {
			s.BarredBid.Option = "uneven_bids"
		}
	}
}

func int32s(numbers []int) []int32 {
	out := make([]int32, len(numbers))
	for i, n := range numbers {
		out[i] = int32(n)
	}
	return out
}

// Scoreboard lists the finished rounds.
func Scoreboard(g *rules.Game) *messages.Scoreboard {
	board := &messages.Scoreboard{}
	for _, r := range g.Scoreboard() {
		board.Rounds = append(board.Rounds, &messages.RoundScore{
			Cards: int32(r.Cards), Bids: int32s(r.Bids), Tricks: int32s(r.Tricks), Scores: int32s(r.Scores),
			BidChange: bidChange(r.BidChange),
		})
	}
	return board
}

// Asked reports whether a state calls for its seat's move.
func Asked(s *messages.GameState) bool {
	return len(s.LegalSuits)+len(s.LegalBids)+len(s.LegalCards) > 0
}

// FromGameState returns a view as far as one state shows it. Played is empty, and the only options that are
// known are those that show: a barred bid, which counts as uneven bids, and cards on foreheads. That is enough
// for its legal moves, and for the random and heuristic agents.
func FromGameState(s *messages.GameState) (rules.View, error) {
	if n := len(s.GetSeats()); n < rules.MinSeats || n > rules.MaxSeats {
		return rules.View{}, errors.New("seats: too few or too many")
	}
	v := rules.View{
		Seat: valueOr(s.You, rules.Nobody), Seats: len(s.Seats), Seq: int(s.Seq),
		Round: int(s.Round), Rounds: int(s.Rounds), Cards: int(s.Cards), Dealer: int(s.Dealer), Turn: valueOr(s.Turn, rules.Nobody),
		Asked: Asked(s), LastWinner: rules.Nobody,
	}
	v.Options.UnevenBids = s.Phase == messages.Phase_PHASE_BIDDING && len(s.LegalBids) > 0 && len(s.LegalBids) <= v.Cards
	if v.Cards < 1 || v.Cards > rules.MaxCards || (v.Asked && (v.Seat < 0 || v.Seat >= v.Seats || len(s.Trick) >= v.Seats)) {
		return rules.View{}, errors.New("cards, you or trick is out of range")
	}
	for i, seat := range s.Seats {
		v.Bids[i], v.Tricks[i], v.Scores[i] = rules.NoBid, int(seat.GetTricks()), int(seat.GetScore())
		if seat != nil {
			v.Bids[i] = valueOr(seat.Bid, rules.NoBid)
		}
	}
	var errs [7]error
	v.Phase, errs[0] = fromPhase(s.Phase)
	v.Turned, errs[1] = fromTurned(s.Turned)
	v.Trump, errs[2] = fromTrump(s.Trump)
	v.Hand, errs[3] = fromHand(s.Hand)
	v.Trick, errs[4] = fromTrick(s.Trick)
	v.LastTrick, errs[5] = fromTrick(s.LastTrick.GetCards())
	errs[6] = readVariants(&v, s)
	if s.LastTrick != nil {
		v.LastWinner = int(s.LastTrick.Winner)
	}
	if v.Trick.Len == 0 {
		v.Trick.Leader = (v.Dealer + 1) % v.Seats
		if v.Tricks != [rules.MaxSeats]int{} || s.VoidTricks > 0 {
			v.Trick.Leader = v.LastWinner
		}
	}
	return v, errors.Join(errs[:]...)
}

func valueOr(n *int32, unset int) int {
	if n == nil {
		return unset
	}
	return int(*n)
}

func fromTrick(plays []*messages.Play) (rules.Trick, error) {
	var t rules.Trick
	if len(plays) > rules.MaxSeats {
		return t, errors.New("trick: too many cards")
	}
	for _, play := range plays {
		c, err := fromFace(play.GetCard(), play.GetAs())
		if err != nil {
			return t, inField("trick", err)
		}
		t.Leader = int(plays[0].GetSeat())
		t.Add(c)
	}
	return t, nil
}
