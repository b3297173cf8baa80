//go:build unix

package protection_test

import (
	"syscall"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestATurnIsNotChargedForTheTimeThatTheServerStoodStill(t *testing.T) {
	t.Parallel()
	s := rig.Serve(t, rig.Fast, rig.Roomy)
	host, _ := gather(t, s.Dialer())
	host.Send(&messages.SetOptions{TurnSeconds: new(int32(8))})
	host.Send(&messages.StartGame{})
	asked := rig.Expect(t, host, func(state *messages.GameState) bool { return rig.AnyMove(state) != nil })

	if err := s.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	// The process must really stand still for longer than the turn.
	time.Sleep(9 * time.Second)
	if err := s.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	// An overdue timer would fire at once. That it does not is nothing to wait for, so it gets real time.
	time.Sleep(300 * time.Millisecond)
	host.Send(&messages.PauseGame{})
	if paused := rig.Expect(t, host, func(state *messages.GameState) bool { return state.Paused }); paused.Seq != asked.Seq {
		t.Errorf("a bot has played for somebody who could not move: %v", paused)
	}
}
