package main

import (
	"context"
	"errors"

	"github.com/wizard/wizard/internal/play/clean"
)

type adminDeleteResult struct {
	ID string `arg:"" help:"The result's id, or its whole link."`
}

func (c *adminDeleteResult) Run(ctx context.Context, cmd *adminCmd) error {
	id, valid := clean.ResultID(c.ID)
	if !valid {
		return usageError{errors.New(`that is no result's id: it has 26 letters and digits, and follows "#result=" in the link`)}
	}
	if err := cmd.client().DeleteResult(ctx, id); err != nil {
		return err
	}
	return cmd.say(map[string]any{"deleted": id}, "Deleted the result %s.", id)
}
