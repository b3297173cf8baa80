package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestProgramsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		``:                                     `[]`,
		`mine=python3 bot.py`:                  `[{"mine" ["python3" "bot.py"]}]`,
		`" Mine = python3  bot.py ; b=./b ; "`: `[{"mine" ["python3" "bot.py"]} {"b" ["./b"]}]`,
		`a="/my bots/ä" --depth=3;b=sh -c 'x;y'`: `[{"a" ["/my bots/ä" "--depth=3"]} {"b" ["sh" "-c" "x;y"]}]`,
		`a=bot $HOME *.pt > out | tee (1) # 2`:   `[{"a" ["bot" "$HOME" "*.pt" ">" "out" "|" "tee" "(1)" "#" "2"]}]`,
	} {
		if got := fmt.Sprintf("%q", mustServe(t, values{"AI_PROGRAMS": text}).ProgramList()); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestWrongProgramsAreRefusedWithTheCause(t *testing.T) {
	var many string
	for i := range MaxPrograms + 1 {
		many += fmt.Sprintf("bot%d=x;", i)
	}
	for text, cause := range map[string]string{
		`python3 bot.py`:           "write name=command",
		`python3 bot.py --depth=3`: "write name=command",
		`a=x; y; b=z`:              "has no name",
		`=x`:                       "is not a name",
		`a= ;b=x`:                  "a has no command",
		`a=python3 "bot.py`:        "quote",
		`a=x;A=y`:                  "twice",
		`search=x`:                 "built in",
		`simple=x`:                 "built in",
		many:                       "more than 16",
	} {
		if _, err := ParseServe(values{"AI_PROGRAMS": text}); err == nil || !strings.HasPrefix(err.Error(), "AI_PROGRAMS") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v, want %q", text, err, cause)
		}
	}
}

func TestTheDefaultAgentMustExistWhereThePoolRuns(t *testing.T) {
	mustServe(t, values{"AI_AGENT": "Mine", "AI_PROGRAMS": "mine=x"})
	mustServe(t, values{"AI_AGENT": "mine", "AI_WORKER_ADDRS": "127.0.0.1:8090", "AI_SHARED_SECRET": "x"})
	_, onServer := ParseServe(values{"AI_AGENT": "yours", "AI_PROGRAMS": "mine=x"})
	_, onWorker := ParseWorker(values{"AI_AGENT": "yours", "AI_PROGRAMS": "mine=x", "AI_SHARED_SECRET": "x"})
	for _, err := range []error{onServer, onWorker} {
		if err == nil || !strings.Contains(err.Error(), "master, mine") {
			t.Errorf("got %v", err)
		}
	}
}
