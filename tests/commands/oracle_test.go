package commands

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/tests/internal/rig"
)

// oracle reads a file of answers on which four other Wizard engines agree.
func oracle[Case any](t *testing.T, name string, count int) (path string, cases []Case) {
	t.Helper()
	path = filepath.Join(rig.Root(t), "..", "shared", "oracle", name)
	data, err := os.ReadFile(path)
	if err != nil {
		rig.Missing(t, "the answers of other engines are not here: %v", err)
	}
	cases = decodeLines[Case](t, string(data))
	if len(cases) < count {
		t.Fatalf("%s has %d cases, want %d", name, len(cases), count)
	}
	return path, cases
}

func decodeLines[Line any](t *testing.T, text string) (lines []Line) {
	t.Helper()
	for line := range strings.Lines(text) {
		var decoded Line
		if err := json.Unmarshal([]byte(line), &decoded); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		lines = append(lines, decoded)
	}
	return lines
}

func TestOracleTricks(t *testing.T) {
	_, cases := oracle[struct {
		Trump  string
		Cards  []string
		Winner int
	}](t, "tricks.jsonl", 1500)
	for i, c := range cases {
		trick := rulestest.Trick(strings.Join(c.Cards, " "))
		if got := trick.Winning(rulestest.Must(rules.ParseSuit(c.Trump))); got != c.Winner {
			t.Errorf("line %d, %+v: card %d wins", i+1, c, got)
		}
	}
}

func TestOracleLegalCards(t *testing.T) {
	_, cases := oracle[struct{ Trick, Hand, Legal []string }](t, "legal.jsonl", 1500)
	for i, c := range cases {
		v := rules.View{
			Asked: true, Phase: rules.Playing,
			Trick: rulestest.Trick(strings.Join(c.Trick, " ")), Hand: rulestest.Hand(strings.Join(c.Hand, " ")),
		}
		accepted := slices.DeleteFunc(slices.Clone(c.Hand), func(card string) bool { return v.Check(rulestest.Move(card)) != nil })
		if !slices.Equal(accepted, c.Legal) || v.LegalCards() != rulestest.Hand(strings.Join(c.Legal, " ")) {
			t.Errorf("line %d, %+v: %v are accepted and %s listed", i+1, c, accepted, v.LegalCards())
		}
	}
}

func TestOracleRounds(t *testing.T) {
	type result struct{ Tricks, Scores []int }
	path, want := oracle[result](t, "rounds.jsonl", 150)
	stdout, stderr, status := rig.Run(t, nil, "replay", "--json", path)
	got := decodeLines[result](t, stdout)
	if status != 0 || len(got) != len(want) {
		t.Fatalf("status %d after %d of %d rounds: %s", status, len(got), len(want), stderr)
	}
	for i := range want {
		if !slices.Equal(got[i].Tricks, want[i].Tricks) || !slices.Equal(got[i].Scores, want[i].Scores) {
			t.Errorf("line %d: got %v, want %v", i+1, got[i], want[i])
		}
	}
}

// One engine alone has answered these.
func TestOracleTricksWithSpecialCards(t *testing.T) {
	_, cases := oracle[struct {
		Trump string
		Cards []string
		Best  int
		Void  bool
	}](t, "special-tricks.jsonl", 1000)
	for i, c := range cases {
		trick := rulestest.Trick(strings.Join(c.Cards, " "))
		if best := trick.Winning(rulestest.Must(rules.ParseSuit(c.Trump))); best != c.Best || trick.Void() != c.Void {
			t.Errorf("line %d, %+v: card %d is best, and void is %t", i+1, c, best, trick.Void())
		}
	}
}
