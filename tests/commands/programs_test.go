package commands

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/tests/internal/rig"
)

// python returns the command that runs one of the project's scripts, for AI_PROGRAMS.
func python(t *testing.T, script string, args ...string) string {
	words := append([]string{rig.Program(t, "python3"), filepath.Join(rig.Root(t), script)}, args...)
	return "'" + strings.Join(words, "' '") + "'"
}

func TestTheExampleBotBeatsRandomUnderEveryHouseRule(t *testing.T) {
	t.Parallel()
	settings := rig.Settings{"AI_PROGRAMS": "mine=" + python(t, "examples/bot.py")}
	for _, rule := range []string{"--uneven-bids", "--hidden-bids", "--quick"} {
		agents := evaluateWith(t, settings, "--agents mine,random,random,random --games 4 "+rule)
		if mine := agents[0]; mine.Fallbacks != 0 || mine.Decisions < 200 || mine.MeanScore < agents[1].MeanScore+100 {
			t.Errorf("%s: %+v", rule, agents)
		}
	}
}

func TestTheExampleLearnerTrainsOnARecordAndBeatsTheExampleBot(t *testing.T) {
	t.Parallel()
	games, model := filepath.Join(t.TempDir(), "games.jsonl"), filepath.Join(t.TempDir(), "model.json")
	evaluate(t, "2", "--agents heuristic,heuristic,heuristic,heuristic --games 40 --record "+games)
	train := exec.Command(rig.Program(t, "python3"), filepath.Join(rig.Root(t), "examples/learner.py"), "train", games, model)
	if output, err := train.CombinedOutput(); err != nil || !strings.Contains(string(output), "from 600 rounds") {
		t.Fatalf("%v: %s", err, output)
	}
	settings := rig.Settings{"AI_PROGRAMS": "learner=" + python(t, "examples/learner.py", "play", model) + ";mine=" + python(t, "examples/bot.py")}
	agents := evaluateWith(t, settings, "--agents learner,mine,learner,mine --games 8 --seed 2")
	if learner := agents[0]; learner.Fallbacks != 0 || learner.MeanScore < agents[1].MeanScore+50 {
		t.Errorf("%+v", agents)
	}
}

func TestTheExamplesLearnAndPlayTheVariants(t *testing.T) {
	t.Parallel()
	const variants = " --special-cards All --secret-bids --forehead --tournament"
	games, model := filepath.Join(t.TempDir(), "games.jsonl"), filepath.Join(t.TempDir(), "model.json")
	evaluate(t, "2", "--agents heuristic,heuristic,heuristic,heuristic --games 20 --record "+games+variants)
	const options = `"options":{"secret_bids":true,"forehead":true,"tournament":true,` +
		`"special_cards":["dragon","fairy","bomb","werewolf","juggler","cloud","shapeshifter"]}`
	if lines := strings.Count(string(rulestest.Must(os.ReadFile(games))), options); lines != 200 {
		t.Errorf("%d of 200 rounds have the options", lines)
	}
	if _, stderr, status := rig.Run(t, nil, "replay", games); status != 0 {
		t.Errorf("replay: %s", stderr)
	}
	train := exec.Command(rig.Program(t, "python3"), filepath.Join(rig.Root(t), "examples/learner.py"), "train", games, model)
	if output, err := train.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	settings := rig.Settings{"AI_PROGRAMS": "learner=" + python(t, "examples/learner.py", "play", model) + ";mine=" + python(t, "examples/bot.py")}
	agents := evaluateWith(t, settings, "--agents learner,mine,random,random --games 4 --seed 2"+variants)
	for _, example := range agents[:2] {
		if example.Fallbacks != 0 || example.MeanScore < agents[2].MeanScore+100 {
			t.Errorf("%+v", agents)
		}
	}
}

