//go:build unix

package cluster

import (
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestOpenTablesChatClaimsAndRemovalsCrossNodes(t *testing.T) {
	_, a, b, d := start(t)
	done := func(c *rig.Client, id int32) {
		t.Helper()
		rig.Expect(t, c, func(ack *messages.Ack) bool { return ack.RequestId == id })
	}
	ann := a.Dialer().Hello(t, "")
	ann.Send(&messages.CreateLobby{Name: "Ann"})
	ann.Send(&messages.SetOptions{Open: new(true)})
	code := rig.Expect[*messages.LobbyState](t, ann).Code
	for _, n := range []*node{a, b, d} {
		stranger := n.Dialer().Hello(t, "")
		rig.Eventually(t, "every node lists the table", func() bool {
			stranger.Send(&messages.ListOpenTables{})
			tables := rig.Expect[*messages.OpenTables](t, stranger).Tables
			return len(tables) == 1 && tables[0].Code == code
		})
	}

	ben := b.Dialer().Hello(t, "")
	ben.Send(&messages.JoinLobby{Code: code, Name: "Ben"})
	ben.Send(&messages.Chat{Text: "Hello"})
	rig.Expect(t, ann, func(line *messages.ChatMessage) bool { return line.Name == "Ben" })
	away := func(state *messages.LobbyState) bool { return len(state.Seats) == 2 && !state.Seats[1].Connected }
	ben.Drop()
	seat := rig.Expect(t, ann, away).Seats[1].Id

	device := d.Dialer().Hello(t, "")
	device.SendNumbered(1, &messages.ClaimSeat{Code: code, SeatId: seat})
	claim := rig.Expect(t, ann, func(n *messages.Notice) bool { return n.Claim != nil }).GetClaim()
	ann.SendNumbered(1, &messages.AnswerClaim{Claim: claim, Allow: new(true)})
	done(ann, 1)
	done(device, 1)

	device.Drop()
	rig.Expect(t, ann, away)
	ann.SendNumbered(2, &messages.RemoveSeat{SeatId: &seat})
	done(ann, 2)
	back := b.Dialer().Hello(t, device.Welcome.Token)
	if left := rig.Expect[*messages.Left](t, back); left.Reason != messages.LeftReason_LEFT_REASON_REMOVED {
		t.Errorf("the player who was removed hears %v", left)
	}
}
