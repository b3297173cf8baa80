package actors_test

import (
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func TestLobbyQuotaTripsAndSaysHowLong(t *testing.T) {
	withAdmission(t, nil, func(t *testing.T, d *admissionDesk) {
		for range 10 {
			d.admitted(d.newLobby("a")).Stop()
		}
		if wait := d.rateLimited(d.newLobby("a")); wait < 6*time.Second || wait > 9*time.Second {
			t.Errorf("told to wait %v, want 6 s and jitter", wait)
		}
		d.admitted(d.newLobby("b"))
		d.Advance(6 * time.Second)
		d.admitted(d.newLobby("a"))
		d.rateLimited(d.newLobby("a"))
	})
}

func TestARefusedLobbySpendsNoQuota(t *testing.T) {
	withAdmission(t, actortest.Settings{"LOBBY_CREATE_RATE": "2", "MAX_LOBBIES_PER_IP": "1"}, func(_ *testing.T, d *admissionDesk) {
		first := d.admitted(d.newLobby("a"))
		d.Journal.Clear()
		d.rateLimited(d.newLobby("a"))
		first.Stop()
		d.tell(messages.Load_LOAD_OVERLOADED)
		d.busy(d.newLobby("a"))
		actortest.ExpectNone[*messages.SaveQuotas](d.Journal)
		d.tell(messages.Load_LOAD_NORMAL)
		d.admitted(d.newLobby("a"))
	})
}

func TestASpentQuotaIsSavedAtOnceAndAgainWithinASecond(t *testing.T) {
	withAdmission(t, nil, func(t *testing.T, d *admissionDesk) {
		full := time.Now().Add(6 * time.Second).UnixMilli()
		d.admitted(d.newLobby("a"))
		for _, spent := range []int64{6000, 0} {
			saved := actortest.Expect[*messages.SaveQuotas](d.Journal).Quotas
			if len(saved) != 1 || saved[0].Address != "a" || saved[0].FullMs != full || saved[0].SpentMs != spent {
				t.Errorf("saved %v, want a, full at %d, with %d ms spent", saved, full, spent)
			}
			d.Advance(900 * time.Millisecond)
		}
		d.Advance(time.Minute)
		actortest.ExpectNone[*messages.SaveQuotas](d.Journal)
		actortest.ExpectNone[*messages.LoadQuotas](d.Journal)
	})
}

func TestNoRestartHandsOutAFreshQuota(t *testing.T) {
	withStartingAdmission(t, nil, func(_ *testing.T, d *admissionDesk) {
		d.answerCall(0)
		d.answerQuotas(&messages.Quota{Address: "a", FullMs: time.Now().Add(54 * time.Second).UnixMilli()})
		d.admitted(d.newLobby("a")).Stop()
		d.rateLimited(d.newLobby("a"))
		d.restart()
		d.answerCall(0)
		d.rateLimited(d.newLobby("a"))
	})
}

func TestAClusterNodeLearnsWhatQuotaWasSpentElsewhere(t *testing.T) {
	settings := actortest.Settings{
		"CLUSTER_NAME": "test", "DATABASE_URL": "postgres://localhost/wizard", "REMOTE_ADDR": "127.0.0.1:0",
		"AI_SHARED_SECRET": "a secret that is long enough",
	}
	withAdmission(t, settings, func(_ *testing.T, d *admissionDesk) {
		d.admitted(d.newLobby("a"))
		d.Advance(2 * time.Second)
		d.answerQuotas(&messages.Quota{Address: "a", FullMs: time.Now().Add(time.Minute).UnixMilli()})
		d.rateLimited(d.newLobby("a"))
	})
}