func TestSelfPlayRecordsTheSameGamesForTheSameSeed(t *testing.T) {
	t.Parallel()
	gambler := filepath.Join(t.TempDir(), "gambler.py")
	if err := os.WriteFile(gambler, []byte(`import json, random, sys
for request in map(json.loads, sys.stdin):
    print(json.dumps({"id": request["id"], "move": random.Random(request["seed"]).choice(request["legal"])}))
`), 0o600); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "games.jsonl")
	record := func(cores, seed string) string {
		evaluateWith(t, rig.Settings{"GOMAXPROCS": cores, "AI_PROGRAMS": fmt.Sprintf("a='%s' '%s'", rig.Program(t, "python3"), gambler)},
			"--agents a,a,a --games 7 --rounds 4 --record "+file+" --seed "+seed)
		return string(rulestest.Must(os.ReadFile(file)))
	}
	first := record("1", "5")
	if strings.Count(first, `"names":["a","a","a"]`) != 28 {
		t.Fatalf("want 28 rounds with their agents, got\n%s", first)
	}
	if stdout, stderr, status := rig.Run(t, nil, "replay", file); status != 0 || strings.Count(stdout, "\n") != 28 {
		t.Errorf("replay: status %d, output %q, errors %q", status, stdout, stderr)
	}
	if record("3", "5") != first {
		t.Error("three cores give other games than one")
	}
	if record("1", "6") == first {
		t.Error("another seed gives the same games")
	}
}

func TestEvaluateCountsTheMovesThatAProgramFailedToMake(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	settings := rig.Settings{"GOMAXPROCS": "1", "AI_PROGRAMS": "mine=" + python(t, "tests/workers/testdata/faulty.py", "crashes", folder)}
	stdout, stderr, status := rig.Run(t, settings, strings.Fields("evaluate --json --agents mine,random,random --games 3 --rounds 3")...)
	if status != 0 || !strings.Contains(stdout, `"fallbacks":1}`) ||
		!strings.Contains(stderr, "the model has a bug") || !strings.Contains(stderr, "the heuristic made 1 of its") {
		t.Errorf("status %d, output %q, errors %q", status, stdout, stderr)
	}
	if _, err := os.Stat(filepath.Join(folder, "crashes.saved")); err != nil {
		t.Error("the program had no time to save at the end of its input")
	}
}

func TestEvaluateFailsWhenTheHeuristicMadeMostOfAProgramsMoves(t *testing.T) {
	t.Parallel()
	settings := rig.Settings{"AI_PROGRAMS": "mine=" + python(t, "tests/workers/testdata/faulty.py", "never_starts", t.TempDir())}
	stdout, stderr, status := rig.Run(t, settings, strings.Fields("evaluate --agents mine,random,random --games 1 --rounds 1")...)
	if status != 1 || !strings.Contains(stdout, "mine") || !strings.Contains(stderr, "the heuristic made 2 of its 2 moves") {
		t.Errorf("status %d, output %q, errors %q", status, stdout, stderr)
	}
}

func TestEvaluateRefusesAProgramThatIsMissingAndKeepsTheRecord(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "games.jsonl")
	if err := os.WriteFile(file, []byte(round), 0o600); err != nil {
		t.Fatal(err)
	}
	_, stderr, status := rig.Run(t, rig.Settings{"AI_PROGRAMS": "mine=pyhton3 bot.py"}, "evaluate", "--agents=mine,mine,mine", "--games=1", "--record", file)
	if status != 2 || !strings.Contains(stderr, `"pyhton3"`) || string(rulestest.Must(os.ReadFile(file))) != round {
		t.Errorf("status %d, errors %q", status, stderr)
	}
}

func TestEvaluateWaitsForAProgramToLoadAndStartsNoOther(t *testing.T) {
	t.Parallel()
	mark := filepath.Join(t.TempDir(), "started")
	settings := rig.Settings{
		"GOMAXPROCS": "1", "AI_DECISION_TIMEOUT": "100ms",
		"AI_PROGRAMS": fmt.Sprintf(`slow=sh -c 'sleep 0.3; exec "$0" "$1"' %s; spare=touch '%s'`, python(t, "examples/bot.py"), mark),
	}
	if slow := evaluateWith(t, settings, "--agents slow,random,random --games 3 --rounds 2")[0]; slow.Fallbacks != 0 {
		t.Errorf("%+v", slow)
	}
	if _, err := os.Stat(mark); err == nil {
		t.Error("a program that has no seat was started")
	}
}
