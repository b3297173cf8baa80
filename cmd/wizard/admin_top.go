package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/wizard/wizard/internal/app/admin"
)

type adminTop struct {
	Every duration `default:"1s" help:"The time between two views."`
	Count uint     `placeholder:"N" help:"Print this many views one below the other, and end."`
}

func (c *adminTop) Run(ctx context.Context, cmd *adminCmd) error {
	if time.Duration(c.Every) < 100*time.Millisecond {
		return usageError{errors.New("--every must be at least 0.1s")}
	}
	client := cmd.client()
	sample, err := client.Sample(ctx)
	if err != nil {
		return err
	}
	if c.Count == 0 && !cmd.JSON && isatty.IsTerminal(os.Stdout.Fd()) && os.Getenv("TERM") != "dumb" {
		return c.fillTerminal(ctx, client, sample)
	}
	var earlier admin.Sample
	for printed := uint(1); err == nil; printed++ {
		if err := cmd.say(sample, "%s", sample.View(earlier)); err != nil || printed == c.Count || !c.pause(ctx) {
			return err
		}
		earlier = sample
		sample, err = client.Sample(ctx)
	}
	if errors.Is(err, context.Canceled) { // Ctrl-C is the usual end
		return nil
	}
	return err
}

// fillTerminal outlasts a restart of the server, which is when one watches it.
func (c *adminTop) fillTerminal(ctx context.Context, client *admin.Client, sample admin.Sample) error {
	screen, ctx := openScreen(ctx)
	defer screen.close()
	view := sample.View(admin.Sample{})
	for {
		screen.draw(fmt.Sprintf("wizard admin top, %s. q ends it.\n%s", time.Now().Format(time.TimeOnly), view))
		if !c.pause(ctx) {
			return nil
		}
		if next, err := client.Sample(ctx); err != nil {
			view = strings.ReplaceAll(err.Error(), ": ", ":\n")
		} else {
			view, sample = next.View(sample), next
		}
	}
}

// pause returns false if ctx ends first.
func (c *adminTop) pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(time.Duration(c.Every)):
		return true
	}
}
