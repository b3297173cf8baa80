package compat

import (
	"os/exec"
	"testing"

	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

// The rules are those under "breaking" in buf.yaml. They cover the binary encoding, JSON and generated code.
func TestTheMessagesKeepAllThatWasReleased(t *testing.T) {
	buf := exec.Command(rig.Program(t, "buf"), "breaking", "--against", release.Source(t))
	buf.Dir = rig.Root(t)
	if out, err := buf.CombinedOutput(); err != nil {
		t.Errorf("buf breaking: %v\n%s", err, out)
	}
}
