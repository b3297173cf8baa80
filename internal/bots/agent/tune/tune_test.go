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

func TestTheSameSeedWritesTheSameFiles(t *testing.T) {
	run := func(seed uint64) (files [2][]byte) {
		weights, model := filepath.Join(t.TempDir(), "tuned.go"), filepath.Join(t.TempDir(), "model.gz")
		for _, cmd := range []interface{ Run() error }{
			&heuristicCmd{Seed: seed, Steps: 3, Out: weights},
			&modelCmd{Seed: seed, Rounds: 1, Out: model},
			&mingleCmd{Seed: seed, Rounds: 1, File: model},
		} {
			if err := cmd.Run(); err != nil {
				t.Fatal(err)
			}
		}
		return [2][]byte{rulestest.Must(os.ReadFile(weights)), rulestest.Must(os.ReadFile(model))}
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
