package main

import (
	"context"

	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/ops/config"
)

type workerCmd struct{ config.Worker }

func (c *workerCmd) Run(ctx context.Context) error {
	return aiworker.Run(ctx, &c.Worker, serviceLog(c.Log), nil)
}
