// Command tune finds the agents' weights by self-play. Run it from the root of the repository:
//
//	go run ./internal/bots/agent/tune heuristic   # writes internal/bots/agent/tuned.go
//	go run ./internal/bots/agent/tune model       # writes internal/bots/agent/playout/model.gz
//	go run ./internal/bots/agent/tune mingle      # improves that file
//	go run ./internal/bots/agent/tune specials    # adds the special cards to it
//	go run ./internal/bots/agent/tune spoiler     # writes internal/bots/agent/playout/spoiler.gz
//
// It uses one core, and on one kind of processor the same seed gives the same file. Its deals come from
// streams of random numbers that `wizard evaluate` never draws from.
package main

import (
	"bytes"
	"io"
	"log"
	"os"

	"github.com/alecthomas/kong"

	"github.com/wizard/wizard/internal/bots/agent/playout"
)

type heuristicCmd struct {
	Seed  uint64 `default:"1" help:"Seed of the deals."`
	Steps int    `default:"40000" help:"Steps of the climb."`
	Out   string `default:"internal/bots/agent/tuned.go" help:"File to write."`
}

func (c *heuristicCmd) Run() error {
	source, err := weightsSource(tuneHeuristic(c.Seed, c.Steps))
	if err != nil {
		return err
	}
	return os.WriteFile(c.Out, source, 0o644)
}

type modelCmd struct {
	Seed   uint64 `default:"1" help:"Seed of the deals."`
	Rounds int    `default:"20000000" help:"Rounds of self-play."`
	Out    string `default:"internal/bots/agent/playout/model.gz" help:"File to write."`
}

func (c *modelCmd) Run() error {
	m := new(playout.Model)
	guessBids(m)
	newTrainer(m, c.Seed).train(c.Rounds, 0, 1)
	return save(m, c.Out)
}

type mingleCmd struct {
	Seed   uint64 `default:"2" help:"Seed of the deals."`
	Rounds int    `default:"7000000" help:"Rounds to play."`
	File   string `default:"internal/bots/agent/playout/model.gz" help:"File to read, and to write again."`
}

func (c *mingleCmd) Run() error {
	return improve(c.File, c.Seed, func(tr *trainer) {
		tr.mingle = true
		tr.train(c.Rounds, c.Rounds/50, 0.75)
	})
}

type specialsCmd struct {
	Seed   uint64 `default:"4" help:"Seed of the deals."`
	Rounds int    `default:"2000000" help:"Rounds of self-play."`
	File   string `default:"internal/bots/agent/playout/model.gz" help:"File to read, and to write again."`
}

func (c *specialsCmd) Run() error {
	return improve(c.File, c.Seed, func(tr *trainer) {
		tr.specials = true
		tr.train(c.Rounds, c.Rounds/50, 2)
	})
}

// improve trains the model in that file further.
func improve(path string, seed uint64, train func(*trainer)) error {
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	m, err := playout.Read(bytes.NewReader(file))
	if err != nil {
		return err
	}
	train(newTrainer(m, seed))
	return save(m, path)
}

type spoilerCmd struct {
	Seed   uint64 `default:"3" help:"Seed of the deals."`
	Rounds int    `default:"2500000" help:"Rounds to play."`
	Out    string `default:"internal/bots/agent/playout/spoiler.gz" help:"File to write."`
}

func (c *spoilerCmd) Run() error {
	s := new(playout.Spoiler)
	newSpoilerTrainer(playout.Trained(), s, c.Seed).train(c.Rounds)
	return save(s, c.Out)
}

func save(m interface{ Write(io.Writer) error }, path string) error {
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

func main() {
	var commands struct {
		Heuristic heuristicCmd `cmd:"" help:"Tune the weights of the heuristic."`
		Model     modelCmd     `cmd:"" help:"Train the model that the search plays rounds out with, by self-play."`
		Mingle    mingleCmd    `cmd:"" help:"Train that model further, at tables with heuristics."`
		Specials  specialsCmd  `cmd:"" help:"Train the part of that model which counts only with special cards."`
		Spoiler   spoilerCmd   `cmd:"" help:"Train the spoiler, which plays the master's own seat in its playouts."`
	}
	if err := kong.Parse(&commands, kong.Name("tune")).Run(); err != nil {
		log.Fatal(err)
	}
}
