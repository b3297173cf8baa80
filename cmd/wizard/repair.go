package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wizard/wizard/internal/storage/store"
)

type adminRepair struct {
	DatabaseURL string `setting:"DATABASE_URL" secret:"" hidden:""`
}

func (*adminRepair) Help() string {
	return "If the server is running, leave it running: games go on, and it adds what it holds in memory. The old file is kept."
}

func (c *adminRepair) Run(ctx context.Context, cmd *adminCmd) error {
	if c.DatabaseURL != "" {
		return usageError{errors.New("DATABASE_URL is set, and this repairs SQLite only")}
	}
	client := cmd.client()
	var repaired store.Repaired
	_, err := client.Status(ctx)
	if err == nil {
		repaired, err = client.Repair(ctx)
	} else {
		repaired, err = store.Repair(ctx, cmd.DataDir)
	}
	if err != nil {
		return err
	}

	lines := []string{fmt.Sprintf("Repaired. Read from the old file: %d lobbies, %d games.", repaired.Lobbies, repaired.Games)}
	if len(repaired.Lost) > 0 {
		lines = append(lines, "These lobbies are lost: "+strings.Join(repaired.Lost, " "))
	}
	if len(repaired.Broken) > 0 {
		lines = append(lines, "These lobbies have lost moves of their game: "+strings.Join(repaired.Broken, " "))
	}
	if repaired.NewKey {
		lines = append(lines, "The key to the players' tokens is lost, so nobody can return to a seat. A backup has it.")
	}
	if repaired.Replaced != "" {
		lines = append(lines, "The file that was there is now in "+repaired.Replaced+".")
	}
	return cmd.say(repaired, "%s", strings.Join(lines, "\n"))
}
