package main

import (
	"context"
	"os"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
)

type serveCmd struct{ config.Serve }

func (c *serveCmd) Run(ctx context.Context) error {
	return server.Run(ctx, &c.Serve, logging.New(c.Log, os.Stderr))
}
