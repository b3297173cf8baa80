package journal

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// lastMove ends game 1 with a result that has the lobby's code for its id.
func lastMove(code string, epoch uint64, number int) *messages.Commit {
	commit := move(code, epoch, number)
	commit.Events[0].Receipt, commit.Events[0].Result = 77, &messages.StoredResult{Id: code, FinishedMs: time.Now().UnixMilli()}
	return commit
}

// wantResult expects the journal to show a result of so many moves, or with 0 none, and the store to have it or not.
func (d *harness) wantResult(id string, moves int, stored bool) {
	d.t.Helper()
	shown, shownErr := d.Result(d.t.Context(), id)
	kept, keptErr := d.disk.Results().Find(d.t.Context(), id)
	if err := errors.Join(shownErr, keptErr); err != nil || (kept != nil) != stored || (shown != nil) != (moves > 0) {
		d.t.Fatalf("the journal shows %v, and the store has %v; error %v", shown, kept, err)
	}
	d.checkMoves(&messages.GameLoaded{Events: shown.GetEvents()}, moves)
	for _, event := range shown.GetEvents() {
		if event.Receipt != 0 || event.Result != nil {
			d.t.Fatalf("the result keeps %v", event)
		}
	}
}

// afterOneMove runs a test in virtual time, with a game that has begun under the code AAAAA.
func afterOneMove(t *testing.T, shared bool, test func(d *harness, epoch uint64)) {
	synctest.Test(t, func(t *testing.T) {
		d := open(t, setup{shared: shared})
		epoch := d.seat("AAAAA", "ann")
		d.commit(move("AAAAA", epoch, 0))
		test(d, epoch)
	})
}

func TestAResultIsServedFromTheBacklogWhileTheDiskFails(t *testing.T) {
	afterOneMove(t, false, func(d *harness, epoch uint64) {
		d.disk.set(func() error { return errors.New("the disk is full") })
		d.commit(move("AAAAA", epoch, 1))
		d.commit(lastMove("AAAAA", epoch, 2))
		d.wantResult("AAAAA", 3, false)
		if _, err := d.DeleteResult(t.Context(), "AAAAA"); err == nil {
			d.t.Error("a result that will still be stored is said to be deleted")
		}
		d.disk.heal()
		d.awaitDegraded(false)
		d.wantResult("AAAAA", 3, true)
	})
}

func TestAGameEndsEvenIfItsResultIsRejected(t *testing.T) {
	for _, shared := range []bool{false, true} {
		afterOneMove(t, shared, func(d *harness, epoch uint64) {
			d.disk.reject.Store(new(func(c *store.Change) bool { return len(c.Results) > 0 }))
			d.commit(lastMove("AAAAA", epoch, 1))
			d.commit(row("AAAAA", epoch, "ann"))
			d.wantResult("AAAAA", 2, false)
			d.disk.heal()
			time.Sleep(2 * retryEvery)
			d.wantResult("AAAAA", 2, true)
		})
	}
}

func TestThereIsNoResultWhileASharedStoreRejectsTheLastMove(t *testing.T) {
	afterOneMove(t, true, func(d *harness, epoch uint64) {
		d.disk.reject.Store(new(func(c *store.Change) bool { return len(c.Runs) > 0 }))
		d.send(lastMove("AAAAA", epoch, 1))
		time.Sleep(2 * retryEvery)
		d.wantResult("AAAAA", 0, false)
		d.disk.heal()
		d.commit(lastMove("AAAAA", epoch, 1))
		d.wantResult("AAAAA", 2, true)
	})
}

func TestAResultThatTheStoreHasLostIsStoredAgainUnlessItWasDeleted(t *testing.T) {
	afterOneMove(t, false, func(d *harness, epoch uint64) {
		d.commit(lastMove("AAAAA", epoch, 1))
		d.commit(lastMove("BBBBB", d.seat("BBBBB", "ben"), 0))
		_, lostErr := d.disk.Results().Delete(t.Context(), "AAAAA")
		_, deleteErr := d.DeleteResult(t.Context(), "BBBBB")
		if err := errors.Join(lostErr, deleteErr); err != nil {
			d.t.Fatal(err)
		}
		d.update(func(*settlement) { d.wentBack(store.ErrWentBack) })
		d.awaitDegraded(false)
		d.wantResult("AAAAA", 2, true)
		d.wantResult("BBBBB", 0, false)
	})
}
