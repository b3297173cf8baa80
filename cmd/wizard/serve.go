package main

import (
	"context"
	"os"

	"github.com/wizard/wizard/internal/config"
	"github.com/wizard/wizard/internal/logging"
	"github.com/wizard/wizard/internal/server"
)

type serveCmd struct{ config.Serve }

func (c *serveCmd) Run(ctx context.Context) error {
	return server.Run(ctx, &c.Serve, logging.New(c.Log, os.Stderr))
}
