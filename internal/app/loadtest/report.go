package loadtest

import (
	"cmp"
	"encoding/json"
	"math"
	"time"
)

// Report is the result of a run, and its JSON form is that of `wizard loadtest --json`.
//
// It covers the whole run, the ramp included. Games, refusals and errors include the crowd's. Moves,
// latency and returns are those of the paced games alone.
type Report struct {
	URL       string    `json:"url"`
	Scenario  string    `json:"scenario"`
	Load      Load      `json:"load"`
	StartedAt time.Time `json:"started_at"`
	// ServerVersion is what the players were welcomed with. If they met several, it lists them.
	ServerVersion string  `json:"server_version"`
	Verdict       Verdict `json:"verdict"`

	GamesStarted int64 `json:"games_started"`
	// GamesRefused counts a game once, however often it was refused. It may have started later.
	GamesRefused  int64 `json:"games_refused"`
	GamesFinished int64 `json:"games_finished"`
	// Moves are the scripted players', and TableMoves include the bots'.
	Moves      int64 `json:"moves"`
	TableMoves int64 `json:"table_moves"`
	// MovesPerSecond is of TableMoves, after the ramp.
	MovesPerSecond float64 `json:"moves_per_second"`
	Pings          int64   `json:"pings"`
	Errors         int64   `json:"errors"`
	Latency        Latency `json:"latency_ms"`
	// LongestStandstill is the longest time between two moves of a game, thinking included, as any player saw them.
	LongestStandstill float64 `json:"longest_standstill_ms"`

	Refusals   map[string]int64 `json:"refusals"`
	ErrorKinds map[string]int64 `json:"error_kinds"`
	// Problems are the first few errors, in words.
	Problems []string `json:"problems"`

	// ConnectionsLost leaves out the sockets that players dropped on purpose.
	ConnectionsLost int64   `json:"connections_lost"`
	Returns         int64   `json:"returns"`
	ReturnsFailed   int64   `json:"returns_failed"`
	ReturnTime      Latency `json:"return_ms"`

	Phases []Phase      `json:"phases"`
	Crowd  *Crowd       `json:"crowd,omitempty"`
	Nodes  []NodeReport `json:"nodes"`
	// GeneratorLimited says that the latency is in good part a load node's own.
	GeneratorLimited bool `json:"generator_limited"`
	Interrupted      bool `json:"interrupted"`

	Comparison *Comparison `json:"comparison,omitempty"`
	Timeline   []Point     `json:"timeline"`
}

// Load is the part of the Options that a reader needs to compare two runs.
type Load struct {
	Games      int    `json:"games"`
	Humans     int    `json:"humans"`
	ThinkMs    int64  `json:"think_ms"`
	RampMs     int64  `json:"ramp_ms"`
	DurationMs int64  `json:"duration_ms"`
	Agent      string `json:"agent"`
	Encoding   string `json:"encoding"`
}

func (o Options) load() Load {
	load := Load{Games: o.Games, Humans: o.Humans, ThinkMs: o.Think.Milliseconds(), RampMs: o.Ramp.Milliseconds(),
		DurationMs: o.Duration.Milliseconds(), Agent: cmp.Or(o.Agent, "default"), Encoding: "binary"}
	if o.JSON {
		load.Encoding = "json"
	}
	return load
}

// Latency is in milliseconds.
type Latency struct {
	P50 float64 `json:"p50"`
	P90 float64 `json:"p90"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

func (h histogram) latency() Latency {
	at := func(percent float64) float64 { return float64(h.ValueAtQuantile(percent)) / 1000 }
	return Latency{P50: at(50), P90: at(90), P95: at(95), P99: at(99), Max: float64(h.Max()) / 1000}
}

// Phase is the paced games during one phase. The last includes the answers that came after its end.
type Phase struct {
	Name       string  `json:"name"`
	Seconds    float64 `json:"seconds"`
	Moves      int64   `json:"moves"`
	TableMoves int64   `json:"table_moves"`
	Latency    Latency `json:"latency_ms"`
}

// movesPerSecond leaves the ramp out, unless the run ended in it.
func movesPerSecond(phases []Phase) float64 {
	if len(phases) > 1 && phases[0].Name == PhaseRamp {
		phases = phases[1:]
	}
	var moves, seconds float64
	for _, phase := range phases {
		moves, seconds = moves+float64(phase.TableMoves), seconds+phase.Seconds
	}
	if seconds <= 0 {
		return 0
	}
	return round(moves/seconds, 1)
}

// Crowd is what became of the disturbance.
type Crowd struct {
	Size          int              `json:"size"`
	GamesStarted  int64            `json:"games_started"`
	GamesRefused  int64            `json:"games_refused"`
	Moves         int64            `json:"moves"`
	Latency       Latency          `json:"latency_ms"`
	Connections   int64            `json:"connections"`
	FloodMessages int64            `json:"flood_messages"`
	Refusals      map[string]int64 `json:"refusals"`
}

// NodeReport is one node's share.
type NodeReport struct {
	Address string `json:"address"`
	// Players is the most that it had at a time, and Games how many paced games it was given.
	Players int   `json:"players"`
	Games   int   `json:"games"`
	Moves   int64 `json:"moves"`
	// CPU is the mean share of its cores or quota, and Lag how late its own timers and moves were.
	CPU float64 `json:"cpu"`
	Lag Latency `json:"lag_ms"`
	// Limit says why this node was the limit, if it was.
	Limit string `json:"limit,omitempty"`
	// Lost says when and why the node dropped out, if it did.
	Lost string `json:"lost,omitempty"`
}

// Point is about one second of a run, on all nodes.
type Point struct {
	// At is its end, as the time since the start.
	At    time.Duration `json:"-"`
	Phase string        `json:"phase"`
	// Running counts the paced games, and Away their players who are on the way back to a seat.
	Running       int64   `json:"games"`
	CrowdRunning  int64   `json:"crowd_games"`
	Away          int64   `json:"away"`
	Moves         int64   `json:"moves"`
	TableMoves    int64   `json:"table_moves"`
	Refusals      int64   `json:"refusals"`
	Errors        int64   `json:"errors"`
	Latency       Latency `json:"latency_ms"`
	Returns       int64   `json:"returns"`
	ReturnsFailed int64   `json:"returns_failed"`
	ReturnTime    Latency `json:"return_ms"`
	// Lag is the 99th percentile of the nodes' own lateness, in milliseconds.
	Lag float64 `json:"lag_ms"`
	// Level is one of Levels.
	Level string `json:"level"`
}

// MarshalJSON gives At in seconds.
func (p Point) MarshalJSON() ([]byte, error) {
	type fields Point // without this method
	return json.Marshal(struct {
		Seconds float64 `json:"seconds"`
		fields
	}{round(p.At.Seconds(), 3), fields(p)})
}

func round(x float64, digits int) float64 {
	return math.Round(x*math.Pow10(digits)) / math.Pow10(digits)
}
