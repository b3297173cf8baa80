package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/wizard/wizard/internal/play/record"
)

type replayCmd struct {
	JSON bool   `name:"json" help:"Print one {\"tricks\":[…],\"scores\":[…]} a line."`
	File string `arg:"" help:"The record: JSON Lines, one round a line. - is standard input."`
}

func (c *replayCmd) Run(ctx context.Context) error { return withRecord(ctx, c.File, c.replay) }

// withRecord hands use the file of that name, or standard input for "-".
func withRecord(ctx context.Context, name string, use func(io.Reader) error) error {
	// A read from a pipe cannot be cancelled, so a signal leaves it behind as the process ends.
	done := make(chan error, 1)
	go func() { done <- openAndUse(name, use) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errors.New("interrupted")
	}
}

func openAndUse(name string, use func(io.Reader) error) error {
	if name == "-" {
		return use(os.Stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return use(file)
}

func (c *replayCmd) replay(in io.Reader) error {
	rounds := 0
	for result, err := range record.Replay(in) {
		if err != nil {
			return err
		}
		rounds++
		if c.JSON {
			err = json.NewEncoder(os.Stdout).Encode(result)
		} else {
			_, err = fmt.Printf("round %2d  bids %2d  tricks %2d  scores %4d\n", result.Round, result.Bids, result.Tricks, result.Scores)
		}
		if err != nil {
			return err
		}
	}
	if rounds == 0 {
		// No failure: this is the export of a game in its first round.
		fmt.Fprintln(os.Stderr, "wizard: the record holds no rounds")
	}
	return nil
}
