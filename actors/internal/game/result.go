package game

import (
	"time"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// resultOf describes a game that its next commit finishes. The journal adds the events.
func (g *game) resultOf(finished *rules.Game) *messages.StoredResult {
	result := &messages.StoredResult{Id: g.Tokens.ResultID(g.Code, g.Number), Origin: uint32(g.Tokens.Origin(g.Starter)),
		FinishedMs: time.Now().UnixMilli(), Options: convert.Options(finished.Options())}
	for seat, entry := range g.roster.Seats {
		result.Names, result.Bots = append(result.Names, entry.Name), append(result.Bots, entry.Player == "")
		result.Scores, result.Places = append(result.Scores, int32(finished.Total(seat))), append(result.Places, int32(finished.Place(seat)))
	}
	return result
}
