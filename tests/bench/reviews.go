package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// coachFigures say what became of the reviews, and of the bots' moves beside them.
type coachFigures struct {
	Asked    int     `json:"reviews_asked"`
	Finished float64 `json:"reviews_finished"`
	// Seconds is the time that the pool has spent on them.
	Seconds float64 `json:"coach_seconds"`
	// SearchPercent of all bot moves were decided by search.
	SearchPercent float64 `json:"search_percent"`
}

func (f *coachFigures) String() string {
	return fmt.Sprintf("search decided %.2f %% of bot moves, and %.0f of %d reviews were finished in %.1f s of work",
		f.SearchPercent, f.Finished, f.Asked, f.Seconds)
}

func coachFiguresIn(metrics string, asked int) *coachFigures {
	var decisions float64
	for line := range strings.Lines(metrics) {
		if series, _, _ := strings.Cut(line, " "); strings.HasPrefix(series, "wizard_ai_decisions_total{") {
			decisions += valueOf(line, series)
		}
	}
	return &coachFigures{Asked: asked, Finished: valueOf(metrics, `wizard_reviews_total{event="finished"}`),
		Seconds:       round(valueOf(metrics, "wizard_coach_seconds_total")),
		SearchPercent: ratio(100*valueOf(metrics, `wizard_ai_decisions_total{agent="search",outcome="ok"}`), decisions)}
}

// storeResults puts that many whole games of four seats into a new database, and returns their ids.
func storeResults(ctx context.Context, dir string, games int) (ids []string, err error) {
	s, err := store.Open(ctx, store.Options{Dir: dir, Log: zerolog.Nop(), Clock: &store.Clock{}})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close(ctx)) }()
	change := &store.Change{Code: "BCDFGH"}
	claim, err := s.Claim(ctx, change.Code, true)
	if err != nil {
		return nil, err
	}
	change.Epoch = claim.Epoch
	for game := range uint64(games) {
		result := &messages.StoredResult{Id: strings.ToLower(rand.Text()), FinishedMs: time.Now().UnixMilli(), Names: []string{"A", "B", "C", "D"}}
		result.Events = rulestest.Journal(rulestest.Steps(len(result.Names), rules.Options{}, game))
		encoded, err := store.NewResult(game, result)
		if err != nil {
			return nil, err
		}
		ids, change.Results = append(ids, result.Id), append(change.Results, encoded)
	}
	_, err = s.Write(ctx, store.Batch{Changes: []*store.Change{change}})
	return ids, err
}

// askForReviews waits for the end of the ramp, and then asks for a review of each result at once. The
// function that it returns ends the asking, and reports every answer that a browser would not expect.
func (r *run) askForReviews(ctx context.Context) (stop func() error) {
	ctx, cancel := context.WithCancel(ctx)
	var askers sync.WaitGroup
	errs := make([]error, len(r.results))
	for i, id := range r.results {
		from := &net.TCPAddr{IP: net.IPv4(127, 2, byte(i/250), byte(1+i%250))}
		client := &http.Client{Transport: &http.Transport{DialContext: (&net.Dialer{LocalAddr: from}).DialContext}}
		askers.Go(func() {
			errs[i] = awaitReview(ctx, client, "http://"+r.listen+"/api/results/"+id+"/review?seat=0", r.load.Ramp)
		})
	}
	return func() error {
		cancel()
		askers.Wait()
		return errors.Join(errs...)
	}
}

// awaitReview asks as the browser does: once a second, or when it is told to.
func awaitReview(ctx context.Context, client *http.Client, url string, wait time.Duration) error {
	defer client.CloseIdleConnections()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
		response, err := client.Get(url)
		if err != nil {
			return err
		}
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		switch wait = time.Duration(max(seconds, 1)) * time.Second; response.StatusCode {
		case http.StatusOK:
			return nil
		case http.StatusAccepted, http.StatusServiceUnavailable, http.StatusTooManyRequests:
		default:
			return errors.New("a review got " + response.Status)
		}
	}
}
