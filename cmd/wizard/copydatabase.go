package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/wizard/wizard/internal/storage/store"
)

type copyDatabaseCmd struct {
	DataDir     string `setting:"DATA_DIR" default:"./wizard-data" placeholder:"DIR" help:"Holds the SQLite database to copy."`
	DatabaseURL string `setting:"DATABASE_URL" unset:"none" secret:"" placeholder:"URL" help:"The PostgreSQL database to copy into, which must hold no lobby or game."`
}

func (*copyDatabaseCmd) Help() string {
	return "Stop the server first. Afterwards start it with the same DATABASE_URL: players keep their seats, and games go on."
}

func (c *copyDatabaseCmd) Run(ctx context.Context) error {
	if c.DatabaseURL == "" {
		return usageError{errors.New("set DATABASE_URL to the PostgreSQL database to copy into")}
	}
	copied, err := store.Copy(ctx, store.Options{Dir: c.DataDir, URL: c.DatabaseURL})
	if err != nil {
		return err
	}
	_, err = fmt.Printf("Copied into PostgreSQL. Lobbies: %d. Games: %d. Results: %d.\n", copied.Lobbies, copied.Games, copied.Results)
	return err
}
