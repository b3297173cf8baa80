package gateway

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/protect/token"
	"github.com/wizard/wizard/messages"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is how long a test waits for what must come.
const patience = time.Minute

// rig is a gateway with a stand-in for the actors. A token that begins with "seated" holds a seat.
type rig struct {
	testing.TB
	*Gateway
	board status.Board
	log   lockedBuffer
	dial  func(from string) net.Conn

	// accept stands in for the actors, and may be replaced before the first client comes.
	accept   func(socket.Socket) bool
	sockets  chan socket.Socket // each that was welcomed
	players  sync.Map           // token to socket
	seats    sync.Map           // the signed tokens that hold a seat, and their players
	lookups  atomic.Int64
	visitors atomic.Int64
	heard    atomic.Int64 // messages that reached the stand-in
	ended    atomic.Int64 // SocketClosed messages
}

func defaults() *config.Serve {
	cfg := &config.Serve{}
	cfg.BasePath = "/"
	cfg.Limits = config.Limits{
		MaxConnections: 500, MaxConnectionsPerIP: 10, ConnectRate: 2,
		MessageRate: 10, MessageBurst: 30, MaxRateViolations: 50,
	}
	return cfg
}

// virtual runs a test in virtual time, over pipes that come from any address that it names.
func virtual(t *testing.T, change func(*config.Serve), test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) }) // for the log's summaries
		listener := &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
		r := start(t, change, listener, nil)
		r.dial = listener.dial
		test(r)
	})
}

// overTCP is for what depends on the kernel.
func overTCP(t testing.TB, change func(*config.Serve)) *rig { return onLoopback(t, change, nil) }

func onLoopback(t testing.TB, change func(*config.Serve), secure *tls.Config) *rig {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := start(t, change, listener, secure)
	r.dial = func(string) net.Conn {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		return conn
	}
	return r
}

func start(t testing.TB, change func(*config.Serve), listener net.Listener, secure *tls.Config) *rig {
	cfg := defaults()
	if change != nil {
		change(cfg)
	}
	r := &rig{TB: t, sockets: make(chan socket.Socket, 20_000)}
	r.accept = r.answer
	r.Gateway = New(Options{
		Config: cfg, Log: zerolog.New(&r.log), Board: &r.board,
		Accept: func(s socket.Socket) bool { return r.accept(s) },
		Go:     func(work func()) { go work() },
		Tokens: signer, HoldsSeat: r.holdsSeat, TLS: secure,
		Page: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "page ", r.URL.Path) }),
	})
	serve, served := r.Serve, make(chan error)
	if secure != nil {
		serve = r.ServeTLS
	}
	go func() { served <- serve(listener) }()
	t.Cleanup(func() {
		if err := r.Shutdown(context.Background()); err != nil {
			t.Error(err)
		}
		if err := <-served; err != nil {
			t.Error(err)
		}
		r.limiter.mu.Lock()
		defer r.limiter.mu.Unlock()
		if d := r.limiter; len(d.open)+len(d.byToken)+d.waiting.len()+len(d.waiting.byAddress)+d.count.Total() > 0 {
			t.Errorf("the limiter still holds %d sockets and %d tokens", len(d.open), len(d.byToken))
		}
	})
	return r
}

func (r *rig) answer(s socket.Socket) bool {
	s.Listen(func(m proto.Message) {
		switch m := m.(type) {
		case *messages.SocketClosed:
			r.ended.Add(1)
			return
		case *messages.Error:
			s.Send(&messages.ServerMessage{Kind: &messages.ServerMessage_Error{Error: m}})
		case *messages.ClientMessage:
			r.heard.Add(1)
			if hello := m.GetHello(); hello != nil {
				r.welcome(s, hello.GetToken())
			} else {
				s.Send(pong)
			}
		}
		s.Handled()
	})
	return true
}

func (r *rig) welcome(s socket.Socket, token string) {
	if _, seated := r.seats.Load(token); !s.Admit(seated || strings.HasPrefix(token, "seated")) {
		return
	}
	if token == "" {
		token = fmt.Sprint("visitor", r.visitors.Add(1))
	}
	if older, ok := r.players.Swap(token, s); ok && older != s {
		older.(socket.Socket).Close(socket.Replaced)
	}
	r.sockets <- s
	s.Send(&messages.ServerMessage{Kind: &messages.ServerMessage_Welcome{Welcome: &messages.Welcome{Token: token}}})
}

var signer = token.NewSigner([]byte("for tests"))

// issue returns a signed token.
func (r *rig) issue(seated bool) string {
	signed, player := signer.Issue(time.Now())
	if seated {
		r.seats.Store(signed, true)
		r.seats.Store(player, true)
	}
	return signed
}

func (r *rig) holdsSeat(_ context.Context, player string) bool {
	r.lookups.Add(1)
	_, seated := r.seats.Load(player)
	return seated
}

func record(size int) *messages.ServerMessage {
	return &messages.ServerMessage{Kind: &messages.ServerMessage_GameRecord{GameRecord: &messages.GameRecord{Text: strings.Repeat("x", size)}}}
}

func (r *rig) eventually(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("never happened: %s\n%s", what, r.log.String())
		}
	}
}

func (r *rig) wantLogged(text string) {
	r.Helper()
	r.eventually("a log line with "+text, func() bool { return strings.Contains(r.log.String(), text) })
}

// wantOpen is for virtual time.
func (r *rig) wantOpen(want int) {
	r.Helper()
	synctest.Wait()
	equal(r, "open connections", int(r.board.Connections.Load()), want)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
}

type pipeFrom struct {
	net.Conn
	from net.Addr
}

func (p pipeFrom) RemoteAddr() net.Addr { return p.from }

func (p *pipes) dial(from string) net.Conn {
	client, server := net.Pipe()
	p.conns <- pipeFrom{server, net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(from), 50000))}
	return client
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error   { close(p.closed); return nil }
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

func ignore(proto.Message) {}
