//go:build unix

package protection_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestAProcessThatStoodStillIsOverloadedAtOnce(t *testing.T) {
	t.Parallel()
	// Only the severe lag can raise the level this far, and nothing lowers it.
	s := rig.Serve(t, rig.Settings{"LOAD_SAMPLE_INTERVAL": "100ms", "LOAD_OVERLOAD_SAMPLES": "10000", "LOAD_RECOVER_SAMPLES": "10000"})
	client := s.Dialer().Hello(t, "")
	if err := s.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	// The process must really stand still for longer than LOAD_LAG_SEVERE, which is a second.
	time.Sleep(1500 * time.Millisecond)
	if err := s.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	rig.Expect(t, client, func(status *messages.ServerStatus) bool { return status.Load == messages.Load_LOAD_OVERLOADED })
	refused(t, client, createLobby, busy)
	rig.Eventually(t, "the log tells of it", func() bool { return strings.Contains(s.Log(), "load level is overloaded") })
}
