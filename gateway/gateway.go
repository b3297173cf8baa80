// Package gateway serves HTTP and websockets, and turns them into protobuf messages.
//
// It hands each websocket to the actors as a socket.Socket, and keeps from them all that they need
// not see: foreign origins, connections beyond the limits, floods, and messages with a field missing
// or out of range. Messages keep their order in both directions. Sending never waits: a client that
// falls behind gets only the newest states, and one that stops reading is cut off.
package gateway

import (
	"context"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lxzan/gws"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/protect/ban"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/internal/protect/token"
)

const (
	requestTimeout  = 5 * time.Second
	responseTimeout = 30 * time.Second
	idleTimeout     = 15 * time.Second
	maxHeaderBytes  = 16 << 10
	// maxAddresses bounds the addresses whose rates are remembered.
	maxAddresses = 50_000

	// An address's plain requests beyond this rate are each answered after a pause.
	requestRate  = 200
	requestBurst = 400
	requestPause = 100 * time.Millisecond
)

// Options is what a Gateway needs. Only Metrics, HoldsSeat, TLS and AnswerChallenge may be nil.
type Options struct {
	Config  *config.Serve
	Log     zerolog.Logger
	Metrics *metrics.Metrics
	// Board is read for /health and /ready, and gets the number of connections.
	Board *status.Board
	// Accept hands an upgraded socket to the actors. It must not block. False means that there is no
	// room, and the client is told "busy".
	Accept func(socket.Socket) bool
	// Go runs work soon, on one of a few goroutines that all sockets share. The work never waits.
	Go func(work func())
	// Page serves the browser client. It sees paths as if the base path were "/".
	Page http.Handler
	// Results, if set, serves all under /api/results/, and sees paths as Page does. See ClientAddress.
	Results http.Handler
	// Tokens checks a token that comes with an upgrade, and HoldsSeat says whether its player has a seat.
	// HoldsSeat must return when ctx ends.
	Tokens    token.Signer
	HoldsSeat func(ctx context.Context, player string) bool
	// TLS has the certificate for ServeTLS. AnswerChallenge sees each request in plain HTTP beside it, and
	// reports whether it has answered.
	TLS             *tls.Config
	AnswerChallenge func(http.ResponseWriter, *http.Request) bool
}

// Gateway serves the page, the websocket and the health checks.
type Gateway struct {
	options   Options
	server    *http.Server
	upgraders map[string]*gws.Upgrader // by subprotocol
	logs      logs

	// What an operator can change while it serves. Neither value changes once it is stored.
	limits atomic.Pointer[config.Limits]
	bans   atomic.Pointer[ban.Set]

	handshakes     *handshakeLimiter // nil without TLS
	arrivals       *arrivals
	connects       connectRates
	requests       *limit.Keyed
	chats, queries *limit.Keyed // by the limiter's clientKey
	output         *outputBudget
	limiter        *connectionLimiter

	// running counts sockets from their upgrade until their last byte, and closing those of them
	// that have left the limiter's count.
	running sync.WaitGroup
	closing atomic.Int64
}

// logs are the lines that a client can cause, so each is summarised when it repeats.
type logs struct {
	refused, http, panicked *logging.Repeats
	closed                  map[zerolog.Level]*logging.Repeats
	hints                   *limit.Keyed
}

// New returns a Gateway that does nothing until Serve is called.
func New(options Options) *Gateway {
	cfg := options.Config
	g := &Gateway{
		options:   options,
		upgraders: newUpgraders(),
		logs:      newLogs(options.Log),
		connects:  newConnectRates(cfg),
		chats:     limit.NewKeyed(chatRate, chatBurst, maxAddresses),
		queries:   limit.NewKeyed(cfg.MessageRate, cfg.MessageBurst, maxAddresses),
		output:    newOutputBudget(cfg.MaxConnections),
		requests:  limit.NewKeyed(requestRate, requestBurst, maxAddresses),
		limiter:   newConnectionLimiter(cfg.MaxConnections, cfg.MaxConnectionsPerIP, &options.Board.Connections),
	}
	g.limits.Store(&cfg.Limits)
	g.arrivals = newArrivals(cfg, func(address string) { g.refused("waiting_requests", address) })
	g.server = &http.Server{
		Handler:        http.HandlerFunc(g.route),
		ConnState:      g.arrivals.track,
		ReadTimeout:    requestTimeout,
		WriteTimeout:   responseTimeout,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       log.New(httpLog{g.logs.http}, "", 0),

		DisableGeneralOptionsHandler: true, // it would answer past route, and so unpaced
	}
	if options.TLS != nil {
		g.handshakes = newHandshakeLimiter(g, options.TLS)
		g.server.Handler, g.server.ConnContext = http.HandlerFunc(g.routeHTTPS), rememberConn
	}
	return g
}

