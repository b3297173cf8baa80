package supervision

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"
)

// libraryLogger sends Proto.Actor's own log to zerolog.
func libraryLogger(log zerolog.Logger) func(*actor.ActorSystem) *slog.Logger {
	return func(*actor.ActorSystem) *slog.Logger {
		return slog.New(redacting{zerolog.NewSlogHandler(log.With().Str("lib", "protoactor").Logger())})
	}
}

// redacting keeps whole messages, which may hold tokens and hands, out of Proto.Actor's log, and
// lowers its chatter to debug.
type redacting struct{ slog.Handler }

// linkTrouble begins the errors that come every two seconds while a peer is away. Package remote summarises them.
var linkTrouble = []string{
	"EndpointWriter failed to connect", "EndpointWriter failed to create", "EndpointWriter failed to receive", "EndpointWriter lost",
}

func lowered(level slog.Level) slog.Level {
	if level == slog.LevelInfo {
		return slog.LevelDebug
	}
	return level
}

func (d redacting) Enabled(ctx context.Context, level slog.Level) bool {
	return d.Handler.Enabled(ctx, lowered(level))
}

func (d redacting) Handle(ctx context.Context, record slog.Record) error {
	if record.Message == "[ACTOR] Recovering" {
		return nil // the guard has logged it, with the stack
	}
	if slices.ContainsFunc(linkTrouble, func(prefix string) bool { return strings.HasPrefix(record.Message, prefix) }) {
		if record.Level = slog.LevelDebug; !d.Handler.Enabled(ctx, record.Level) {
			return nil
		}
	}
	clean := slog.NewRecord(record.Time, lowered(record.Level), record.Message, record.PC)
	record.Attrs(func(attr slog.Attr) bool {
		clean.AddAttrs(withoutPayload(attr))
		return true
	})
	return d.Handler.Handle(ctx, clean)
}

func withoutPayload(attr slog.Attr) slog.Attr {
	if attr.Value.Kind() != slog.KindAny {
		return attr
	}
	switch value := attr.Value.Any().(type) {
	case error:
		return attr
	case *actor.PID:
		return slog.String(attr.Key, value.GetAddress()+"/"+value.GetId())
	default:
		return slog.String(attr.Key, fmt.Sprintf("%T", value))
	}
}

func (d redacting) WithAttrs(attrs []slog.Attr) slog.Handler {
	return redacting{d.Handler.WithAttrs(attrs)}
}

func (d redacting) WithGroup(name string) slog.Handler {
	return redacting{d.Handler.WithGroup(name)}
}
