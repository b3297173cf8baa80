package actortest

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// Code is the code of the kit's lobby, and of its game's.
const Code = "BCDFGH"

// Deal is a first round, in the notation of a game's record.
type Deal struct {
	Options *messages.Options
	Dealer  int
	// Hands go by seat, such as "red_7 wizard".
	Hands  []string
	Turned string
}

// Events returns the journal of a game that has just been dealt.
func (k *Kit) Events(d Deal) []*messages.Event {
	k.t.Helper()
	deal := &messages.Deal{Dealer: int32(d.Dealer), Turned: new(k.cards(d.Turned)[0])}
	for _, hand := range d.Hands {
		deal.Hands = append(deal.Hands, &messages.Hand{Cards: k.cards(hand)})
	}
	return []*messages.Event{
		{Kind: &messages.Event_Began{Began: &messages.GameBegan{Seats: int32(len(d.Hands)), Options: d.Options}}},
		{Kind: &messages.Event_Deal{Deal: deal}},
	}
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
	for _, p := range seats {
		seat := &messages.RosterSeat{Agent: "heuristic"}
		if p != nil {
			seat.Player, seat.Connection, seat.Visit = p.name, p.Ref(), 1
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
