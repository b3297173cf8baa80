package rules

import "fmt"

// As is what a player says of a card in playing it.
type As uint8

// The choices. That of a suit has the Suit's value.
const (
	NoChoice As = iota
	AsRed
	AsBlue
	AsGreen
	AsYellow
	AsWizard
	AsJester
)

var choiceNames = [...]string{"none", "red", "blue", "green", "yellow", "wizard", "jester"}

func (a As) String() string {
	if a > AsJester {
		return fmt.Sprintf("as(%d)", uint8(a))
	}
	return choiceNames[a]
}

// CardLimit is above every Card. The faces follow the Shapeshifter: four of the Juggler, four of the Cloud
// and two of its own.
const CardLimit = Shapeshifter + 1 + 4 + 4 + 2

// face is how a card acts on the table.
type face struct {
	held     Card // NoCard if there is no such card
	choice   As
	suit     Suit
	strength strength
	special  Specials           // the card's bit, if it is one
	playedAs [AsJester + 1]Card // by choice; NoCard where that does not fit
}

// faces has room for every value, so that a Card from anywhere can be looked up.
var faces = func() (table [256]face) {
	for c := Card(1); c < Wizard; c++ {
		table[c] = face{held: c, suit: Red + Suit((c-1)/Ranks), strength: strength(c.Rank() * perRank)}
	}
	table[Wizard] = face{held: Wizard, strength: wizardStrength}
	table[Jester] = face{held: Jester, strength: jesterStrength}
	for c := range AllSpecials.All() {
		table[c] = face{held: c, strength: specialCards[c].strength, special: 1 << (c - Dragon)}
	}

	next := Shapeshifter + 1
	for c := range Shapeshifter + 1 {
		if c.Choices() == nil {
			table[c].playedAs[NoChoice] = table[c].held
		}
		for _, choice := range c.Choices() {
			table[next], table[c].playedAs[choice] = table[c].as(choice), next
			next++
		}
	}
	return table
}()

func (f face) as(choice As) face {
	f.choice = choice
	clear(f.playedAs[:])
	switch choice {
	case AsWizard:
		f.strength = wizardStrength
	case AsJester:
		f.strength = jesterStrength
	default:
		f.suit = Suit(choice)
	}
	return f
}

// Choices lists what c can be played as, and is nil if it needs no choice. Nobody may change the list.
func (c Card) Choices() []As {
	if c > Shapeshifter {
		return nil
	}
	return specialCards[c].choices
}

// As returns the face that c shows when it is played with that choice, or NoCard if it cannot be played so.
func (c Card) As(choice As) Card {
	if choice > AsJester {
		return NoCard
	}
	return faces[c].playedAs[choice]
}

// Held returns the card as it is in a hand: the Juggler for juggler:red.
func (c Card) Held() Card { return faces[c].held }

// Choice returns what a face was played as.
func (c Card) Choice() As { return faces[c].choice }
