package rig

import (
	"context"
	"net"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/internal/ops/config"
)

// Inside is a server inside the test's own process, where the race detector and the Seams reach it.
type Inside struct {
	Site
	*server.Server
	Log Output
}

// ServeInside starts a server on a real socket, unless the seams bring a listener.
func ServeInside(t testing.TB, seams server.Seams, settings ...Settings) *Inside {
	t.Helper()
	cfg, err := config.ParseServe(Settings{"DATA_DIR": t.TempDir()}.With(settings...))
	if err != nil {
		t.Fatal(err)
	}
	s := &Inside{Site: Site{BasePath: cfg.BasePath, t: t}}
	if pipes, virtual := seams.Listener.(*pipeListener); virtual {
		s.dial = pipes.dial
	} else if seams.Listener == nil {
		if seams.Listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			t.Fatal(err)
		}
	}
	s.Addr = seams.Listener.Addr().String()
	log := zerolog.New(&s.Log).Level(zerolog.DebugLevel).With().Timestamp().Logger()
	if s.Server, err = server.Start(context.Background(), &cfg, log, seams); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
		showOnFailure(t, "the server", &s.Log)
	})
	return s
}

// Virtual runs a test against a whole server in virtual time, so that an hour's time.Sleep takes a
// moment. Sockets are pipes, and the load level stays normal.
func Virtual(t *testing.T, seams server.Seams, settings Settings, test func(t *testing.T, s *Inside)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		// Dead letters and summarised log lines leave timers that must run out inside the bubble.
		t.Cleanup(func() { time.Sleep(time.Minute) })
		seams.Listener = &pipeListener{accepted: make(chan net.Conn), closed: make(chan struct{})}
		test(t, ServeInside(t, seams, Settings{"LOAD_FORCE_LEVEL": "normal", "LOAD_SAMPLE_INTERVAL": "10s"}, settings))
	})
}

type pipeListener struct {
	accepted chan net.Conn
	closed   chan struct{}
	once     sync.Once
}

func (l *pipeListener) dial() (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.accepted <- loopbackConn{far}:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *pipeListener) Addr() net.Addr { return loopback }

var loopback = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1}

type loopbackConn struct{ net.Conn }

func (loopbackConn) RemoteAddr() net.Addr { return loopback }
