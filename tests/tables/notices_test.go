package tables

import (
	"slices"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestTheTableIsToldWhoCameWentAndBecameHost(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		cy, dee := arrive(t, s).join(ann, "Cy"), arrive(t, s).join(ann, "Dee")
		if joined := ann.wasTold("joined Ben, joined Cy, joined Dee"); joined[0].GetSeatId() != ann.seatID(1) {
			t.Errorf("told %v", joined[0])
		}
		ann.do(&messages.RemoveSeat{SeatId: new(ann.seatID(3))}, &messages.LeaveLobby{})
		dee.wasTold("joined Dee, removed Cy, left Ann, host Ben")
		ben.do(&messages.AddBot{}, &messages.StartGame{}, &messages.PauseGame{})
		dee.do(&messages.ResumeGame{}).wasTold("paused Ben, resumed Dee")
		if cy.catchUp().left.GetReason() != messages.LeftReason_LEFT_REASON_REMOVED {
			t.Errorf("Cy heard %v", cy.left)
		}
	})
}

func TestAPlayerWhoReturnsHearsWhatTheBotDid(t *testing.T) {
	for name, parked := range map[string]bool{"to a running game": false, "to a parked game": true} {
		t.Run(name, func(t *testing.T) {
			virtual(t, nil, func(t *testing.T, s *rig.Inside) {
				ann, ben := dealt(t, s, 0)
				ann.notices, ben.notices = nil, nil
				ben.Drop()
				wait(30 * time.Second)
				ann.wasTold("covered Ben")
				if play(30, ann); parked {
					ann.Drop()
					wait(time.Minute)
				}
				ben.comeBack()
				own := ben.wasTold("returned Ben")[0]
				if own.BotMoveCount < 9 || len(own.BotMoves) != 5 {
					t.Errorf("Ben is told %v", own)
				}
				if !parked {
					if others := ann.wasTold("returned Ben")[0]; others.BotMoveCount != 0 || others.BotMoves != nil {
						t.Errorf("Ann is told %v", others)
					}
				}
			})
		})
	}
}

func TestAPlayerWhoseTimeRunsOutHearsTheMove(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"}, &messages.AddBot{}, &messages.AddBot{},
			&messages.SetOptions{TurnSeconds: new(int32(10))}, &messages.StartGame{})
		wait(10 * time.Second)
		if told := ann.wasTold("timed_out Ann")[0]; told.BotMoveCount != 1 || told.BotMoves[0].Kind == nil {
			t.Errorf("told %v", told)
		}
	})
}

func TestAPlayerWhoWasRemovedWhileAwayHearsItOnceAfterARestart(t *testing.T) {
	settings, token := rig.Settings{"DATA_DIR": t.TempDir()}, ""
	virtual(t, settings, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 0)
		token = ben.token
		ben.Drop()
		ann.do(&messages.RemoveSeat{SeatId: new(ann.seatID(1))})
	})
	virtual(t, settings, func(t *testing.T, s *rig.Inside) {
		// Longer than a token lasts without a seat.
		wait(time.Hour)
		ben := &person{t: t, server: s, token: token}
		if welcome := ben.comeBack(); welcome.Code != nil || ben.left.GetReason() != messages.LeftReason_LEFT_REASON_REMOVED {
			t.Fatalf("welcomed with %v and %v", welcome, ben.left)
		}
		ben.left = nil
		if ben.comeBack(); ben.left != nil {
			t.Error("told twice")
		}
	})
}

func TestARemovalIsToldAgainOnlyToAPlayerWhoMayHaveMissedIt(t *testing.T) {
	for _, alive := range []bool{false, true} {
		virtual(t, nil, func(t *testing.T, s *rig.Inside) {
			ann, ben := gathered(t, s)
			if ann.do(&messages.RemoveSeat{SeatId: new(ann.seatID(1))}); alive {
				ben.do(&messages.ListOpenTables{})
			}
			ben.left = nil
			if ben.comeBack(); (ben.left == nil) != alive {
				t.Errorf("showed life since: %v, and hears %v", alive, ben.left)
			}
		})
	}
}

func TestASeatThatABotHasTakenIsMarkedAndFreeAfterwards(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 1)
		ben.do(&messages.LeaveLobby{})
		if play(theEnd, ann); !ann.lobby.Seats[1].Abandoned || ann.lobby.Seats[2].Abandoned {
			t.Errorf("at the end the seats are %v", ann.lobby.Seats)
		}
		if names := ann.do(&messages.ReturnToLobby{}).names(); !slices.Equal(names, []string{"Ann", "Merlin"}) {
			t.Errorf("afterwards the table is %v", names)
		}
	})
}
