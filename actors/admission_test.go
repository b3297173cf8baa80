package actors_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func TestAdmissionLetsNoCrowdOvershootTheGameLimit(t *testing.T) {
	withAdmission(t, actortest.Settings{"MAX_ACTIVE_GAMES": "3"}, func(t *testing.T, d *admissionDesk) {
		var crowd []*actortest.Probe
		for i := range 40 {
			crowd = append(crowd, d.woken(strconv.Itoa(i), false))
		}
		for i, lobby := range crowd {
			go d.Env.System.Root.RequestWithCustomSender(d.pid, &messages.AdmitGame{Id: 7, Address: strconv.Itoa(i)}, lobby.PID)
		}
		admitted := 0
		for _, lobby := range crowd {
			if refusal := d.verdict(lobby); refusal == nil {
				admitted++
			} else {
				d.busy(lobby, refusal)
			}
		}
		if admitted != 3 {
			t.Errorf("%d games were admitted, want 3", admitted)
		}
		d.wantBoard(40, 3, false)
		d.busy(d.newLobby("late"))
	})
}

func TestAdmissionGetsASlotBackHoweverTheGameEnds(t *testing.T) {
	endings := map[string]func(*admissionDesk, *actortest.Probe){
		"the lobby reports it": func(d *admissionDesk, lobby *actortest.Probe) { d.report(lobby, "a", false) },
		"the lobby is deleted": func(d *admissionDesk, lobby *actortest.Probe) { lobby.Send(d.pid, &messages.TableReport{}) },
		"the lobby stops":      func(_ *admissionDesk, lobby *actortest.Probe) { lobby.Stop() },
		"its stop overtakes its report": func(d *admissionDesk, lobby *actortest.Probe) {
			lobby.Stop()
			d.report(lobby, "a", true)
		},
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			withAdmission(t, actortest.Settings{"MAX_ACTIVE_GAMES": "1"}, func(_ *testing.T, d *admissionDesk) {
				lobby := d.admitted(d.newGame("a"))
				d.busy(d.newGame("b"))
				end(d, lobby)
				d.admitted(d.newGame("b"))
			})
		})
	}
}

func TestAdmissionChargesARepeatedRequestOnce(t *testing.T) {
	settings := actortest.Settings{"MAX_ACTIVE_GAMES": "1", "LOBBY_CREATE_RATE": "1"}
	withAdmission(t, settings, func(_ *testing.T, d *admissionDesk) {
		lobby := d.admitted(d.newLobby("a"))
		for range 60 {
			lobby.Send(d.pid, &messages.AdmitLobby{Id: 7, Address: "a"})
			d.admitted(lobby, d.verdict(lobby))
			d.admitted(lobby, d.start(lobby, "a"))
		}
		d.wantBoard(1, 1, false)
		d.report(lobby, "a", false)
		d.admitted(d.newGame("b"))
	})
}

func TestAdmissionLimitsLobbiesInMemory(t *testing.T) {
	withAdmission(t, actortest.Settings{"MAX_LOBBIES": "3", "MAX_LOBBIES_PER_IP": "2"}, func(_ *testing.T, d *admissionDesk) {
		first := d.admitted(d.newLobby("a"))
		d.admitted(d.newLobby("a"))
		d.rateLimited(d.newLobby("a"))
		d.admitted(d.newLobby("b"))
		d.busy(d.newLobby("c"))
		d.wantBoard(3, 0, true)
		first.Stop()
		d.admitted(d.newLobby("a"))
	})
}

func TestAdmissionLimitsTheGamesOfOneAddress(t *testing.T) {
	withAdmission(t, nil, func(_ *testing.T, d *admissionDesk) {
		for range 5 {
			d.admitted(d.newGame("a"))
		}
		d.rateLimited(d.newGame("a"))
		d.rateLimited(nil, d.start(d.woken("b", false), "a"))
		d.admitted(nil, d.start(d.woken("a", false), "b"))
	})
}

