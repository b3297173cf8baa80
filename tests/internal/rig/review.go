package rig

import (
	"fmt"
	"net/http"

	"github.com/wizard/wizard/messages"
)

// AskReview asks once for a seat's review of a finished game.
func (s *Site) AskReview(final *messages.GameState, seat int) Answer {
	s.t.Helper()
	return s.Get(fmt.Sprintf("api/results/%s/review?seat=%d", final.GetResult(), seat))
}

// AwaitReview asks until it has the review's JSON.
func (s *Site) AwaitReview(final *messages.GameState, seat int) string {
	s.t.Helper()
	var answer Answer
	Eventually(s.t, "the review is done", func() bool {
		answer = s.AskReview(final, seat)
		return answer.Status != http.StatusAccepted && answer.Header.Get("Retry-After") == ""
	})
	if answer.Status != http.StatusOK {
		s.t.Fatalf("the review gets %d: %s", answer.Status, answer.Body)
	}
	return string(answer.Body)
}
