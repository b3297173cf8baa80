package agent

import (
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
)

// BenchmarkDecide measures one decision, over all those of a game of four.
func BenchmarkDecide(b *testing.B) {
	views := viewsOfGame(b, rules.Options{})
	for _, entry := range registry {
		b.Run(entry.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				// The stride spreads a short run over the rounds.
				entry.agent.Decide(&views[i*101%len(views)], 1, time.Time{})
			}
		})
	}
}
