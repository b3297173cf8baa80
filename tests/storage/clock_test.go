package storage

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestNothingInUseExpiresWhenTheWallClockSteps(t *testing.T) {
	t.Parallel()
	for _, step := range []time.Duration{time.Hour, 48 * time.Hour, -time.Hour} {
		t.Run(step.String(), func(t *testing.T) {
			var offset atomic.Int64
			seams := server.Seams{WallClock: func(now time.Time) time.Time { return now.Add(time.Duration(offset.Load())) }}
			settings := rig.Fast.With(rig.Roomy, rig.Settings{"DATA_DIR": t.TempDir(), "SESSION_TTL": "5m"})
			var playing, parked, gathering, away *solo

			rig.Virtual(t, seams, settings, func(t *testing.T, s *rig.Inside) {
				began := time.Now()
				playing, parked, gathering, away = deal(t, &s.Site), deal(t, &s.Site), sit(t, &s.Site), sit(t, &s.Site)
				parked.client.Drop()
				away.client.Drop()
				time.Sleep(30 * time.Second)

				offset.Add(int64(step))
				time.Sleep(time.Minute) // several sweeps
				playing.play(2)
				parked.comeBack(&s.Site)
				away.wantSeat(&s.Site)
				// The newer socket keeps the seat, whatever the wall clock says of the two.
				older := playing.client
				playing.comeBack(&s.Site)
				older.CloseCode(t)
				playing.play(2)
				if !strings.Contains(s.Log.String(), "clock has stepped") {
					t.Error("the log does not mention the step")
				}
				check(t, s.Stop())
				offset.Add(int64(time.Since(began))) // the next server's virtual time begins where this one's did
			})

			// A start knows of no step, so it depends on the records having been stamped anew.
			rig.Virtual(t, seams, settings, func(t *testing.T, s *rig.Inside) {
				playing.t, parked.t, gathering.t = t, t, t
				gathering.wantSeat(&s.Site)
				parked.comeBack(&s.Site)
				playing.comeBack(&s.Site)
				playing.finish()

				// What nobody uses still expires.
				offset.Add(int64(step))
				time.Sleep(5 * time.Second)
				gathering.client.Drop()
				time.Sleep(6 * time.Minute)
				visitor := s.Dialer().Hello(t, "")
				visitor.Send(&messages.JoinLobby{Code: gathering.Code, Name: "Late"})
				rig.ExpectError(t, visitor, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
			})
		})
	}
}

func (s *solo) wantSeat(site *rig.Site) {
	s.t.Helper()
	s.client = site.Dialer().Hello(s.t, s.Token)
	if code := s.client.Welcome.GetCode(); code != s.Code {
		s.t.Fatalf("the seat is at %q, want %s", code, s.Code)
	}
	rig.Expect[*messages.LobbyState](s.t, s.client)
}
