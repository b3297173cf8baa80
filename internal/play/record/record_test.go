package record_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
)

const (
	first = `{"players":3,"round":1,"dealer":0,"hands":[["red_7"],["wizard"],["blue_2"]],"turned":"green_5","trump":"green",` +
		`"bids":[0,1,0],"plays":["wizard","blue_2","red_7"],"tricks":[0,1,0],"scores":[20,30,20]}`
	second = `{"players":3,"round":2,"dealer":2,"hands":[["red_7","blue_9"],["red_2","green_4"],["jester","blue_1"]],` +
		`"turned":"wizard","trump":"green","bids":[1,0,0],"plays":["red_7","red_2","jester","blue_9","green_4","blue_1"]}`
	bothResults = "[0 1 0] [20 30 20];[1 1 0] [30 -10 20];"
)

func replay(r io.Reader) (results string, err error) {
	for result, err := range record.Replay(r) {
		if err != nil {
			return results, err
		}
		results += fmt.Sprint(result.Tricks, result.Scores, ";")
	}
	return results, nil
}

func TestAnUntidyFileReadsLikeACleanOne(t *testing.T) {
	clean := first + "\n" + second + "\n"
	for name, text := range map[string]string{
		"clean":            clean,
		"byte-order mark":  "\ufeff" + clean,
		"joined files":     "\ufeff" + first + "\n\ufeff" + second,
		"UTF-16":           rulestest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"blank lines":      "\n \t\n" + first + "\n\r\n\n  " + second + " \n\n",
		"no final newline": strings.TrimSpace(clean),
		"upper case":       strings.NewReplacer("red", "RED", "wizard", "Wizard", "green", "GREEN").Replace(clean),
		"other keys":       strings.ReplaceAll(clean, "{", `{"names":["Ann"],"cards":"new","Bids":7,`),
		"3.0 for 3":        strings.NewReplacer(":3,", ":3.0,", "[0,1,0]", "[0.0,1.0,0.0]").Replace(clean),
		"tricks null":      strings.Replace(clean, `"tricks":[0,1,0]`, `"tricks":null`, 1),
	} {
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got, err := replay(r); got != bothResults || err != nil {
				t.Errorf("%s: %q, %v", name, got, err)
			}
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct{ old, new, cause string }{
		{second, "players,round", "not a JSON object"},
		{second, "[" + second + "]", "not a JSON object"},
		{second, second[:40], "not one whole JSON object"},
		{second, second + second, "not one whole JSON object"},
		{`"dealer":2,`, ``, `"dealer" is missing`},
		{`"dealer":2`, `"dealer":null`, `"dealer" must be a whole number`},
		{`"dealer":2`, `"dealer":1.5`, `"dealer" must be a whole number`},
		{`"dealer":2`, `"dealer":3`, "dealer must be a seat from 0 to 2, not 3"},
		{`"players":3`, `"players":0`, `"players" must be from 3 to 6, not 0`},
		{`"players":3`, `"players":4`, `"hands" has 3 entries for 4 players`},
		{`"round":2`, `"round":21`, `"round" must be from 1 to 20`},
		{`"round":2`, `"round":3`, "the hand of seat 0 has size 2, but round 3 deals 3"},
		{`["red_2",`, `["red_7",`, "red_7 is dealt twice"},
		{`["red_2",`, `["green_4",`, "green_4 is dealt twice"},
		{`["red_2",`, `["purple_3",`, `hand of seat 1: unknown card "purple_3"`},
		{`["red_2",`, `["\u001b[2J",`, `unknown card "\x1b[2j"`},
		{`"turned":"wizard"`, `"turned":"blue_9"`, "blue_9 is dealt twice"},
		{`"turned":"wizard"`, `"turned":null`, "one must be turned"},
		{`"turned":"wizard"`, `"turned":"red_1"`, `"trump" says green, but the turned card (red_1) makes it red`},
		{`"trump":"green"`, `"trump":"none"`, "seat 2 names none as trump: no_such_suit"},
		{`"trump":"green"`, `"trump":"pink"`, `unknown suit "pink"`},
		{`[1,0,0]`, `[1,0]`, `"bids" has 2 entries for 3 players`},
		{`[1,0,0]`, `[1,null,0]`, `"bids" is null for seat 1`},
		{`[1,0,0]`, `[1,3,0]`, "seat 1 bids 3: bid_out_of_range"},
		{`"red_7","red_2"`, `"red_7","green_4"`, "seat 1 plays green_4 in trick 1: must_follow_suit"},
		{`"blue_9","green_4"`, `"blue_9","red_2"`, "seat 1 plays red_2 in trick 2: card_not_held"},
		{`,"blue_1"]}`, `]}`, `"plays" has 5 cards, but 6 were dealt`},
		{`,"blue_1"]}`, `,"blue_1","jester"]}`, `"plays" has 7 cards, but 6 were dealt`},
		{`}`, `,"tricks":[2,0,0]}`, `"tricks" says [2 0 0], but the plays give [1 1 0]`},
		{`}`, `,"scores":[30,20,20]}`, `"scores" says [30 20 20], but the plays give [30 -10 20]`},
		{`}`, `,"scores":[]}`, `"scores" has 0 entries for 3 players`},
	} {
		got, err := replay(strings.NewReader(first + "\r\n\r\n" + strings.Replace(second, c.old, c.new, 1) + "\r\n" + first))
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), c.cause) || strings.Count(got, ";") != 1 {
			t.Errorf("%.30s: got %q and %v, want one round, line 3 and %q", c.new, got, err, c.cause)
		}
	}
}

