package playout

import (
	"bytes"
	"compress/gzip"
	_ "embed" // for the trained model
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/wizard/wizard/internal/play/rules"
)

// Model is a player made of look-up tables. It is safe for concurrent use while nobody trains it.
type Model struct {
	// Play holds one table for each pattern. A card's merit is the sum of one entry from each.
	Play [playWeights]float32
	// Bid holds the terms whose sum is the number of tricks that a seat wants to bid.
	Bid [deals*bidTerms + specialBidTerms]float32
	// Worth is how often a card goes on to take a trick. Its sum over a hand is the hand's strength.
	Worth [deals * worthTerms]float32
}

// deals counts the pairs of a table size and a hand size.
const deals = (rules.MaxSeats - rules.MinSeats + 1) * rules.MaxCards

func dealIndex(seats, cards int) int { return (seats-rules.MinSeats)*rules.MaxCards + cards - 1 }

//go:embed model.gz
var trainedFile []byte

// Trained returns the model that `go run ./internal/bots/agent/tune model` wrote. Nobody may change it.
var Trained = sync.OnceValue(func() *Model {
	m, err := Read(bytes.NewReader(trainedFile))
	if err != nil {
		panic(fmt.Sprintf("playout: model.gz does not fit this code, so train it again: %v", err))
	}
	return m
})

// A file holds each weight as a count of its part's step.
type part struct {
	weights []float32
	step    float32
}

func (m *Model) parts() []part {
	return []part{{m.Play[:], 1.0 / 32}, {m.Bid[:], 1.0 / 256}, {m.Worth[:], 1.0 / 256}}
}

// Write stores the model, rounded.
func (m *Model) Write(w io.Writer) error { return writeParts(w, m.parts()) }

// Read is the inverse of Write.
func Read(r io.Reader) (*Model, error) {
	m := new(Model)
	if err := readParts(r, m.parts()); err != nil {
		return nil, err
	}
	return m, nil
}

func writeParts(w io.Writer, parts []part) error {
	var raw []byte
	for _, p := range parts {
		for _, weight := range p.weights {
			raw = binary.AppendVarint(raw, int64(math.Round(float64(weight/p.step))))
		}
	}
	packed := gzip.NewWriter(w)
	if _, err := packed.Write(raw); err != nil {
		return err
	}
	return packed.Close()
}

func readParts(r io.Reader, parts []part) error {
	packed, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	raw, err := io.ReadAll(packed)
	if err != nil {
		return err
	}
	rest := bytes.NewReader(raw)
	for _, p := range parts {
		for i := range p.weights {
			steps, err := binary.ReadVarint(rest)
			if err != nil {
				return fmt.Errorf("too few weights: %w", err)
			}
			p.weights[i] = float32(steps) * p.step
		}
	}
	if rest.Len() > 0 {
		return fmt.Errorf("%d bytes too many", rest.Len())
	}
	return nil
}

// Finish makes the bids that are missing, and plays each seat's best card until the round is over.
// The choices are scratch space.
func (m *Model) Finish(t *Table, scratch *Choices) { m.playUntil(t, rules.Nobody, scratch) }

// playUntil does the same, but stops and returns true when that seat has a choice, which it leaves rated.
func (m *Model) playUntil(t *Table, seat int, ch *Choices) bool {
	if t.Left == t.Cards && t.trick.Len == 0 {
		m.finishBids(t)
	}
	for {
		if t.Due != 0 {
			m.settle(t, ch)
		}
		if t.Left == 0 {
			return false
		}
		if legal := t.Legal(); legal.Specials == 0 && legal.Classic&(legal.Classic-1) == 0 {
			t.Play(legal.Classic.First())
			continue
		}
		if m.Rate(t, ch); t.Turn == seat {
			return true
		}
		t.Play(ch.Cards[ch.Best])
	}
}
