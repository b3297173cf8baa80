package loadtest

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func validOptions() Options {
	return Options{URL: "http://localhost:8080", Scenario: Steady, Games: 10, Humans: 2, Think: time.Second, Duration: 3 * time.Second, Patience: time.Minute}
}

func TestBadOptionsNameTheirFlag(t *testing.T) {
	if err := validOptions().Validate(); err != nil {
		t.Fatal(err)
	}
	for flag, spoil := range map[string]func(*Options){
		"--url":        func(o *Options) { o.URL = "localhost:8080" },
		"--games":      func(o *Options) { o.Games = 0 },
		"--humans":     func(o *Options) { o.Humans = 5 },
		"--rounds":     func(o *Options) { o.Rounds = 16 },
		"--scenario":   func(o *Options) { o.Scenario = "riot" },
		"--agent":      func(o *Options) { o.Agent = "the oracle" },
		"--duration":   func(o *Options) { o.Duration = 0 },
		"--ramp":       func(o *Options) { o.Ramp = 25 * time.Hour },
		"--from":       func(o *Options) { o.From = "127.1.0.0/33" },
		"--crowd-from": func(o *Options) { o.CrowdFrom = "home" },
		"--nodes":      func(o *Options) { o.Nodes = []string{"a:1", "a:1"} },
	} {
		o := validOptions()
		spoil(&o)
		if err := o.Validate(); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s: got %v", flag, err)
		}
	}
}

func TestGamesAreShared(t *testing.T) {
	for _, c := range []struct {
		scenario     string
		games, nodes int
		want         string // each node's first game + games / crowd
	}{
		{Steady, 10, 0, "0+10/0 "},
		{Steady, 10, 3, "0+4/0 4+3/0 7+3/0 "},
		{Steady, 1, 2, "0+1/0 1+0/0 "},
		{Reconnect, 4, 2, "0+2/0 2+2/0 "},
		{Overload, 10, 1, "0+10/100 "},
		{Storm, 10, 3, "0+5/0 5+5/0 10+0/1000 "},
	} {
		got := ""
		for _, plan := range (Options{Scenario: c.scenario, Games: c.games, Nodes: make([]string, c.nodes)}).plans() {
			got += fmt.Sprintf("%d+%d/%d ", plan.FirstGame, plan.Games, plan.Crowd)
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestSocketURL(t *testing.T) {
	for given, want := range map[string]string{
		"http://localhost:8080":          "ws://localhost:8080/ws",
		"ws://localhost:8080/ws":         "ws://localhost:8080/ws",
		" HTTPS://example.org/wizard/ ":  "wss://example.org/wizard/ws",
		"wss://example.org/news/ws/":     "wss://example.org/news/ws",
		"https://example.org/news#ABCDE": "wss://example.org/news/ws",
	} {
		if got, err := socketURL(given); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v", given, got, err)
		}
	}
}

func TestSourcesGoRoundTheirRange(t *testing.T) {
	for _, c := range []struct {
		text string
		n    int
		want string
	}{
		{"", 5, "invalid IP"}, {"127.2.0.1", 5, "127.2.0.1"}, {"127.1.0.0/16", 0, "127.1.0.1"}, {"127.1.0.9/16", 256, "127.1.1.1"},
		{"127.1.0.0/30", 1, "127.1.0.2"}, {"127.1.0.0/30", 2, "127.1.0.1"}, {"fd00::/64", 255, "fd00::100"},
	} {
		if s, err := parseSources("--from", c.text); err != nil || s.pick(c.n).String() != c.want {
			t.Errorf("%+v: got %v, %v", c, s.pick(c.n), err)
		}
	}
}

func TestTicksEndWithTheirPhase(t *testing.T) {
	s, got := newSchedule(Flood, 1500*time.Millisecond, 3*time.Second), ""
	for i := range 6 {
		phase, end := s.tick(i)
		got += fmt.Sprint(phase, " ", end, ", ")
	}
	if want := "ramp 1s, ramp 1.5s, quiet 2.5s, disturbed 3.5s, disturbed 4.5s, leaving 5.5s, "; got != want {
		t.Errorf("got %s", got)
	}
	if phase, _ := newSchedule(Steady, 0, time.Second).tick(0); phase != PhaseSteady {
		t.Errorf("without a ramp, the run begins with %s", phase)
	}
}
