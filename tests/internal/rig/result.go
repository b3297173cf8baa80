package rig

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/wizard/wizard/messages"
)

// Answer is a response that has been read.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Get asks a route, which may have a query, with headers given as name and value.
func (s *Site) Get(route string, headers ...string) Answer {
	s.t.Helper()
	route, query, _ := strings.Cut(route, "?")
	request, err := http.NewRequest(http.MethodGet, s.URL(route)+"?"+query, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := s.client().Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return Answer{response.StatusCode, response.Header, body}
}

// Result is the answer of /api/results/ID.
type Result struct {
	Names      []string          `json:"names"`
	Bots       []bool            `json:"bots"`
	Options    map[string]any    `json:"options"`
	FinishedAt time.Time         `json:"finished_at"`
	Scores     []int32           `json:"scores"`
	Places     []int32           `json:"places"`
	ExactBids  []int             `json:"exact_bids"`
	Rounds     []json.RawMessage `json:"rounds"`
}

// ResultOf fetches a finished game's result, and fails the test unless it has that game's rounds and scores.
func (s *Site) ResultOf(final *messages.GameState) (result Result) {
	s.t.Helper()
	answer := s.Get("api/results/" + final.GetResult())
	if err := json.Unmarshal(answer.Body, &result); err != nil || answer.Status != http.StatusOK {
		s.t.Fatalf("the result %q gets %d: %s", final.GetResult(), answer.Status, answer.Body)
	}
	sameScore := func(score int32, seat *messages.GameSeat) bool { return score == seat.Score }
	if len(result.Rounds) != int(final.Rounds) || !slices.EqualFunc(result.Scores, final.Seats, sameScore) {
		s.t.Fatalf("the game ended with %v, and its result is %s", final, answer.Body)
	}
	return result
}
