package token

import "testing"

func TestAResultsIDDependsOnTheKeyTheLobbyAndTheGame(t *testing.T) {
	ours, theirs := NewSigner([]byte("ours")), NewSigner([]byte("theirs"))
	id := ours.ResultID("KDF7PQ", 12)
	if again := NewSigner([]byte("ours")).ResultID("KDF7PQ", 12); again != id || len(id) != 26 {
		t.Errorf("one node says %s, and another %s", id, again)
	}
	for _, other := range []string{theirs.ResultID("KDF7PQ", 12), ours.ResultID("KDF7PR", 12), ours.ResultID("KDF7PQ", 13), ours.ResultID("KDF7PQ1", 2)} {
		if other == id {
			t.Errorf("two games share %s", id)
		}
	}
}