func TestWhatOneAddressWakesBeyondItsLimitsTakesNobodysPlace(t *testing.T) {
	withAdmission(t, actortest.Settings{"MAX_ACTIVE_GAMES": "6", "MAX_LOBBIES": "21"}, func(t *testing.T, d *admissionDesk) {
		for range 30 {
			d.woken("hoarder", true)
		}
		d.wantBoard(30, 30, true)
		if got := d.Env.Board.Sessions.Load(); got != 60 {
			t.Errorf("the board has %d sessions, want 60", got)
		}
		d.admitted(nil, d.start(d.admitted(d.newLobby("friends")), "friends"))
		d.wantBoard(31, 31, false)
	})
}

func TestAdmissionPacesStarts(t *testing.T) {
	withAdmission(t, actortest.Settings{"MAX_ACTIVE_GAMES": "500"}, func(_ *testing.T, d *admissionDesk) {
		for i := range 50 {
			d.admitted(d.newGame(strconv.Itoa(i)))
		}
		d.busy(d.newGame("a"))
		d.wantBoard(51, 50, true)
		d.Advance(100 * time.Millisecond)
		d.admitted(d.newGame("a"))
		d.busy(d.newGame("a"))
	})
}

func TestOneAddressCannotTakeEveryStartWithShortGames(t *testing.T) {
	withAdmission(t, nil, func(t *testing.T, d *admissionDesk) {
		lobby, started := d.woken("hasty", false), 0
		for range 1000 {
			d.Advance(10 * time.Millisecond)
			if refusal := d.start(lobby, "hasty"); refusal == nil {
				started++
				d.report(lobby, "hasty", false)
			} else {
				d.rateLimited(lobby, refusal)
			}
		}
		if started < 100 {
			t.Errorf("it started %d games in 10 s, although nobody else wanted the server's 100", started)
		}
		for i := range 15 {
			d.admitted(d.newGame(strconv.Itoa(i)))
		}
	})
}

func TestAdmissionShedsWhileOverloadedAndRecoversOverARamp(t *testing.T) {
	withAdmission(t, nil, func(t *testing.T, d *admissionDesk) {
		d.tell(messages.Load_LOAD_BUSY)
		d.admitted(d.newGame("a"))
		d.wantState("serving")

		d.tell(messages.Load_LOAD_OVERLOADED)
		d.wantState("shedding")
		d.busy(d.newLobby("a"))
		d.busy(d.newGame("a"))
		d.woken("b", true)
		d.wantBoard(3, 2, false)

		d.tell(messages.Load_LOAD_BUSY)
		d.wantState("recovering")
		d.wantBoard(3, 2, true)
		wait := d.busy(d.newGame("a"))
		if wait < time.Second || wait > 1500*time.Millisecond {
			t.Errorf("told to wait %v, want the second that a tenth of the rate takes, and jitter", wait)
		}
		d.Advance(time.Second)
		d.admitted(d.newGame("a"))
		d.busy(d.newGame("a"))

		d.tell(messages.Load_LOAD_OVERLOADED)
		d.wantState("shedding")
		d.tell(messages.Load_LOAD_NORMAL)
		d.Advance(10*time.Second - time.Millisecond)
		d.wantState("recovering")
		d.Advance(time.Millisecond)
		d.wantState("serving")
	})
}

func TestAdmissionBeginsAtAForcedLevel(t *testing.T) {
	withAdmission(t, actortest.Settings{"LOAD_FORCE_LEVEL": "overloaded"}, func(t *testing.T, d *admissionDesk) {
		d.wantState("shedding")
		waits := map[time.Duration]bool{}
		for range 200 {
			waits[d.busy(d.newLobby("a"))] = true
		}
		if len(waits) < 100 {
			t.Errorf("200 refusals name only %d different times", len(waits))
		}
		if lines := strings.Count(d.Log(), "new table refused"); lines != 1 {
			t.Errorf("200 refusals made %d log lines, want 1", lines)
		}
	})
}

