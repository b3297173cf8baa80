package server

import (
	"context"
	"math/rand/v2"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// holdsSeat tells the gateway whether a player has a seat. The journal drops a read that it has no room
// for, so without an answer in time it says no.
func (s *Server) holdsSeat(ctx context.Context, player string) bool {
	seated := make(chan bool, 1)
	s.journal.Read(&messages.FindSeat{Id: rand.Uint64(), Player: player}, func(answer proto.Message) {
		found, _ := answer.(*messages.SeatFound)
		seated <- found.GetCode() != ""
	})
	select {
	case yes := <-seated:
		return yes
	case <-ctx.Done():
		return false
	}
}
