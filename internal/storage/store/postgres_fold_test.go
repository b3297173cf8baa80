package store

import (
	"fmt"
	"testing"
	"time"
)

// playOut stores game 1 with a row for each of its events.
func (s *subject) playOut(code string, events uint32) (epoch uint64) {
	s.t.Helper()
	epoch = s.deal(code, 1, "ann")
	for i := uint32(1); i < events; i++ {
		s.write(&Change{Code: code, Epoch: epoch, Runs: bids(1, i, 1)})
	}
	return epoch
}

func TestPostgresFoldsFinishedGamesAndLeavesRunningOnes(t *testing.T) {
	s := start(t, onPostgres(t))
	s.playOut("RUNS", 5)
	for i := range foldsPerSweep + 1 {
		code := fmt.Sprint("OVER", i)
		s.write(s.finishing(code, s.playOut(code, 3), resultOf(code, 0, 0)))
	}
	s.restart() // whichever node sweeps next does it
	s.sweep(time.Now())
	s.wantRows("events", 5+foldsPerSweep+1)
	s.wantRows("folded", foldsPerSweep+1)
	s.wantRows("unfolded", 0)
	s.wantEvents("OVER0", 1, 3)
	s.wantEvents("RUNS", 1, 5)
	s.sweep(time.Now().Add(2 * time.Hour))
	s.wantRows("folded", 0)
}

func TestAWriteThatArrivesAfterTheFoldChangesNothing(t *testing.T) {
	s := start(t, onPostgres(t))
	epoch := s.playOut("AAAAA", 5)
	s.write(s.finishing("AAAAA", epoch, resultOf("a", 0, 0)))
	s.sweep(time.Now())
	s.write(&Change{Code: "AAAAA", Epoch: epoch, Runs: append(bids(1, 0, 1), bids(1, 3, 1)...)})
	s.wantEvents("AAAAA", 1, 5)
}

func TestAFoldLeavesADamagedGameAsItIs(t *testing.T) {
	for _, damage := range []string{"DELETE FROM events WHERE first = 2", "DELETE FROM events WHERE first = 0", "UPDATE events SET body = 'rot' WHERE first = 2"} {
		s := start(t, onPostgres(t))
		s.write(s.finishing("AAAAA", s.playOut("AAAAA", 5), resultOf("a", 0, 0)))
		s.exec(damage)
		before := s.rows("events")
		s.sweep(time.Now())
		s.wantRows("events", before)
		s.wantRows("unfolded", 0)
	}
}

func TestAGameThatIsStoredAgainReplacesItsFold(t *testing.T) {
	s := start(t, onPostgres(t))
	epoch := s.playOut("AAAAA", 5)
	s.write(s.finishing("AAAAA", epoch, resultOf("a", 0, 0)))
	s.sweep(time.Now())
	s.write(&Change{Code: "AAAAA", Epoch: epoch + 1, Restore: true, Lobby: lobbyOf("AAAAA", "ann"), Runs: bids(1, 0, 2)})
	s.wantEvents("AAAAA", 1, 2)
}

func TestAFoldDoesNotUndoAGameThatWasStoredAgainMeanwhile(t *testing.T) {
	s := start(t, onPostgres(t))
	epoch := s.playOut("AAAAA", 5)
	read, err := s.Runs(t.Context(), "AAAAA", 1)
	s.check(err)
	s.write(&Change{Code: "AAAAA", Epoch: epoch + 1, Restore: true, Lobby: lobbyOf("AAAAA", "ann"), Runs: bids(1, 0, 2)})
	s.write(&Change{Code: "AAAAA", Epoch: epoch + 1, Runs: bids(1, 2, 1)})
	s.check(s.Store.(*postgres).fold(t.Context(), "AAAAA", read))
	s.wantEvents("AAAAA", 1, 3)
}
