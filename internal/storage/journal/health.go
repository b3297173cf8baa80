package journal

import (
	"errors"
	"fmt"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
)

// manyRejections is how many lobbies must be set aside for the fault to count as the store's own.
// New games would then be played from memory too, so they are refused.
const manyRejections = 3

// health is all that is known to be wrong with the store. The journal's lock guards it.
type health struct {
	failure    error // the last write failed or hung
	catchingUp error // writes go through again, but not all that was promised is stored yet
	restoring  error // memory is being stored again
	fileFault  error // from the last Check
	rejections map[string]rejection

	readFailure error
	readFailed  time.Time

	logged string // the effect that the log has last named
}

// diagnosis is the worst that is wrong. Its zero value says that all is well.
type diagnosis struct {
	cause        error
	effect       string
	refusesGames bool
}

func (j *Journal) diagnose() diagnosis {
	outage := "tables wait until it is back"
	if j.local != nil {
		outage = "games go on from memory, and new ones are refused"
	}
	switch {
	case j.failure != nil:
		return diagnosis{j.failure, outage, true}
	case j.catchingUp != nil:
		return diagnosis{j.catchingUp, outage, true}
	case errors.Is(j.fileFault, store.ErrDetached):
		return diagnosis{j.fileFault, "games go on in a file that the next start will not find, and new ones are refused", true}
	case j.restoring != nil:
		return diagnosis{j.restoring, "what is in memory is being stored again", true}
	case len(j.rejections) > 0 && j.local == nil:
		return diagnosis{j.rejected(), "some tables wait, because their changes are rejected", false}
	case len(j.rejections) > 0:
		return diagnosis{j.rejected(), "some tables go on from memory, because their changes are rejected", len(j.rejections) >= manyRejections}
	case j.fileFault != nil:
		return diagnosis{j.fileFault, "some of what is stored cannot be read", false}
	case j.readFailure != nil:
		return diagnosis{j.readFailure, "reading fails", false}
	}
	return diagnosis{}
}

// rejected names the lobby with the first code.
func (j *Journal) rejected() error {
	first := ""
	for code := range j.rejections {
		if first == "" || code < first {
			first = code
		}
	}
	cause := j.rejections[first].cause
	if j.fileFault != nil {
		cause = j.fileFault // it says what to do
	}
	return fmt.Errorf("%d set aside, such as %s: %w", len(j.rejections), first, cause)
}

// unsafe reports whether what players are shown may not be kept. A shared store holds a commit back
// until it is stored, so there only what is being stored again is at risk.
func (j *Journal) unsafe(d diagnosis) bool {
	if j.local != nil {
		return d.cause != nil
	}
	for _, r := range j.rejections {
		if r.shown {
			return true
		}
	}
	return j.restoring != nil
}

// publish brings the status and the log in line with the journal's health.
func (j *Journal) publish(settled *settlement) {
	d, problem := j.diagnose(), ""
	if d.cause != nil {
		problem = d.effect + ": " + d.cause.Error()
	}
	j.Board.StorageUnsafe.Store(j.unsafe(d))
	j.Board.SetStorageProblem(problem)
	j.Board.StorageSetAside.Store(int64(len(j.rejections)))
	settled.news = j.Board.StorageDegraded.Swap(d.refusesGames) != d.refusesGames

	if d.effect == j.logged {
		return
	}
	if j.logged = d.effect; d.cause == nil {
		j.Log.Info().Msg("storage is back, and the journal has caught up")
		return
	}
	j.Log.Error().Err(d.cause).Int("backlog_bytes", j.backlog()).Msg("storage is degraded: " + d.effect)
}

// fail follows a write that failed or hangs.
func (j *Journal) fail(cause error, settled *settlement) {
	j.failure, j.catchingUp = cause, cause
	if j.local != nil {
		j.flight.promiseAll(settled)
		j.open.promiseAll(settled)
	}
}

// recover follows a write that went through. Commits wait for the store again at once, but storage
// counts as degraded until all that was promised meanwhile is stored too.
func (j *Journal) recover(inTime bool) {
	if inTime || j.open.empty() {
		j.failure = nil
	}
	if j.failure == nil && !j.open.promised {
		j.catchingUp = nil
	}
	if len(j.stale) == 0 {
		j.restoring = nil
	}
}
