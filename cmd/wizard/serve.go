package main

import (
	"context"
	"errors"
	"os"

	"github.com/wizard/wizard/internal/config"
	"github.com/wizard/wizard/internal/logging"
)

type serveCmd struct{ config.Serve }

func (c *serveCmd) Run(ctx context.Context) error {
	log := logging.New(c.Log, os.Stderr)
	_, _ = ctx, log
	return errors.New("this build has no server")
}
