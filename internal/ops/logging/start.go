package logging

import (
	"maps"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/version"
)

// Settings is a pointer to config.Serve, config.Worker or config.LoadNode.
type Settings interface{ Warnings() []string }

// Announce logs what a process starts with: its version, its CPU and memory limits,
// the settings that were changed, and warnings about those that conflict or are misspelt.
func Announce(log zerolog.Logger, settings Settings) {
	changed := config.Changed(settings)
	dict := zerolog.Dict()
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		dict.Str(name, changed[name])
	}
	line := log.Info().Str("version", version.String()).Int("threads", runtime.GOMAXPROCS(0))
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		line.Int64("memory_limit_mib", limit>>20)
	}
	line.Dict("settings", dict).Msg("started")
	for _, warning := range append(settings.Warnings(), config.Misspelt(os.Environ())...) {
		log.Warn().Msg(warning)
	}
}
