// Package commands tests `wizard replay`, `wizard review` and `wizard evaluate` from the outside, and the rules against other engines.
package commands

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/tests/internal/rig"
)

const (
	round = `{"players":3,"round":1,"dealer":0,"hands":[["red_7"],["wizard"],["blue_2"]],"turned":"green_5","trump":"green",` +
		`"bids":[0,1,0],"plays":["wizard","blue_2","red_7"],"tricks":[0,1,0],"scores":[20,30,20]}` + "\n"
	roundResult = `{"tricks":[0,1,0],"scores":[20,30,20]}` + "\n"
)

func TestReplay(t *testing.T) {
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "game.jsonl")
		return rulestest.Must(path, os.WriteFile(path, []byte(text), 0o600))
	}
	illegal := strings.Replace(round, `"wizard","blue_2"`, `"wizard","red_7"`, 1)
	for _, c := range []struct {
		name           string
		args           []string
		status         int
		stdout, stderr string
	}{
		{"JSON", []string{"--json", file(round + round)}, 0, roundResult + roundResult, ""},
		{"text", []string{file(round)}, 0, "round  1  bids [ 0  1  0]  tricks [ 0  1  0]  scores [  20   30   20]\n", ""},
		{"no rounds", []string{"--json", file("\n")}, 0, "", "holds no rounds"},
		{"an illegal move", []string{"--json", file(round + illegal + round)}, 1, roundResult, "line 2: seat 2 plays red_7 in trick 1: card_not_held"},
		{"a file that is missing", []string{"nowhere.jsonl"}, 1, "", "nowhere.jsonl"},
		{"a folder", []string{t.TempDir()}, 1, "", "wizard: "},
		{"no file", nil, 2, "", "--help"},
	} {
		stdout, stderr, status := rig.Run(t, nil, append([]string{"replay"}, c.args...)...)
		if status != c.status || stdout != c.stdout || !strings.Contains(stderr, c.stderr) || (c.stderr == "") != (stderr == "") {
			t.Errorf("%s: status %d, output %q, errors %q", c.name, status, stdout, stderr)
		}
	}
}

func TestReplayAnswersEachLineBeforeTheNextComes(t *testing.T) {
	cmd := rig.Command(t, nil, "replay", "--json", "-")
	in, out := rulestest.Must(cmd.StdinPipe()), bufio.NewReader(rulestest.Must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(rig.Patience, func() { _ = cmd.Process.Kill() }).Stop()
	for range 3 {
		_, _ = io.WriteString(in, round)
		if got, err := out.ReadString('\n'); got != roundResult {
			t.Errorf("got %q, %v", got, err)
		}
	}
	_ = in.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
