package token

import (
	"strings"
	"testing"
	"time"
)

func TestATokenNamesItsPlayerAndTime(t *testing.T) {
	signer, now := NewSigner([]byte("key")), time.UnixMilli(1_800_000_000_123)
	token, player := signer.Issue(now)
	if got, issued, ok := signer.Check(token); !ok || got != player || !issued.Equal(now) {
		t.Errorf("checked as %q, %v, %v", got, issued, ok)
	}
	if other, otherPlayer := signer.Issue(now); other == token || otherPlayer == player {
		t.Error("two tokens are the same")
	}
}

func TestOnlyTheTokenItselfPasses(t *testing.T) {
	signer := NewSigner([]byte("key"))
	token, player := signer.Issue(time.Now())
	foreign, _ := NewSigner([]byte("another key")).Issue(time.Now())
	forgeries := []string{"", player, foreign, token + "A", token[1:], strings.Repeat("\n", len(token))}
	for i := range token {
		swap := "A"
		if token[i] == 'A' {
			swap = "B"
		}
		forgeries = append(forgeries, token[:i]+swap+token[i+1:])
	}
	for _, forgery := range forgeries {
		if _, _, ok := signer.Check(forgery); ok {
			t.Errorf("%q passes", forgery)
		}
	}
}