func TestAdmissionDrains(t *testing.T) {
	withAdmission(t, nil, func(t *testing.T, d *admissionDesk) {
		operator := d.Probe("operator")
		for _, on := range []bool{true, false} {
			operator.Send(d.pid, &messages.Drain{On: on})
			if status := actortest.Expect[*messages.ServerStatus](operator); status.AcceptingGames == on {
				t.Errorf("draining %v was answered with %v", on, status)
			}
			if on {
				d.restart()
				d.answerCall(0)
				d.busy(d.newLobby("a"))
			}
		}
		d.admitted(d.newLobby("a"))
	})
}

func TestAdmissionRefusesWhileStorageIsDegraded(t *testing.T) {
	withAdmission(t, nil, func(_ *testing.T, d *admissionDesk) {
		d.Journal.Send(d.pid, &messages.StorageStatus{Degraded: true})
		d.Advance(time.Second)
		d.wantBoard(0, 0, false)
		d.busy(d.newLobby("a"))
		d.busy(d.newGame("a"))
		d.Journal.Send(d.pid, &messages.StorageStatus{})
		d.admitted(d.newGame("a"))
	})
}

func TestAdmissionCountsTheGamesAgainAfterARestart(t *testing.T) {
	withAdmission(t, actortest.Settings{"MAX_ACTIVE_GAMES": "3"}, func(_ *testing.T, d *admissionDesk) {
		first, slow, gone := d.admitted(d.newGame("a")), d.admitted(d.newGame("b")), d.woken("c", false)
		d.restart()
		gone.Stop()
		d.wantBoard(3, 2, true)
		d.busy(d.newLobby("d"))

		d.report(first, "a", true)
		// A lobby that woke after the call makes up the number, while a game is still uncounted.
		newcomer := d.woken("d", false)
		d.answerCall(2)
		d.answerCall(3)
		d.busy(nil, d.start(newcomer, "d"))

		d.report(slow, "b", true)
		d.answerCall(3)
		d.wantBoard(3, 2, true)
		d.admitted(nil, d.start(newcomer, "d"))
		d.busy(d.newGame("e"))
		slow.Stop()
		d.wantBoard(3, 2, true)
	})
}

func TestAdmissionDoesNotWaitForEverOnAStuckLobby(t *testing.T) {
	withAdmission(t, nil, func(_ *testing.T, d *admissionDesk) {
		d.restart()
		d.answerCall(1)
		d.Advance(2 * time.Second)
		d.wantBoard(0, 0, false)
		d.Advance(time.Second)
		d.admitted(d.newLobby("a"))
	})
}

func TestAdmissionAsksAgainUntilItIsAnswered(t *testing.T) {
	withStartingAdmission(t, nil, func(t *testing.T, d *admissionDesk) {
		d.Lobbies.Clear()
		d.Journal.Clear()
		d.Advance(time.Minute)
		d.answerCall(0)
		d.busy(d.newLobby("a"))
		if d.Env.Board.AdmissionReady.Load() {
			t.Error("ready without the quotas")
		}
		d.answerQuotas()
		d.admitted(d.newLobby("a"))
		if !d.Env.Board.AdmissionReady.Load() {
			t.Error("not ready")
		}
	})
}

func TestARestartOfAdmissionSkipsNoRamp(t *testing.T) {
	withAdmission(t, nil, func(_ *testing.T, d *admissionDesk) {
		d.tell(messages.Load_LOAD_OVERLOADED)
		d.restart()
		d.answerCall(0)
		d.wantState("shedding")
		d.tell(messages.Load_LOAD_NORMAL)
		d.restart()
		d.Advance(10 * time.Millisecond)
		d.answerCall(0)
		d.wantState("recovering")
		d.busy(d.newGame("a"))
	})
}
