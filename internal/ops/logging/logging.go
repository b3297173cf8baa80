// Package logging builds the process's logger, and keeps lines that repeat
// from flooding it.
package logging

import (
	"io"
	"os"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
)

func init() { zerolog.TimeFieldFormat = "2006-01-02T15:04:05.000Z07:00" }

// New returns a logger that writes to w from any goroutine. Without a format
// it writes for people on a terminal, and JSON anywhere else.
func New(settings config.Log, w io.Writer) zerolog.Logger {
	file, isFile := w.(*os.File)
	terminal := isFile && isatty.IsTerminal(file.Fd())
	if settings.LogFormat == "console" || (settings.LogFormat == "" && terminal) {
		w = zerolog.ConsoleWriter{Out: w, NoColor: !terminal || os.Getenv("NO_COLOR") != "", TimeFormat: time.TimeOnly}
	}
	return zerolog.New(zerolog.SyncWriter(w)).Level(levelOf(settings.LogLevel)).With().Timestamp().Logger()
}
