package main

import (
	"maps"
	"time"

	"github.com/wizard/wizard/internal/app/loadtest"
)

// trial is one server and one load test against it.
type trial struct {
	name     string
	settings settings
	// limits put the server in a cgroup, unless they are zero.
	limits limits
	// load has no games if the server is to be measured idle.
	load loadtest.Options
	// tls has the server speak HTTPS itself.
	tls bool
	// kill sends SIGKILL soon after the ramp, and starts the server again.
	kill bool
	// leaks also samples the heap, goroutines and open files, which costs the server a little.
	leaks bool
	// coach reports on the bots and the coach, and reviews is how many are asked for at once after the ramp.
	coach   bool
	reviews int
}

type settings = map[string]string

func with(base, more settings) settings {
	all := settings{}
	maps.Copy(all, base)
	maps.Copy(all, more)
	return all
}

var (
	// Each game has a source address of its own, so the limits for an address keep their defaults.
	raised    = settings{"MAX_ACTIVE_GAMES": "20000", "MAX_LOBBIES": "20000", "MAX_CONNECTIONS": "20000"}
	unlimited = settings{"MAX_ACTIVE_GAMES": "1000000", "MAX_LOBBIES": "1000000", "MAX_CONNECTIONS": "1000000"}
	container = limits{cores: 1, megabytes: 512}
)

var cases = map[string][]trial{
	"paced":      {paced("paced", false)},
	"paced-json": {paced("paced-json", true)},
	"full": {{
		name: "full",
		// The point is to use all the CPU there is, which is no reason to refuse a rematch.
		settings: with(raised, settings{"TRICK_PAUSE": "0", "MESSAGE_RATE": "100000", "MESSAGE_BURST": "100000", "LOAD_FORCE_LEVEL": "normal"}),
		load:     loadtest.Options{Games: 30, Humans: 4, Ramp: 2 * time.Second, Duration: 15 * time.Second},
	}},
	"large":     {{name: "large", settings: raised, limits: container, load: withBots(10_000, 60*time.Second, 40*time.Second)}},
	"larger":    {{name: "larger", settings: raised, limits: container, load: withBots(15_000, 90*time.Second, 40*time.Second)}},
	"large-tls": {overTLS(trial{name: "large-tls", settings: raised, limits: container, load: withBots(10_000, 60*time.Second, 40*time.Second)})},
	"squeezed":  {{name: "squeezed", settings: unlimited, limits: limits{cores: 0.3, megabytes: 256}, load: withBots(15_000, 45*time.Second, 30*time.Second)}},
	"kill":      {{name: "kill", settings: raised, kill: true, load: withBots(10_000, 30*time.Second, 40*time.Second)}},
	"idle":      {idle},
	"scaling": {
		idle,
		{name: "scaling-100", settings: raised, limits: container, load: withBots(100, 5*time.Second, 20*time.Second)},
		{name: "scaling-1000", settings: raised, limits: container, load: withBots(1000, 5*time.Second, 20*time.Second)},
		{name: "scaling-10000", settings: raised, limits: container, load: withBots(10_000, 60*time.Second, 20*time.Second)},
	},
	"soak": {{
		name: "soak", leaks: true,
		settings: with(raised, settings{"AI_MOVE_DELAY": "0.1", "TRICK_PAUSE": "0.1", "LOBBY_CREATE_RATE": "1000"}),
		load: loadtest.Options{Games: 50, Humans: 2, Agent: "heuristic", Rounds: 3, Fresh: true, Think: 100 * time.Millisecond,
			Ramp: 5 * time.Second, Duration: 30 * time.Minute},
	}},
	"flood": {disturbed("flood", loadtest.Flood, 1, "127.2.0.1")},
	"storm": {
		disturbed("storm-one-address", loadtest.Storm, 1000, "127.2.0.1"),
		disturbed("storm-many-addresses", loadtest.Storm, 1000, "127.2.0.0/16"),
	},
	// Each socket of a storm shakes hands anew about once a second, which is more than the server computes.
	"handshakes": {
		overTLS(disturbed("handshakes-one-address", loadtest.Storm, 2000, "127.2.0.1")),
		overTLS(disturbed("handshakes-many-addresses", loadtest.Storm, 2000, "127.2.0.0/16")),
	},
	"reviews":  {reviewed("reviews-none", 0), reviewed("reviews-100", 100)},
	"overload": {disturbed("overload", loadtest.Overload, 500, "127.2.0.0/16")},
}

var idle = trial{name: "idle", load: loadtest.Options{Duration: 20 * time.Second}}

// paced has no pause after a trick, so that a table makes a move every 2 s.
func paced(name string, json bool) trial {
	return trial{name: name, settings: with(raised, settings{"TRICK_PAUSE": "0"}),
		load: loadtest.Options{Games: 1000, Humans: 4, JSON: json, Think: 2 * time.Second, Ramp: 10 * time.Second, Duration: 30 * time.Second}}
}

func overTLS(t trial) trial {
	t.tls = true
	return t
}

func withBots(games int, ramp, duration time.Duration) loadtest.Options {
	return loadtest.Options{Games: games, Humans: 1, Agent: "heuristic", Think: 1500 * time.Millisecond, Ramp: ramp, Duration: duration}
}

// reviewed has games whose bots search, on one core.
func reviewed(name string, reviews int) trial {
	return trial{name: name, settings: raised, limits: container, coach: true, reviews: reviews,
		load: loadtest.Options{Games: 100, Humans: 2, Agent: "search", Think: 400 * time.Millisecond, Ramp: 5 * time.Second, Duration: 40 * time.Second}}
}

// disturbed runs against the default settings, whose capacity is 50 games and 500 connections.
func disturbed(name, scenario string, crowd int, from string) trial {
	return trial{name: name, load: loadtest.Options{Scenario: scenario, Games: 30, Humans: 4, Think: 400 * time.Millisecond,
		Crowd: crowd, CrowdFrom: from, Ramp: 2 * time.Second, Duration: 30 * time.Second}}
}
