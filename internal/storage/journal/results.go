package journal

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// A game's last move names its result. The journal adds the game's events, which it has in memory anyway,
// and stores the result in the same transaction as that move. So there is one result for each finished
// game, whatever panics or is killed, and none for a game that still runs.

// resultsOf returns the result that a commit brings, or none. The run holds the commit's events.
func (j *Journal) resultsOf(commit *messages.Commit, run store.Run) ([]store.Result, error) {
	last := slices.IndexFunc(commit.Events, func(event *messages.Event) bool { return event.Result != nil })
	if last < 0 {
		return nil, nil
	}
	// The backlog first: whatever leaves it meanwhile is in memory by then.
	runs := slices.DeleteFunc(j.promisedFor(commit.Code).Runs, func(run store.Run) bool { return run.Game != commit.Game })
	j.mu.Lock()
	runs = append(runs, j.memory.runs(commit.Code, commit.Game)...)
	j.mu.Unlock()
	events, err := store.Events(append(runs, run))
	if err != nil {
		j.Log.Error().Err(err).Str("lobby", commit.Code).Msg("a result is stored without its rounds")
	}
	result := proto.CloneOf(commit.Events[last].Result)
	for _, event := range events {
		// Pauses and receipts matter only while the game runs.
		if event.GetPause() == nil {
			result.Events = append(result.Events, &messages.Event{Kind: event.Kind})
		}
	}
	encoded, err := store.NewResult(commit.Game, result)
	return []store.Result{encoded}, err
}

// addResults leaves out those that the list has, and never writes into what a copy of the list holds.
func addResults(results, more []store.Result) []store.Result {
	for _, result := range more {
		if indexOfResult(results, result.ID) < 0 {
			results = append(slices.Clip(results), result)
		}
	}
	return results
}

func indexOfResult(results []store.Result, id string) int {
	return slices.IndexFunc(results, func(result store.Result) bool { return result.ID == id })
}

// Result returns the result of a finished game, also from the backlog, and nil if there is none. It waits for the store.
func (j *Journal) Result(ctx context.Context, id string) (*messages.StoredResult, error) {
	if promised, found := j.promisedResult(id); found {
		return promised.Decode()
	}
	return j.store.Results().Find(ctx, id)
}

// DeleteResult removes a result for good. It waits for the store.
func (j *Journal) DeleteResult(ctx context.Context, id string) (found bool, err error) {
	if _, promised := j.promisedResult(id); promised {
		return false, errors.New("that result is not stored yet: try again when storage is no longer degraded")
	}
	j.mu.Lock()
	j.memory.results = slices.DeleteFunc(j.memory.results, func(r recentResult) bool { return r.ID == id })
	j.mu.Unlock()
	return j.store.Results().Delete(ctx, id)
}

// promisedResult finds a result that players have been shown, and that is not stored yet.
func (j *Journal) promisedResult(id string) (result store.Result, found bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, b := range []*batch{j.aside, j.flight, j.open} {
		if b == nil || !b.promised {
			continue
		}
		for _, e := range b.entries {
			if i := indexOfResult(e.Results, id); i >= 0 && e.promised {
				return e.Results[i], true
			}
		}
	}
	return store.Result{}, false
}

// maxRecentResults take some 4 MB.
const maxRecentResults = 2000

// recentResult is remembered for as long as a lobby that has stopped, so that it can be stored again.
type recentResult struct {
	store.Result
	code string
	at   time.Time
}

func (m *memory) noteResults(change *store.Change, now time.Time) {
	for _, result := range change.Results {
		if !slices.ContainsFunc(m.results, func(r recentResult) bool { return r.ID == result.ID }) {
			m.results = append(m.results[max(0, len(m.results)+1-maxRecentResults):], recentResult{result, change.Code, now})
		}
	}
}

func (m *memory) recentResults(code string) (results []store.Result) {
	for _, recent := range m.results {
		if recent.code == code {
			results = append(results, recent.Result)
		}
	}
	return results
}
