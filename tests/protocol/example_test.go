package protocol

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

// Node's websocket shares no code with the server's, and is as strict as a browser's.
func TestTheManualsClientPlaysAGame(t *testing.T) { playManualsClient(t, "rounds: 3", rig.Fast) }

// It never waits and never sends a move again, so one dropped move would stall it for good.
func TestTheManualsClientPlaysTwentyRoundsAtOnceWithinTheDefaultRates(t *testing.T) {
	playManualsClient(t, "rounds: 20", rig.Settings{"AI_MOVE_DELAY": "0", "TRICK_PAUSE": "0", "AI_AGENT": "heuristic"})
}

func playManualsClient(t *testing.T, rounds string, settings rig.Settings) {
	t.Helper()
	node := rig.Program(t, "node")
	manual, err := os.ReadFile(filepath.Join(rig.Root(t), "docs", "protocol.md"))
	if err != nil {
		t.Fatal(err)
	}
	manual = regexp.MustCompile(`rounds: \d+`).ReplaceAll(manual, []byte(rounds))
	script := filepath.Join(t.TempDir(), "play.mjs")
	if err := os.WriteFile(script, regexp.MustCompile("(?s)```js\r?\n(.*?)```").FindSubmatch(manual)[1], 0o600); err != nil {
		t.Fatal(err)
	}
	const websockets = "--experimental-websocket" // Node 20 needs it
	if exec.Command(node, websockets, "-e", "WebSocket").Run() != nil {
		rig.Missing(t, "this test needs Node 20.10 or later")
	}

	server := rig.Serve(t, settings, rig.Roomy)
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	output, err := exec.CommandContext(ctx, node, websockets, "--no-warnings", script, server.Dialer().URL).CombinedOutput()
	if err != nil || !regexp.MustCompile(`^scores \[ -?\d+, -?\d+, -?\d+ \]\s*$`).Match(output) {
		t.Fatalf("got %v and the output %s", err, output)
	}
}
