package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/wizard/wizard/internal/bots/evaluate"
	"github.com/wizard/wizard/internal/play/rules"
)

type evaluateCmd struct {
	Agents []string `required:"" placeholder:"A,B,C,D" help:"One agent for each of 3 to 6 seats: random, beginner, heuristic, search, master, or the yardsticks simple and random_bidder."`
	Games  int      `required:"" placeholder:"N" help:"Games to play, rotations of the seats included."`
	Seed   uint64   `default:"1" placeholder:"S" help:"The same seed gives the same games. Default: 1."`
	JSON   bool     `name:"json" help:"Print the report as JSON."`

	Rounds     int  `group:"House rules" placeholder:"N" help:"Stop after this many rounds."`
	Quick      bool `group:"House rules" help:"Play every second hand size only."`
	UnevenBids bool `group:"House rules" help:"The dealer may not make the bids add up."`
	HiddenBids bool `group:"House rules" help:"Bids stay secret until all are in."`
}

func (c *evaluateCmd) Run(ctx context.Context) error {
	plan, err := c.plan()
	if err != nil {
		return usageError{err}
	}
	if rotations := plan.Rotations(); c.Games%rotations != 0 {
		fmt.Fprintf(os.Stderr, "wizard: the last deals are not played from every seat, since --games is not a multiple of %d\n", rotations)
	}
	bar := progressbar.NewOptions(c.Games, progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription("games"), progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	report, err := evaluate.Run(ctx, plan, func() { _ = bar.Add(1) })
	_ = bar.Clear()
	switch {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted")
	case err != nil:
		return err
	case c.JSON:
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	return report.WriteTables(os.Stdout)
}

func (c *evaluateCmd) plan() (evaluate.Plan, error) {
	plan := evaluate.Plan{
		Games: c.Games, Seed: c.Seed,
		Options: rules.Options{Rounds: c.Rounds, Quick: c.Quick, UnevenBids: c.UnevenBids, HiddenBids: c.HiddenBids},
	}
	for _, name := range c.Agents {
		entrant, err := evaluate.ByName(strings.ToLower(strings.TrimSpace(name)))
		if err != nil {
			return plan, fmt.Errorf("--agents: %w", err)
		}
		plan.Seats = append(plan.Seats, entrant)
	}
	return plan, plan.Validate()
}
