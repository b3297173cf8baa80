package loadtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxResultBytes holds the JSON of the longest run, even indented.
const maxResultBytes = 128 << 20

// ReadReport reads the JSON of an earlier run, of this version or an older one. It skips the lines
// around it, which a shell's 2>&1 puts into the same file.
func ReadReport(file io.Reader) (*Report, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxResultBytes))
	if err != nil {
		return nil, err
	}
	var runs []*Report
	for text = bytes.TrimSpace(text); len(text) > 0; text = bytes.TrimSpace(text) {
		if text[0] != '{' {
			_, text, _ = bytes.Cut(text, []byte("\n"))
			continue
		}
		var run Report
		decoder := json.NewDecoder(bytes.NewReader(text))
		if err := decoder.Decode(&run); err != nil {
			return nil, fmt.Errorf("its JSON is cut short or damaged: %w", err)
		}
		if run.Scenario != "" && run.Phases != nil { // and not a line of the log
			runs = append(runs, &run)
		}
		text = text[decoder.InputOffset():]
	}
	switch len(runs) {
	case 0:
		return nil, errors.New(`it holds no result: save one with "wizard loadtest --json … > FILE"`)
	case 1:
		return runs[0], nil
	}
	return nil, fmt.Errorf("it holds %d results: keep only the one to compare with", len(runs))
}

// Comparison sets a run beside an earlier one.
type Comparison struct {
	// These two describe the earlier run, if its file does.
	StartedAt     time.Time `json:"started_at,omitzero"`
	ServerVersion string    `json:"server_version,omitempty"`
	// Caveats say why the two runs may not be comparable.
	Caveats []string `json:"caveats"`
	Figures []Figure `json:"figures"`
}

// Figure is one figure of both runs. Its name is its path in the JSON.
type Figure struct {
	Name   string  `json:"name"`
	Before float64 `json:"before"`
	Now    float64 `json:"now"`
}

// Change is the difference in words.
func (f Figure) Change() string {
	switch {
	case f.Now == f.Before:
		return "same"
	case f.Before == 0:
		return fmt.Sprintf("%+g", f.Now)
	}
	return fmt.Sprintf("%+.1f %%", 100*(f.Now-f.Before)/f.Before)
}

// CompareWith adds a comparison to the report.
func (r *Report) CompareWith(earlier *Report) {
	c := &Comparison{StartedAt: earlier.StartedAt, ServerVersion: printable(earlier.ServerVersion), Caveats: caveats(earlier, r)}
	count := func(name string, before, now int64) {
		c.Figures = append(c.Figures, Figure{name, float64(before), float64(now)})
	}
	// A time of 0 was not measured: nobody moved or returned, or an older version lacks that percentile.
	latency := func(name string, before, now float64) {
		if before > 0 && now > 0 {
			c.Figures = append(c.Figures, Figure{name, before, now})
		}
	}
	latency("latency_ms.p50", earlier.Latency.P50, r.Latency.P50)
	latency("latency_ms.p90", earlier.Latency.P90, r.Latency.P90)
	latency("latency_ms.p95", earlier.Latency.P95, r.Latency.P95)
	latency("latency_ms.p99", earlier.Latency.P99, r.Latency.P99)
	latency("latency_ms.max", earlier.Latency.Max, r.Latency.Max)
	latency("return_ms.p99", earlier.ReturnTime.P99, r.ReturnTime.P99)
	c.Figures = append(c.Figures, Figure{"moves_per_second", movesPerSecond(earlier.Phases), r.MovesPerSecond})
	count("games_started", earlier.GamesStarted, r.GamesStarted)
	count("games_finished", earlier.GamesFinished, r.GamesFinished)
	count("games_refused", earlier.GamesRefused, r.GamesRefused)
	count("errors", earlier.Errors, r.Errors)
	r.Comparison = c
}

func caveats(earlier, now *Report) []string {
	caveats := []string{}
	differs := func(flag string, before, now any) {
		if before != now {
			caveats = append(caveats, printable(fmt.Sprintf("%s was %v, and is now %v", flag, before, now)))
		}
	}
	differs("--scenario", earlier.Scenario, now.Scenario)
	differs("--games", earlier.pacedGames(), now.pacedGames())
	if before := earlier.Load; before != (Load{}) { // older versions do not record it
		differs("--humans", before.Humans, now.Load.Humans)
		differs("--think", millis(before.ThinkMs), millis(now.Load.ThinkMs))
		differs("--duration", millis(before.DurationMs), millis(now.Load.DurationMs))
		differs("--agent", before.Agent, now.Load.Agent)
		differs("--encoding", before.Encoding, now.Load.Encoding)
	}
	if earlier.Interrupted {
		caveats = append(caveats, "the earlier run was interrupted")
	}
	if earlier.GeneratorLimited {
		caveats = append(caveats, "in the earlier run the generator was the limit")
	}
	return caveats
}

func (r *Report) pacedGames() (games int) {
	for _, node := range r.Nodes {
		games += node.Games
	}
	return games
}

// Title names the earlier run.
func (c *Comparison) Title() string {
	title := "Compared with an earlier run"
	if !c.StartedAt.IsZero() {
		title = "Compared with the run of " + c.StartedAt.Format(dateFormat)
	}
	if c.ServerVersion != "" {
		title += ", on server " + c.ServerVersion
	}
	return title
}
