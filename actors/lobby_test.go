package actors_test

import (
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

// What players can see of a lobby is tested in tests/tables. This is what it says to other actors.

func createAs(player string) *messages.Enter {
	return &messages.Enter{Id: 1, Code: actortest.Code, Player: player, Address: "home", Purpose: &messages.Enter_Create{Create: &messages.CreateLobby{Name: "Ann"}}}
}

// storedLobby wakes a lobby of Ann and two bots by her return.
func storedLobby(k *actortest.Kit, stage messages.Stage) (lobby *actor.PID, ann *actortest.Probe) {
	lobby, ann = k.Lobby(), k.Probe("ann")
	ann.Send(lobby, &messages.Enter{Id: 1, Code: actortest.Code, Player: "ann", Address: "home", ConnectedNs: 5})
	later := time.Now().Add(100 * time.Hour).UnixMilli()
	k.Journal.Reply(&messages.LobbyLoaded{Id: actortest.Expect[*messages.LoadLobby](k.Journal).Id, Epoch: 4, Lobby: &messages.LobbyRecord{
		Code: actortest.Code, Stage: stage, Game: 1, GameSeats: 3, ExpiresMs: later,
		Seats: []*messages.SeatRecord{{Name: "Ann", Player: "ann", ExpiresMs: later}, {Name: "Merlin"}, {Name: "Circe"}}}})
	actortest.Expect[*messages.Attached](ann)
	ann.Clear()
	return lobby, ann
}

func TestALobbyIsAdmittedThenStoredThenShown(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		ann := k.Probe("ann")
		ann.Send(k.Lobby(), createAs("ann"))
		actortest.ExpectNone[*messages.LoadLobby](k.Journal)
		k.Admission.Reply(&messages.Verdict{Id: actortest.Expect[*messages.AdmitLobby](k.Admission).Id})
		k.Journal.Reply(&messages.LobbyLoaded{Id: actortest.Expect[*messages.LoadLobby](k.Journal).Id, Epoch: 9})
		actortest.ExpectNone[*messages.LobbyState](ann)
		if commit := k.Store(); commit.Epoch != 9 || commit.Lobby.Seats[0].Player != "ann" || commit.Lobby.Creator != "home" {
			t.Errorf("stored %v", commit)
		}
		if state := actortest.Expect[*messages.LobbyState](ann); state.GetYou() != state.Host || !state.Seats[0].Connected {
			t.Errorf("shown as %v", state)
		}
	})
}

func TestWhileAdmissionIsAwayANewLobbyHearsBusy(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		ann := k.Probe("ann")
		ann.Send(k.Lobby(), createAs("ann"))
		k.Advance(time.Second)
		if expectRefusal(t, ann, messages.ErrorCode_ERROR_CODE_BUSY).RetryAfterMs == 0 {
			t.Error("not told how long to wait")
		}
		actortest.Expect[*messages.Retire](k.Lobbies)
		actortest.ExpectNone[*messages.LoadLobby](k.Journal)
	})
}

func TestAYesThatComesTooLateIsTakenBack(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		lobby, ann := storedLobby(k, messages.Stage_STAGE_GATHERING)
		k.Admission.Clear()
		ann.Request(lobby, &messages.StartGame{})
		id := actortest.Expect[*messages.AdmitGame](k.Admission).Id
		k.Admission.Send(lobby, &messages.RollCall{})
		actortest.ExpectNone[*messages.TableReport](k.Admission)

		k.Advance(time.Second)
		expectRefusal(t, ann, messages.ErrorCode_ERROR_CODE_BUSY)
		k.Admission.Send(lobby, &messages.Verdict{Id: id})
		if report := actortest.Expect[*messages.TableReport](k.Admission); report.Playing || !report.Exists {
			t.Errorf("reported %v", report)
		}
		actortest.ExpectNone[*messages.Commit](k.Journal)
	})
}

func TestALobbyKeepsItsSlotThroughARestart(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		lobby, ann := storedLobby(k, messages.Stage_STAGE_RUNNING)
		k.Admission.Clear()
		k.Crash("lobby")
		ann.Request(lobby, &messages.AddBot{})
		k.Advance(20 * time.Millisecond)
		actortest.Expect[*messages.LoadLobby](k.Journal)
		k.Admission.Send(lobby, &messages.RollCall{})
		if reports := actortest.All[*messages.TableReport](k.Admission); len(reports) != 1 || !reports[0].Playing {
			t.Errorf("reported %v", reports)
		}
	})
}

func TestASlotComesBackWhileTheJournalKeepsItsLobbyWaiting(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		lobby, ann := storedLobby(k, messages.Stage_STAGE_RUNNING)
		ann.Request(lobby, &messages.RemoveSeat{Seat: new(int32(1))})
		ann.Stop()
		k.Admission.Clear()
		k.Advance(10 * time.Second)
		if report := actortest.Expect[*messages.TableReport](k.Admission); report.Playing {
			t.Errorf("reported %v", report)
		}
	})
}

func TestOfTwoSocketsTheLaterOneStays(t *testing.T) {
	actortest.Run(t, nil, func(_ *testing.T, k *actortest.Kit) {
		lobby, ann := storedLobby(k, messages.Stage_STAGE_GATHERING)
		earlier, later := k.Probe("earlier"), k.Probe("later")
		earlier.Send(lobby, &messages.Enter{Player: "ann", ConnectedNs: 4})
		actortest.Expect[*messages.Replaced](earlier)
		actortest.ExpectNone[*messages.Replaced](ann)
		later.Send(lobby, &messages.Enter{Player: "ann", ConnectedNs: 6})
		actortest.Expect[*messages.Replaced](ann)
		actortest.Expect[*messages.Attached](later)
	})
}

func TestAFencedLobbyRetiresAndHandsItsRequestsBack(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		lobby, ann := storedLobby(k, messages.Stage_STAGE_GATHERING)
		ann.Request(lobby, &messages.AddBot{})
		k.Journal.Reply(&messages.Committed{Id: actortest.Expect[*messages.Commit](k.Journal).Id, Fenced: true})
		actortest.Expect[*messages.Retire](k.Lobbies)

		ann.Send(lobby, &messages.Enter{Code: actortest.Code, Player: "ann"})
		if actortest.Expect[*messages.Enter](k.Lobbies); !k.Lobbies.Sender.Equal(ann.PID) {
			t.Errorf("handed back from %v", k.Lobbies.Sender)
		}
		k.Advance(time.Hour)
		actortest.ExpectNone[*messages.LobbyState](ann)
		actortest.ExpectNone[*messages.Commit](k.Journal)
	})
}
