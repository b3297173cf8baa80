package main

import (
	"context"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/internal/ops/config"
)

type serveCmd struct{ config.Serve }

func (c *serveCmd) Run(ctx context.Context) error {
	return server.Run(ctx, &c.Serve, serviceLog(c.Log))
}
