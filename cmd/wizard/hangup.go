package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
)

// serviceLog returns the log of a command that runs until it is stopped, and lets that command outlive
// the log's reader. By default a closed terminal (SIGHUP) or a closed pipe (SIGPIPE) would end it
// without a word. The signals are caught and not ignored, since child processes would inherit that.
func serviceLog(settings config.Log) zerolog.Logger {
	log := logging.New(settings, os.Stderr)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		for range hangups {
			log.Info().Msg("SIGHUP is ignored: restart to change settings, or send SIGTERM to stop")
		}
	}()
	return log
}
