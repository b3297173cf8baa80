package actortest

import (
	"fmt"
	"math/rand/v2"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// Code is the code of the kit's lobby, and of its game's.
const Code = "BCDFGH"

// Deal is one round's, in the notation of a game's record. The size of its hands says which round it is.
type Deal struct {
	Options *messages.Options
	Dealer  int
	// Hands go by seat, such as "red_7 wizard".
	Hands []string
	// Turned is empty if the hands use up the deck.
	Turned string
}

// Events returns the journal of a game in which that round has just been dealt. The rounds before it
// are dealt from a fixed seed, and played with each seat's first legal move. A deal that no game could
// have fails the test.
func (k *Kit) Events(d Deal) []*messages.Event {
	k.t.Helper()
	deal := &messages.Deal{Dealer: int32(d.Dealer)}
	for _, hand := range d.Hands {
		deal.Hands = append(deal.Hands, &messages.Hand{Cards: k.cards(hand)})
	}
	if turned := k.cards(d.Turned); len(turned) > 1 {
		k.t.Fatalf("this cannot be dealt: one card is turned, not %d", len(turned))
	} else if len(turned) == 1 {
		deal.Turned = &turned[0]
	}
	events, err := leadUpTo(deal, d.Options)
	if err != nil {
		k.t.Fatalf("this cannot be dealt: %v", err)
	}
	return events
}

func leadUpTo(deal *messages.Deal, options *messages.Options) (events []*messages.Event, err error) {
	var game rules.Game
	add := func(event *messages.Event) {
		if err == nil {
			events, err = append(events, event), convert.Apply(&game, event)
		}
	}
	seats := len(deal.Hands)
	add(&messages.Event{Kind: &messages.Event_Began{Began: &messages.GameBegan{Seats: int32(seats), Options: options}}})
	if err != nil {
		return nil, err
	}
	cards, round := len(deal.Hands[0].Cards), 1
	for ; game.Options().CardsFor(seats, round) != cards; round++ {
		if round == game.Options().RoundsFor(seats) {
			return nil, fmt.Errorf("no round of this game has hands of %d cards", cards)
		}
	}
	shuffler := rand.New(rand.NewPCG(1, 1))
	for r := 1; r < round && err == nil; r++ {
		dealer := ((int(deal.Dealer)-round+r)%seats + seats) % seats
		add(convert.DealEvent(rules.Shuffle(shuffler, seats, game.Options().CardsFor(seats, r), dealer)))
		for err == nil && !game.NeedsDeal() {
			view := game.View(game.Turn())
			add(convert.MoveEvent(game.Turn(), view.Moves()[0]))
		}
	}
	add(&messages.Event{Kind: &messages.Event_Deal{Deal: deal}})
	return events, err
}

func (k *Kit) cards(names string) (cards []messages.Card) {
	k.t.Helper()
	parsed, err := rules.ParseCards(names)
	if err != nil {
		k.t.Fatal(err)
	}
	for _, card := range parsed {
		cards = append(cards, convert.Card(card))
	}
	return cards
}

// Game starts a GameActor on that deal. Each seat is a probe for a player's connection, or nil for a
// bot. It also returns the probe that is the game's lobby.
func (k *Kit) Game(deal Deal, seats ...*Probe) (game *actor.PID, lobby *Probe) {
	k.t.Helper()
	if len(seats) != len(deal.Hands) {
		k.t.Fatalf("this cannot be dealt: there are %d hands for %d seats", len(deal.Hands), len(seats))
	}
	lobby = k.Probe("lobby")
	game = k.Spawn(actors.Game(k.Env, actors.GameSetup{Lobby: lobby.PID, Code: Code, Number: 1, Seats: len(seats), Options: deal.Options}))
	k.Journal.Reply(&messages.GameLoaded{Id: Expect[*messages.LoadGame](k.Journal).Id, Events: k.Events(deal)})
	Expect[*messages.GetRoster](lobby)
	lobby.Reply(Roster(seats...))
	return game, lobby
}

// Roster is what a lobby tells its game about these seats, when all players are there.
func Roster(seats ...*Probe) *messages.Roster {
	roster := &messages.Roster{}
	for i, p := range seats {
		seat := &messages.RosterSeat{Agent: "heuristic", SeatId: fmt.Sprint("s", i+1)}
		if p != nil {
			seat.Player, seat.Name, seat.Connection, seat.Visit = p.name, p.name, p.Ref(), 1
		}
		roster.Seats = append(roster.Seats, seat)
	}
	return roster
}

// Lobby starts the LobbyActor for Code. It does nothing until it is sent an Enter.
func (k *Kit) Lobby() *actor.PID { return k.Spawn(actors.Lobby(k.Env, Code)) }

// Store has the journal acknowledge the oldest commit that waits, and returns it.
func (k *Kit) Store() *messages.Commit {
	k.t.Helper()
	commit := Expect[*messages.Commit](k.Journal)
	k.Journal.Reply(&messages.Committed{Id: commit.Id})
	return commit
}
