package main

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/wizard/wizard/internal/bots/review"
)

type reviewCmd struct {
	Seat int    `required:"" placeholder:"N" help:"The seat whose moves are judged, counted from 0."`
	JSON bool   `name:"json" help:"Print every decision, as the server's review route does."`
	File string `arg:"" help:"The record of one game: JSON Lines, one round a line. - is standard input."`
}

func (c *reviewCmd) Run(ctx context.Context) error {
	return withRecord(ctx, c.File, func(in io.Reader) error {
		game, err := review.FromRecord(in, c.Seat)
		if err != nil {
			return err
		}
		judged, err := game.Review(ctx, review.Here(review.Seed), runtime.GOMAXPROCS(0), nil)
		if err != nil {
			return err
		}
		if !c.JSON {
			_, err = fmt.Print(game.Text(judged))
			return err
		}
		text, err := judged.JSON()
		if err == nil {
			_, err = fmt.Printf("%s\n", text)
		}
		return err
	})
}
