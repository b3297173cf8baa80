package main

import (
	"bytes"
	"io"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	m.Run()
}

func TestTrainingImprovesTheModel(t *testing.T) {
	m := new(playout.Model)
	guessBids(m)
	tr := newTrainer(m, 1)
	accuracy := func() float64 {
		tr.exact, tr.played = 0, 0
		for range 1000 {
			tr.round()
		}
		return float64(tr.exact) / float64(tr.played)
	}
	before := accuracy()
	tr.train(10_000, 0, 4)
	if after := accuracy(); after < before+0.05 {
		t.Errorf("exact bids went from %.2f to %.2f", before, after)
	}
}

func TestTrainingForTheSpecialCardsLeavesTheClassicGameAlone(t *testing.T) {
	m := *playout.Trained()
	tr := newTrainer(&m, 1)
	tr.specials = true
	if tr.train(2000, 0, 10); m == *playout.Trained() {
		t.Fatal("no weight has changed")
	}
	tr.specials, tr.deck = false, rules.Deck.Cards()
	for range 200 {
		before, _ := tr.deal()
		after := before
		playout.Trained().Finish(&before, &tr.scratch)
		if m.Finish(&after, &tr.scratch); after != before {
			t.Fatalf("a round ends in %+v, and used to in %+v", after, before)
		}
	}
}

func TestTheSpoilerLearnsToBreakItsRivalsBid(t *testing.T) {
	// Seat 0 needs both tricks, and gets them unless seat 3, which has bid none, takes the first.
	table := playout.NewTable(4, 2, 3, rules.Jester, rules.Options{})
	for seat, hand := range []string{"red_9 wizard", "red_7 blue_1", "red_3 blue_2", "red_10 red_2"} {
		table.Hands[seat] = rulestest.Hand(hand)
		table.Bid(seat, [...]int{2, 0, 0, 0}[seat])
	}
	for _, c := range rulestest.Must(rules.ParseCards("red_9 red_7 red_3")) {
		table.Play(c)
	}
	tr := newSpoilerTrainer(playout.Trained(), new(playout.Spoiler), 1)
	tr.seat, tr.stakes = 3, playout.Stakes{1}
	before := tr.playOut(table)
	for range 300 {
		for range 100 {
			tr.learn(table)
		}
		tr.adam.step(1)
		if tr.playOut(table) != before {
			break
		}
	}
	if after := tr.playOut(table); before != 20-40 || after != -10+10 {
		t.Errorf("its lead went from %v to %v", before, after)
	}
}

func TestTheSameSeedWritesTheSameFiles(t *testing.T) {
	run := func(seed uint64) (files [3][]byte) {
		weights, model := filepath.Join(t.TempDir(), "tuned.go"), filepath.Join(t.TempDir(), "model.gz")
		spoiler := filepath.Join(t.TempDir(), "spoiler.gz")
		for _, cmd := range []interface{ Run() error }{
			&heuristicCmd{Seed: seed, Steps: 3, Out: weights},
			&modelCmd{Seed: seed, Rounds: 1, Out: model},
			&mingleCmd{Seed: seed, Rounds: 1, File: model},
			&specialsCmd{Seed: seed, Rounds: 1, File: model},
			&spoilerCmd{Seed: seed, Rounds: 1, Out: spoiler},
		} {
			if err := cmd.Run(); err != nil {
				t.Fatal(err)
			}
		}
		return [3][]byte{rulestest.Must(os.ReadFile(weights)), rulestest.Must(os.ReadFile(model)), rulestest.Must(os.ReadFile(spoiler))}
	}
	first, again, other := run(1), run(1), run(2)
	for i := range first {
		if !bytes.Equal(first[i], again[i]) || bytes.Equal(first[i], other[i]) {
			t.Errorf("file %d does not follow from the seed", i)
		}
	}
}

func TestTheTunedWeightsAreAsTheTunerWritesThem(t *testing.T) {
	file := bytes.ReplaceAll(rulestest.Must(os.ReadFile("../tuned.go")), []byte("\r"), nil)
	if !bytes.Equal(file, rulestest.Must(weightsSource(agent.TunedWeights))) {
		t.Error("tuned.go does not fit the list of weights: run `go run ./internal/bots/agent/tune heuristic`")
	}
}
