package protection_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// withStuck runs a test, with the load level measured, in which the actors of one kind can be made to hang.
func withStuck(t *testing.T, kind string, test func(t *testing.T, s *rig.Inside, stick, release func())) {
	t.Helper()
	var gate atomic.Pointer[chan struct{}]
	seams := server.Seams{Intercept: func(receiver string, _ *actor.PID, _ any) {
		if stuck := gate.Load(); receiver == kind && stuck != nil {
			<-*stuck
		}
	}}
	// Real CPU time means nothing in virtual time, so only the lag may count.
	measured := rig.Settings{"LOAD_FORCE_LEVEL": "", "LOAD_SAMPLE_INTERVAL": "1s", "LOAD_OVERLOAD_SAMPLES": "1000", "LOAD_CPU_OVERLOAD": "1"}
	rig.Virtual(t, seams, behindProxy.With(measured), func(t *testing.T, s *rig.Inside) {
		stuck := make(chan struct{})
		release := sync.OnceFunc(func() { close(stuck) })
		defer release()
		test(t, s, func() { gate.Store(&stuck) }, release)
	})
}

func TestHealthAnswersAtOnceWithAnActorStuck(t *testing.T) {
	for _, kind := range []string{"admission", "journal", "bridge", "lobbies", "connections"} {
		t.Run(kind, func(t *testing.T) {
			withStuck(t, kind, func(t *testing.T, s *rig.Inside, stick, release func()) {
				client := from(s, home).Hello(t, "")
				stick()
				time.Sleep(5500 * time.Millisecond)
				asked := time.Now()
				h := s.Health()
				if time.Since(asked) > 0 || h.Status != "ok" || h.LoopLag < 3 || h.Load != "overloaded" || h.AcceptingGames {
					t.Errorf("after %v /health says %+v, want at once that it is overloaded", time.Since(asked), h)
				}
				if !strings.Contains(s.Log.String(), `"lag_of":"`+kind+`"`) {
					t.Error("the log does not name the stuck actor")
				}
				release()
				rig.Expect(t, client, func(status *messages.ServerStatus) bool { return !status.AcceptingGames })
				time.Sleep(22 * time.Second)
				if h := s.Health(); !h.AcceptingGames || h.Admission != "serving" {
					t.Errorf("after ten calm samples and the ramp /health says %+v", h)
				}
			})
		})
	}
}

func TestWithAdmissionStuckGamesGoOnAndNewOnesHearBusy(t *testing.T) {
	withStuck(t, "admission", func(t *testing.T, s *rig.Inside, stick, release func()) {
		table := rig.Play(t, group(t, from(s, home), 2))
		table.AwaitSeq(0)
		host, _ := gather(t, from(s, office))
		stick()

		asked := time.Now()
		refused(t, host, &messages.StartGame{}, busy)
		if waited := time.Since(asked); waited > time.Second {
			t.Errorf("busy came after %v", waited)
		}
		table.Wait()

		// The yes that comes too late holds no slot.
		release()
		time.Sleep(time.Second)
		if games := s.Health().ActiveGames; games != 0 {
			t.Errorf("/health has %d games", games)
		}
	})
}
