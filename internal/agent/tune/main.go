// Command tune finds the agents' weights by self-play. Run it from the root of the repository:
//
//	go run ./internal/agent/tune heuristic   # writes internal/agent/tuned.go
//	go run ./internal/agent/tune model       # writes internal/agent/playout/model.gz
//
// It uses one core, and on one kind of processor the same seed gives the same file. Its deals come from
// streams of random numbers that `wizard evaluate` never draws from.
package main

import (
	"bytes"
	"log"
	"os"

	"github.com/alecthomas/kong"
)

type heuristicCmd struct {
	Seed  uint64 `default:"1" help:"Seed of the deals."`
	Steps int    `default:"40000" help:"Steps of the climb."`
	Out   string `default:"internal/agent/tuned.go" help:"File to write."`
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
	Out    string `default:"internal/agent/playout/model.gz" help:"File to write."`
}

func (c *modelCmd) Run() error {
	var file bytes.Buffer
	if err := trainModel(c.Seed, c.Rounds).Write(&file); err != nil {
		return err
	}
	return os.WriteFile(c.Out, file.Bytes(), 0o644)
}

func main() {
	var commands struct {
		Heuristic heuristicCmd `cmd:"" help:"Tune the weights of the heuristic."`
		Model     modelCmd     `cmd:"" help:"Train the model that the search plays rounds out with."`
	}
	if err := kong.Parse(&commands, kong.Name("tune")).Run(); err != nil {
		log.Fatal(err)
	}
}
