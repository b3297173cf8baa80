package operators_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

// unitValue returns what the systemd unit sets a key to, or "".
func unitValue(t *testing.T, key string) string {
	t.Helper()
	_, rest, _ := strings.Cut(read(t, repository+"/deploy/wizard.service"), "\n"+key+"=")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func TestSystemdGivesTheServerTheSameCaps(t *testing.T) {
	t.Parallel()
	s, unit := compose(t, "").Services["wizard_server"], read(t, repository+"/deploy/wizard.service")
	wantAll(t, unit, fmt.Sprintf("\nCPUQuota=%.0f%%\n", s.CPUs*100), fmt.Sprintf("\nMemoryMax=%dM\n", s.Memory>>20), fmt.Sprintf("\nTasksMax=%d\n", s.PIDs))
}

// No systemd runs here: the status of a real crash is held against the unit's rules.
func TestSystemdRestartsAServerThatCrashed(t *testing.T) {
	t.Parallel()
	needLinux(t)
	server := rig.Serve(t)
	must(t, server.Signal(syscall.SIGABRT)) // the runtime ends as it does after a panic
	status := strconv.Itoa(server.Wait())
	wantAll(t, server.Log(), "goroutine ")
	if unitValue(t, "Restart") != "always" || slices.Contains(strings.Fields(unitValue(t, "RestartPreventExitStatus")), status) {
		t.Errorf("a crash ends with status %s, after which the unit stays down", status)
	}
	if unitValue(t, "StartLimitIntervalSec") != "0" {
		t.Error("the unit gives up after a few crashes in a row")
	}
}
