package store

import (
	"errors"
	"strings"
	"testing"
)

// snapshot returns a function that takes the database back to now.
func (s *subject) snapshot() (goBack func()) {
	var save, back string
	for table := range strings.FieldsSeq("secrets lobbies games events") {
		save += strings.ReplaceAll("CREATE TABLE earlier_# AS TABLE #;", "#", table)
		back += strings.ReplaceAll("DELETE FROM #; INSERT INTO # TABLE earlier_#;", "#", table)
	}
	s.exec(save)
	return func() { s.exec(back) }
}

func (s *subject) wantWentBack(changes ...*Change) {
	s.t.Helper()
	if _, err := s.Write(s.t.Context(), Batch{Changes: changes}); !errors.Is(err, ErrWentBack) {
		s.t.Fatalf("the write says %v", err)
	}
}

func TestNothingIsWrittenBehindAGap(t *testing.T) {
	s := start(t, onPostgres(t))
	epoch := s.deal("AAAA", 2)
	goBack := s.snapshot()
	s.write(&Change{Code: "AAAA", Epoch: epoch, Runs: bids(1, 2, 1)})
	goBack()

	s.wantWentBack(&Change{Code: "AAAA", Epoch: epoch, Runs: bids(1, 3, 1)})
	s.wantEvents("AAAA", 1, 2)
	s.write(&Change{Code: "AAAA", Epoch: epoch, Restore: true, Runs: bids(1, 0, 4)})
	s.wantEvents("AAAA", 1, 4)
}

func TestTheLatestOwnerGetsALobbyBack(t *testing.T) {
	url := onPostgres(t).URL
	first, second := joined(t, url, "a"), joined(t, url, "b")
	old := first.deal("AAAA", 2, "ann")
	goBack := first.snapshot()
	first.write(&Change{Code: "AAAA", Epoch: old, Release: true})
	latest := second.claim("AAAA", false).Epoch
	second.write(&Change{Code: "AAAA", Epoch: latest, Runs: bids(1, 2, 1)})
	goBack()
	first.wantWentBack()
	second.wantWentBack()

	// For a moment the database believes the first, which plays on from the older state.
	// Its first commit reaches past the end of the second's game, as a move with a deal does.
	first.write(&Change{Code: "AAAA", Epoch: old, Runs: bids(1, 2, 2)})
	first.write(&Change{Code: "AAAA", Epoch: old, Runs: bids(1, 4, 1)})
	second.write(&Change{Code: "AAAA", Epoch: latest, Restore: true, Lobby: lobbyOf("AAAA", "bob"), Runs: bids(1, 0, 3)})
	if fenced := first.write(&Change{Code: "AAAA", Epoch: old, Restore: true, Lobby: lobbyOf("AAAA", "ann")}); len(fenced) != 1 {
		t.Error("the earlier owner was not fenced")
	}
	first.wantEvents("AAAA", 1, 3)
	first.wantSeats("bob", "AAAA")
	if first.owner("AAAA") != "b:1" {
		t.Error("the lobby has the wrong owner")
	}
}

func TestALobbysEpochRisesEvenIfTheSequenceHasGoneBack(t *testing.T) {
	s := start(t, onPostgres(t))
	s.write(&Change{Code: "AAAA", Epoch: 1000, Restore: true, Lobby: lobbyOf("AAAA", "ann")})
	if epoch := s.claim("AAAA", false).Epoch; epoch <= 1000 {
		t.Errorf("the new owner has epoch %d, so the earlier one could take the lobby back", epoch)
	}
}

func TestMarksOfEndedServersDoNotPileUp(t *testing.T) {
	s := start(t, onPostgres(t))
	s.restart()
	s.restart()
	if rows := s.rows("secrets"); rows != 2 {
		t.Errorf("%d rows for the key and one mark", rows)
	}
}
