package logging

import "github.com/rs/zerolog"

// Adjustable returns a logger that follows SetLevel, and starts at log's level. Every copy of a
// zerolog.Logger keeps a level of its own, so only the process's can change later.
func Adjustable(log zerolog.Logger) zerolog.Logger {
	zerolog.SetGlobalLevel(log.GetLevel())
	return log.Level(zerolog.TraceLevel)
}

// SetLevel takes a value of LOG_LEVEL.
func SetLevel(name string) { zerolog.SetGlobalLevel(levelOf(name)) }

func levelOf(name string) zerolog.Level {
	level, err := zerolog.ParseLevel(name)
	if err != nil || level == zerolog.NoLevel {
		return zerolog.InfoLevel
	}
	return level
}
