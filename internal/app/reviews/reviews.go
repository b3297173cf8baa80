// Package reviews computes the reviews of finished games, keeps them, and serves them over HTTP.
//
// A node computes one review at a time, oldest first, as one question to the bridge for each decision.
// Only a finished review is kept. A restart forgets the queue, and whoever asks again joins it again.
package reviews

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/gateway"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/messages"
)

// Options is what a Service needs.
type Options struct {
	// Find returns the result that a request's path names, or else answers the request.
	Find  func(http.ResponseWriter, *http.Request) (*messages.StoredResult, bool)
	Store Store
	// Node names this process among those of a cluster. It is empty on a single server.
	Node string

	Root   *actor.RootContext
	Bridge *actor.PID

	Board   *status.Board
	Metrics *metrics.Metrics
	Log     zerolog.Logger
}

// Service answers GET /api/results/{id}/review. It is safe for concurrent use.
type Service struct {
	Options
	queue    *queue
	failures *logging.Repeats
}

// Start returns a running service, and the function that stops it and waits for that.
func Start(options Options) (_ *Service, stop func()) {
	s := &Service{Options: options, queue: newQueue(), failures: logging.NewRepeats(options.Log, zerolog.WarnLevel, "trouble with a review")}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		s.work(ctx)
	}()
	return s, func() {
		cancel()
		<-stopped
	}
}

// refusal is an answer that waiting cures.
type refusal struct {
	status int
	reason string // in the metrics
	wait   time.Duration
}

// Its wait is about how long the load level takes to fall, and well under abandonAfter.
var underLoad = &refusal{http.StatusServiceUnavailable, "reviews_load", 5 * time.Second}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	seat, seatErr := strconv.Atoi(strings.TrimSpace(r.URL.Query().Get("seat")))
	// Most requests only ask how far a review has come, which needs no store.
	if seen, queued := s.queue.ask(key{r.PathValue("id"), seat}, time.Now()); queued && seatErr == nil && seen.underWay() {
		s.answer(w, seen)
		return
	}
	result, found := s.Find(w, r)
	if !found {
		return
	}
	if seatErr != nil || seat < 0 || seat >= len(result.Names) {
		http.Error(w, fmt.Sprintf("Name a seat from 0 to %d, as in ?seat=0.", len(result.Names)-1), http.StatusBadRequest)
		return
	}
	if seen, why := s.findOrQueue(r.Context(), result, seat, gateway.ClientAddress(r)); why != nil {
		s.refuse(w, why)
	} else {
		s.answer(w, seen)
	}
}

func (s *Service) findOrQueue(ctx context.Context, result *messages.StoredResult, seat int, address string) (standing, *refusal) {
	k := key{result.Id, seat}
	if seen, queued := s.queue.ask(k, time.Now()); queued {
		return seen, nil
	}
	switch kept, err := s.read(ctx, k); {
	case err != nil:
		return standing{}, &refusal{http.StatusServiceUnavailable, "reviews_storage", storeTimeout}
	case kept.Review != nil:
		return standing{state: finished, review: kept.Review}, nil
	case s.anotherNodeHas(kept, time.Now()):
		return standing{state: running, progress: kept.Progress}, nil
	case s.Board.Level() >= messages.Load_LOAD_BUSY:
		return standing{}, underLoad
	}
	return standing{state: waiting}, s.queue.add(k, result.Events, address, time.Now())
}

func (s *Service) answer(w http.ResponseWriter, seen standing) {
	switch seen.state {
	case stalled:
		s.refuse(w, underLoad)
	case waiting, running:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusAccepted)
		_, _ = fmt.Fprintf(w, `{"progress":%g}`, math.Floor(seen.progress*100)/100)
	case finished:
		if body, err := seen.review.JSON(); err == nil {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(body) // fails only if the asker has gone
			return
		}
		fallthrough
	case failed:
		http.Error(w, "This game could not be reviewed.", http.StatusInternalServerError)
	}
}

func (s *Service) refuse(w http.ResponseWriter, why *refusal) {
	s.Metrics.Refused(why.reason)
	w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(why.wait.Seconds()))))
	http.Error(w, "The coach has no room for this review now. Try again shortly.", why.status)
}
