package commands

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestReview(t *testing.T) {
	blunder := strings.NewReplacer(`"bids":[0,1,0]`, `"bids":[0,0,0]`, `[20,30,20]`, `[20,-10,20]`).Replace(round)
	asPowerShellSavesIt := rulestest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(blunder, "\n", "\r\n\r\n")))
	const mistake = `"made":{"bid":0},"best":{"bid":1},"cost":40,"verdict":"mistake"`
	for _, c := range []struct {
		name, flags, record string
		status              int
		says                string
	}{
		{"text", "--seat 1", blunder, 0, "Round 1, bidding: a mistake, at a cost of 40.0"},
		{"JSON", "--seat 1 --json", blunder, 0, mistake},
		{"UTF-16", "--seat 1 --json", asPowerShellSavesIt, 0, mistake},
		{"no seat", "", round, 2, "--seat"},
		{"a seat too many", "--seat 3", round, 1, "the seats 0 to 2"},
		{"no rounds", "--seat 0", "\n", 1, "holds no rounds"},
		{"two games", "--seat 0", round + round, 1, "a review is of one game"},
		{"a line cut short", "--seat 0", round[:40], 1, "line 1: not one whole JSON object"},
	} {
		file := filepath.Join(t.TempDir(), "game.jsonl")
		rulestest.Must(file, os.WriteFile(file, []byte(c.record), 0o600))
		stdout, stderr, status := rig.Run(t, nil, append(strings.Fields("review "+c.flags), file)...)
		if status != c.status || !strings.Contains(stdout+stderr, c.says) || (stdout == "") != (status != 0) {
			t.Errorf("%s: status %d, output %q, errors %q", c.name, status, stdout, stderr)
		}
	}
}