// endless repeats a text for ever, and counts the bytes read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestReadingStreams(t *testing.T) {
	for _, newline := range []string{"\n", "\r"} {
		file, rounds := &endless{text: first + newline}, 0
		for _, err := range record.Replay(file) {
			if rounds++; err != nil || file.read > rounds*len(file.text)+1<<16 {
				t.Fatalf("%d bytes read for %d rounds: %v", file.read, rounds, err)
			}
			if rounds == 1000 {
				break
			}
		}
	}
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	if _, err := replay(&endless{text: strings.Repeat("x", 1<<16)}); err == nil || !strings.Contains(err.Error(), "line 1: longer than") {
		t.Error(err)
	}
}

func TestAFailedReadIsNamedAsTheCause(t *testing.T) {
	broken := errors.New("the disk is broken")
	for _, before := range []string{first + "\n", first + "\n" + second[:40]} {
		if _, err := replay(io.MultiReader(strings.NewReader(before), iotest.ErrReader(broken))); !errors.Is(err, broken) {
			t.Error(err)
		}
	}
}

func TestAWrittenGameReplaysToItsScoreboard(t *testing.T) {
	rulestest.EachGame(t, 1, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		game := slices.Collect(steps)
		events := []*messages.Event{convert.BeganEvent(&game[0].Before)}
		for _, step := range game {
			if step.Deal != nil {
				events = append(events, convert.DealEvent(*step.Deal))
			} else {
				events = append(events, convert.MoveEvent(step.Before.Turn(), step.Move))
			}
		}
		// Without its last card, the last round is under way and must be left out.
		for missing := range 2 {
			var file bytes.Buffer
			if err := record.Write(&file, events[:len(events)-missing]); err != nil {
				t.Fatal(err)
			}
			want := ""
			for _, round := range game[len(game)-1-missing].After.Scoreboard() {
				want += fmt.Sprint(round.Tricks, round.Scores, ";")
			}
			if got, err := replay(&file); got != want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		}
	})
}

func TestTheWrittenLine(t *testing.T) {
	g, deal := rulestest.Must(rules.NewGame(3, rules.Options{})), rulestest.Deal("red_7 | wizard | blue_2", "green_5")
	deal.Dealer = 0
	events := []*messages.Event{convert.BeganEvent(&g), convert.DealEvent(deal)}
	for i, word := range strings.Fields("1 0 0 wizard blue_2 red_7") {
		events = append(events, convert.MoveEvent((i+1)%3, rulestest.Move(word)))
	}
	var file strings.Builder
	if err := record.Write(&file, append(events, &messages.Event{})); err == nil || file.String() != first+"\n" {
		t.Errorf("a round and then a broken event give %s and %v", &file, err)
	}
}

func FuzzReplay(f *testing.F) {
	f.Add(first + "\n" + second)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := replay(strings.NewReader(text)); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("no line is named: %v", err)
		}
	})
}
