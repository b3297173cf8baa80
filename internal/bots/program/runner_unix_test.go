//go:build unix

package program

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var firstBid = rulestest.Round(rules.Options{}, "red_7 | wizard | blue_2", "green_5", "").View(0)

// bidsOne is a shell function that answers the request in $line.
const bidsOne = `answer() { id=${line#*:}; printf '{"id":%s,"move":{"bid":1}}' "${id%%,*}"; }; `

// run asks a shell script for n moves, and returns how many it made, and the log.
func run(script string, n int) (moves int, log string) {
	var output bytes.Buffer
	r := Start(Options{Name: "mine", Command: []string{"sh", "-c", bidsOne + script}, Env: os.Environ(),
		LoadTimeout: time.Minute, ExitTimeout: time.Minute, Log: zerolog.New(zerolog.SyncWriter(&output))})
	for range n {
		if move, err := r.Decide(&firstBid, 1, time.Minute); err == nil && move == rules.PlaceBid(1) {
			moves++
		}
	}
	r.Close()
	return moves, output.String()
}

func TestAMarkCarriageReturnsAndBlankLinesMakeNoDifference(t *testing.T) {
	if moves, log := run(`printf '\357\273\277'; while read -r line; do answer; printf '\r\n\r\n'; done`, 50); moves != 50 {
		t.Errorf("%d moves of 50:\n%s", moves, log)
	}
}

func TestATalkativeProgramPlaysOnAndDoesNotFillTheLog(t *testing.T) {
	moves, log := run(`while read -r line; do yes thinking | head -n 5000 >&2; answer; echo; done`, 20)
	if lines := strings.Count(log, "\n"); moves != 20 || lines < lineBurst || lines > 2000 || !strings.Contains(log, `"dropped`) {
		t.Errorf("%d moves of 20, and %d lines in the log", moves, lines)
	}
}

func TestAnAnswerJustBeforeAnExitCounts(t *testing.T) {
	if moves, log := run(`read -r line; answer`, 1); moves != 1 {
		t.Errorf("the answer was lost:\n%s", log)
	}
}

func TestARareCrashCostsOneDecisionEachTime(t *testing.T) {
	moves, log := run(`n=0; while read -r line && [ $((n += 1)) -le 24 ]; do answer; echo; done; exit 3`, 100)
	if moves != 96 || strings.Count(log, `"restart_in":"0s"`) != 4 {
		t.Errorf("%d moves of 100:\n%s", moves, log)
	}
}

func TestCloseEndsAWaitForAnAnswer(t *testing.T) {
	r := Start(Options{Command: []string{"sleep", "600"}, LoadTimeout: time.Hour})
	go func() {
		for r.Idle() {
			time.Sleep(time.Millisecond)
		}
		r.Close()
	}()
	if _, err := r.Decide(&firstBid, 1, time.Hour); !errors.Is(err, ErrDown) {
		t.Error(err)
	}
	r.Close()
}
