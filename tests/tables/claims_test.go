package tables

import (
	"slices"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// claims has a new device ask for a seat, and returns it with the claim's id.
func claims(t *testing.T, s *rig.Inside, at *person, seat int) (device *person, claim string) {
	t.Helper()
	device = arrive(t, s)
	device.SendNumbered(1, &messages.ClaimSeat{Code: at.lobby.Code, SeatId: at.seatID(seat)})
	if device.do(); len(at.catchUp().lobby.Claims) != 1 {
		t.Fatalf("the table sees %v", at.lobby)
	}
	return device, at.lobby.Claims[0].Claim
}

func answer(claim string, allow bool) *messages.AnswerClaim {
	return &messages.AnswerClaim{Claim: claim, Allow: &allow}
}

func TestAPlayerGetsTheSeatOnANewDeviceWhenTheHostSaysYes(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 2)
		before, code := ben.game, ann.lobby.Code
		ann.notices = nil
		stranger := arrive(t, s)
		stranger.refusedFor(&messages.ClaimSeat{Code: code, SeatId: ann.seatID(1)}, "seat_in_use")
		stranger.refusedFor(&messages.ClaimSeat{Code: code, SeatId: ann.seatID(2)}, "bot_seat")
		stranger.refused(&messages.ClaimSeat{Code: code, SeatId: "none"}, notFound)
		ben.Drop()
		stranger.refusedFor(&messages.JoinLobby{Code: code, Name: "Ben"}, "game_running")

		device, claim := claims(t, s, ann, 1)
		stranger.refusedFor(&messages.ClaimSeat{Code: code, SeatId: ann.seatID(1)}, "claim_pending")
		if told := ann.wasTold("claim Ben"); told[0].GetClaim() != claim {
			t.Errorf("told %v", told)
		}
		wait(20 * time.Second)
		if device.do(&messages.Ping{}); !slices.Equal(device.heard, []string{"ServerStatus", "Pong"}) {
			t.Fatalf("before the yes, the new device got %v", device.heard)
		}
		ann.do(answer(claim, true)).wasTold("handed_over Ben")
		if device.do(); !sameCards(device.game, before) || len(device.acks) != 1 || device.heard[len(device.heard)-1] != "Ack" {
			t.Fatalf("the new device got %v: %v", device.heard, device.game)
		}
		if ben.comeBack().Code != nil || device.comeBack().GetCode() != code {
			t.Error("the seat has not gone from the old token to the new")
		}
		play(theEnd, ann, device)
		device.expectTheEnd()
	})
}

func TestAClaimEnds(t *testing.T) {
	for cause, end := range map[string]func(ann, ben, device *person, claim string){
		"claim_denied":    func(ann, _, _ *person, claim string) { ann.do(answer(claim, false)) },
		"claim_expired":   func(_, _, _ *person, _ string) { wait(2 * time.Minute) },
		"claim_withdrawn": func(_, _, device *person, _ string) { device.Send(&messages.LeaveLobby{}) },
		"seat_in_use":     func(_, ben, _ *person, _ string) { ben.comeBack() },
		"no_such_seat":    func(ann, _, _ *person, _ string) { ann.do(&messages.RemoveSeat{SeatId: new(ann.seatID(1))}) },
	} {
		t.Run(cause, func(t *testing.T) {
			virtual(t, nil, func(t *testing.T, s *rig.Inside) {
				ann, ben := gathered(t, s)
				ben.Drop()
				device, claim := claims(t, s, ann, 1)
				end(ann, ben, device, claim)
				device.refusedFor(nil, cause)
				wait(10 * time.Second)
				ann.refusedFor(answer(claim, true), "no_such_claim")
				if device.do().lobby != nil || len(device.acks) > 0 || len(ann.lobby.Claims) > 0 {
					t.Errorf("the device got %v, and the table is %v", device.heard, ann.lobby)
				}
			})
		})
	}
}

func TestOnlyTheHostsOwnSeatIsAnyPlayersToGive(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		cy := arrive(t, s).join(ann, "Cy")
		cy.Drop()
		device, claim := claims(t, s, ben, 3)
		ben.refusedFor(answer(claim, true), "not_host")
		device.Drop()
		wait(10 * time.Second)

		ann.Drop()
		device, claim = claims(t, s, ben, 0)
		if ben.do(answer(claim, true)); device.do().lobby.GetYou() != 0 || device.lobby.Host != 0 {
			t.Errorf("the new device sees %v", device.lobby)
		}
		device.Drop()
		ben.Drop()
		wait(time.Second)
		arrive(t, s).refusedFor(&messages.ClaimSeat{Code: ben.lobby.Code, SeatId: ben.seatID(1)}, "nobody_to_ask")
	})
}

func TestAClaimOutlivesItsLobbysMove(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 0)
		ben.Drop()
		device, claim := claims(t, s, ann, 1)
		s.Env.System.Root.Send(s.Env.Lobbies, &messages.Evict{})
		wait(5 * time.Second)
		if ann.do(answer(claim, true)); device.do().game.GetYou() != 1 {
			t.Errorf("the new device got %v", device.heard)
		}
	})
}
