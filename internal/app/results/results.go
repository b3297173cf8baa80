// Package results serves finished games over HTTP, to whoever knows their id.
//
// It reads the store and asks no actor, so any node of a cluster can answer, and no game waits for it.
// Each address has a limit, and so has the whole server. That one shrinks while the server is busy, and
// under overload nothing is served.
package results

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/gateway"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

const (
	// An address gets this many requests a second, and at once, for each connection that it may have.
	ratePerConnection, burstPerConnection = 0.5, 6
	maxAddresses                          = 50_000
	// Requests a second from everybody. Each replays a game.
	normalRate, busyRate = 100, 20
	// readers leaves most of the store's connections to the games.
	readers     = 2
	readTimeout = 3 * time.Second
	// retryUnderLoad is about how long the load level takes to fall.
	retryUnderLoad = 10 * time.Second
)

// Options is what Routes need.
type Options struct {
	// Read returns nil for an id that is unknown.
	Read                func(ctx context.Context, id string) (*messages.StoredResult, error)
	MaxConnectionsPerIP int
	Board               *status.Board
	Metrics             *metrics.Metrics
	Log                 zerolog.Logger
}

// Routes is safe for concurrent use.
type Routes struct {
	options   Options
	addresses *limit.Keyed
	// normal and busy have one key each, for everybody.
	normal, busy *limit.Keyed
	reading      chan struct{}
	failures     *logging.Repeats
}

// New adds the routes to a mux that the gateway serves.
func New(mux *http.ServeMux, options Options) *Routes {
	routes := &Routes{
		options:   options,
		addresses: limit.NewKeyed(ratePerConnection, burstPerConnection, maxAddresses),
		normal:    limit.NewKeyed(normalRate, 2*normalRate, 1),
		busy:      limit.NewKeyed(busyRate, 2*busyRate, 1),
		reading:   make(chan struct{}, readers),
		failures:  logging.NewRepeats(options.Log, zerolog.WarnLevel, "a result cannot be served"),
	}
	routes.SetLimit(options.MaxConnectionsPerIP)
	mux.HandleFunc("GET /api/results/{id}", routes.serve(writeSummary))
	mux.HandleFunc("GET /api/results/{id}/record", routes.serve(writeRecord))
	mux.HandleFunc("GET /api/results/{id}/rounds/{round}", routes.serve(writeRound))
	return routes
}

// SetLimit has the limit for an address follow MAX_CONNECTIONS_PER_IP.
func (routes *Routes) SetLimit(connections int) {
	routes.addresses.SetLimit(time.Now(), ratePerConnection*float64(connections), burstPerConnection*min(connections, 1<<24))
}

// An answer returns an error only before it has written anything.
type answer func(http.ResponseWriter, *http.Request, *messages.StoredResult) error

func (routes *Routes) serve(write answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if result, found := routes.Find(w, r); found {
			if err := write(w, r, result); err != nil {
				routes.damaged(w, err)
			}
		}
	}
}

// Find returns the result that the path's {id} names. If it does not, it has answered the request.
func (routes *Routes) Find(w http.ResponseWriter, r *http.Request) (*messages.StoredResult, bool) {
	// A result may be deleted, and one that is unknown may be about to come.
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("X-Robots-Tag", "noindex")
	if !routes.admit(w, gateway.ClientAddress(r)) {
		return nil, false
	}
	result, err := routes.read(r.Context(), r.PathValue("id"))
	switch {
	case errors.Is(err, store.ErrDamaged):
		routes.damaged(w, err)
	case err != nil:
		routes.failures.Log("read", func(e *zerolog.Event) { e.Err(err) })
		routes.refuse(w, http.StatusServiceUnavailable, "results_storage", readTimeout)
	case result == nil:
		routes.options.Metrics.ResultRead("unknown")
		http.Error(w, "There is no such result. It may have expired, or its game may still be running.", http.StatusNotFound)
	default:
		routes.options.Metrics.ResultRead("found")
	}
	return result, result != nil
}

// admit charges the address first, so that one which is over its limit takes nothing from the others.
func (routes *Routes) admit(w http.ResponseWriter, address string) bool {
	now, level := time.Now(), routes.options.Board.Level()
	if ok, wait := routes.addresses.Take(address, now); !ok {
		routes.refuse(w, http.StatusTooManyRequests, "results_rate", wait)
		return false
	}
	if level == messages.Load_LOAD_OVERLOADED {
		routes.refuse(w, http.StatusServiceUnavailable, "results_load", retryUnderLoad)
		return false
	}
	everybody := routes.normal
	if level == messages.Load_LOAD_BUSY {
		everybody = routes.busy
	}
	ok, wait := everybody.Take("", now)
	if !ok {
		routes.refuse(w, http.StatusServiceUnavailable, "results_load", wait)
	}
	return ok
}

func (routes *Routes) read(ctx context.Context, typed string) (*messages.StoredResult, error) {
	id, valid := clean.ResultID(typed)
	if !valid {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	select {
	case routes.reading <- struct{}{}:
		defer func() { <-routes.reading }()
		return routes.options.Read(ctx, id)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (routes *Routes) refuse(w http.ResponseWriter, code int, reason string, wait time.Duration) {
	routes.options.Metrics.Refused(reason)
	w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	http.Error(w, http.StatusText(code)+". Try again in a moment.", code)
}

// damaged does not log the id, which would open the result to whoever reads the log.
func (routes *Routes) damaged(w http.ResponseWriter, err error) {
	routes.options.Metrics.ResultRead("damaged")
	routes.failures.Log("damage", func(e *zerolog.Event) { e.Err(err) })
	http.Error(w, "This result cannot be read.", http.StatusInternalServerError)
}
