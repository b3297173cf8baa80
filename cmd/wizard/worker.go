package main

import (
	"context"
	"os"

	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
)

type workerCmd struct{ config.Worker }

func (c *workerCmd) Run(ctx context.Context) error {
	return aiworker.Run(ctx, &c.Worker, logging.New(c.Log, os.Stderr), nil)
}
