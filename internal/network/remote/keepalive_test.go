//go:build !race

package remote_test

import (
	"io"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/net/http2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"

	"github.com/wizard/wizard/internal/network/remote"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/supervision"
)

// freezingRelay forwards one connection until frozen is set. Then, like the kernel of a stopped
// process, it still takes bytes and keeps the connection open.
func freezingRelay(t *testing.T, to string, frozen *atomic.Bool) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	far, err := net.Dial("tcp", to)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = listener.Close(), far.Close() })
	go func() {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		defer near.Close()
		go func() { _, _ = io.Copy(unlessFrozen{near, frozen}, far) }()
		_, _ = io.Copy(unlessFrozen{far, frozen}, near)
	}()
	return listener.Addr().String()
}

type unlessFrozen struct {
	to     io.Writer
	frozen *atomic.Bool
}

func (u unlessFrozen) Write(p []byte) (int, error) {
	if u.frozen.Load() {
		return len(p), nil
	}
	return u.to.Write(p)
}

func TestGivesUpAFrozenPeer(t *testing.T) {
	t.Parallel()
	node, sender := newNode(t, config.Remote{}), newNode(t, config.Remote{})
	var frozen atomic.Bool
	lost := sender.whenLost()
	sender.say(freezingRelay(t, node.Address(), &frozen), "hello")
	node.expect(t, "hello")
	frozen.Store(true)
	select {
	case <-lost:
	case <-time.After(nodePatience):
		t.Fatal("the frozen peer went unnoticed")
	}
}

// By default gRPC hangs up at the third ping within five minutes, which keepalive would soon reach.
func TestToleratesKeepalivePings(t *testing.T) {
	settings := config.Remote{RemoteAddr: "127.0.0.1:0", AISharedSecret: nodeSecret}
	guarded, err := remote.Config(supervision.NewSystem(supervision.Options{}).ActorSystem, settings, zerolog.Nop())
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		server, listener := grpc.NewServer(guarded.ServerOptions...), bufconn.Listen(1<<16)
		go func() { _ = server.Serve(listener) }()
		defer server.Stop()
		conn, err := listener.DialContext(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, http2.ClientPreface)
		frames := http2.NewFramer(conn, conn)
		_ = frames.WriteSettings()
		for ping := range 5 {
			_ = frames.WritePing(false, [8]byte{})
			for answered := false; !answered; {
				frame, err := frames.ReadFrame()
				if goAway, ok := frame.(*http2.GoAwayFrame); err != nil || ok && goAway.ErrCode != http2.ErrCodeNo {
					t.Fatalf("at ping %d: %v, %v", ping, frame, err)
				}
				_, answered = frame.(*http2.PingFrame)
			}
			time.Sleep(1100 * time.Millisecond)
		}
	})
}
