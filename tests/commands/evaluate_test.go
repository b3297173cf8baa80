package commands

import (
	"reflect"
	"strings"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

type agentReport struct {
	Name                 string    `json:"name"`
	WinRate              float64   `json:"win_rate"`
	MeanScore            float64   `json:"mean_score"`
	BidAccuracy          float64   `json:"bid_accuracy"`
	BidAccuracyByRound   []float64 `json:"bid_accuracy_by_round"`
	DecisionMsMean       float64   `json:"decision_ms_mean"`
	DecisionMsP99        float64   `json:"decision_ms_p99"`
	Decisions, Fallbacks int
}

func evaluate(t *testing.T, cores, args string) []agentReport {
	t.Helper()
	return evaluateWith(t, rig.Settings{"GOMAXPROCS": cores}, args)
}

func evaluateWith(t *testing.T, settings rig.Settings, args string) []agentReport {
	t.Helper()
	stdout, stderr, status := rig.Run(t, settings, strings.Fields("evaluate --json "+args)...)
	reports := decodeLines[struct{ Agents []agentReport }](t, stdout)
	if status != 0 || stderr != "" || len(reports) != 1 {
		t.Fatalf("status %d, output %q, errors %q", status, stdout, stderr)
	}
	return reports[0].Agents
}

func TestEvaluateGivesTheSameResultForTheSameSeed(t *testing.T) {
	run := func(cores, seed string) []agentReport {
		agents := evaluate(t, cores, "--agents search,random,heuristic,random --games 8 --rounds 3 --seed "+seed)
		for i, a := range agents {
			if a.Name == "search" && (a.DecisionMsMean <= 0 || a.DecisionMsP99 < a.DecisionMsMean) {
				t.Errorf("search took %v ms on average and %v at the 99th percentile", a.DecisionMsMean, a.DecisionMsP99)
			}
			agents[i].DecisionMsMean, agents[i].DecisionMsP99 = 0, 0
		}
		return agents
	}
	first := run("1", "5")
	if len(first) != 3 || first[0].Name != "search" || first[1].Name != "random" || len(first[2].BidAccuracyByRound) != 3 {
		t.Fatalf("got %+v", first)
	}
	if again := run("4", "5"); !reflect.DeepEqual(first, again) {
		t.Errorf("one core gives\n%+v, and four\n%+v", first, again)
	}
	if other := run("4", "6"); reflect.DeepEqual(first, other) {
		t.Error("another seed gives the same result")
	}
}

func TestTheHeuristicMakes63PercentOfItsBidsInEveryRound(t *testing.T) {
	rounds := evaluate(t, "2", "--agents heuristic,heuristic,heuristic,heuristic --games 3000 --seed 7")[0].BidAccuracyByRound
	if len(rounds) != 15 {
		t.Fatalf("%d rounds", len(rounds))
	}
	for i, accuracy := range rounds {
		if accuracy < 0.63 || accuracy > 1 {
			t.Errorf("round %d: %.3f", i+1, accuracy)
		}
	}
}

func TestEvaluateRefusesWrongUsage(t *testing.T) {
	for args, cause := range map[string]string{
		"--agents random,random,random --games 1 --special-cards bomb,troll": `unknown card "troll"`,
		"--agents random,random,random --games 1 --special-cards dragon":     "dragon and fairy",
		"--agents random,random,random --games 1 --secret-bids --canadian":   "secret_bids and canadian",
		"--games 4":                                                           "--agents",
		"--agents random,random,random":                                       "--games",
		"--agents random,random --games 4":                                    "3 to 6 seats, not 2",
		"--agents random,random,clever --games 4":                             `unknown agent "clever": choose from random, beginner, heuristic, search, master`,
		"--agents random,random,random --games 1 --record=-":                  "the name of a file",
		"--agents random,random,random --games 0":                             "1 or more",
		"--agents random,random,random --games=1x":                            "--games",
		"--agents random,random,random --games 1 --uneven-bids --hidden-bids": "exclude each other",
	} {
		stdout, stderr, status := rig.Run(t, nil, strings.Fields("evaluate --json "+args)...)
		if status != 2 || stdout != "" || !strings.Contains(stderr, cause) {
			t.Errorf("%s: status %d, output %q, errors %q", args, status, stdout, stderr)
		}
	}
}