func newLogs(log zerolog.Logger) logs {
	closed := map[zerolog.Level]*logging.Repeats{}
	for _, level := range []zerolog.Level{zerolog.DebugLevel, zerolog.InfoLevel, zerolog.WarnLevel} {
		closed[level] = logging.NewRepeats(log, level, "connection closed")
	}
	return logs{
		refused:  logging.NewRepeats(log, zerolog.WarnLevel, "connection refused"),
		http:     logging.NewRepeats(log, zerolog.WarnLevel, "HTTP server error"),
		panicked: logging.NewRepeats(log, zerolog.ErrorLevel, "connection failed"),
		closed:   closed,
		hints:    limit.NewKeyed(1/time.Hour.Seconds(), 1, maxHintKinds),
	}
}

// Serve answers on listener until Shutdown, and then returns nil. It closes the listener.
func (g *Gateway) Serve(listener net.Listener) error {
	if err := g.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Shutdown takes no more sockets, tells every client when to come back, and closes. It waits two
// seconds at most for clients that do not answer, and returns an error only if ctx ends sooner.
func (g *Gateway) Shutdown(ctx context.Context) error {
	defer g.server.Close()
	open := g.limiter.shut()
	// A thousand returns a second are no overload for the next process.
	spread := min(max(time.Duration(len(open))*time.Millisecond, restarting.wait), 15*time.Second)
	for _, c := range open {
		c.closeWith(restarting, between(restarting.wait, restarting.wait+spread))
	}
	gone := make(chan struct{})
	go func() {
		g.running.Wait()
		close(gone)
	}()
	select {
	case <-gone:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *Gateway) route(w http.ResponseWriter, r *http.Request) {
	base := strings.TrimSuffix(g.options.Config.BasePath, "/")
	path, under := strings.CutPrefix(r.URL.Path, base)
	if under && path == "/ws" {
		g.upgrade(w, r)
		return
	}
	g.pace(r)
	link, isLink := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(path, "/"), "index.html"), "#")
	switch {
	case under && isLink:
		redirectToLink(w, base, link)
	case !under || (path != "" && path[0] != '/'):
		http.NotFound(w, r)
	case path == "":
		// The page's URLs are relative, so they need the slash.
		target := *r.URL
		target.Scheme, target.Host, target.Path, target.RawPath = "", "", base+"/", ""
		http.Redirect(w, r, target.String(), http.StatusTemporaryRedirect)
	case path == "/health" || path == "/api/health":
		g.serveHealth(w, r)
	case path == "/ready":
		g.serveReady(w, r)
	case strings.HasPrefix(path, "/api/results/") && g.options.Results != nil:
		g.serveResults(w, r, base)
	default:
		http.StripPrefix(base, g.options.Page).ServeHTTP(w, r)
	}
}

// redirectToLink repairs a link whose "#" a chat app has turned into "%23". The link may hold a seat's
// token, so it is neither logged nor cached.
func redirectToLink(w http.ResponseWriter, base, link string) {
	// Not by http.Redirect, which would take the link for a part of the path and tidy it.
	w.Header().Set("Location", (&url.URL{Path: base + "/", Fragment: link}).String())
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusSeeOther)
}

// pace keeps one address from overloading the server with requests on the connections that it has open,
// which cost it next to nothing. It pauses and does not refuse, since /health must always answer.
func (g *Gateway) pace(r *http.Request) {
	if ok, _ := g.requests.Take(g.clientAddress(r), time.Now()); !ok {
		time.Sleep(requestPause)
	}
}

// refused notes a connection that never became a websocket.
func (g *Gateway) refused(reason, address string) {
	g.options.Metrics.Refused(reason)
	g.logs.refused.Log(reason, func(e *zerolog.Event) { g.describe(e, reason, address) })
}

func (g *Gateway) describe(e *zerolog.Event, reason, address string) {
	e.Str("reason", reason).Str("address", address).Int64("connections", g.options.Board.Connections.Load())
}

// httpLog brings net/http's own complaints into the log.
type httpLog struct{ repeats *logging.Repeats }

func (l httpLog) Write(line []byte) (int, error) {
	l.repeats.Log("http", func(e *zerolog.Event) { e.Str("error", strings.TrimSpace(string(line))) })
	return len(line), nil
}
