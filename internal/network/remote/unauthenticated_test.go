//go:build !race

package remote_test

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/ops/config"
)

func TestBoundsSocketsWithoutTheSecret(t *testing.T) {
	const opened, bound = 200, 128
	node, old, late := newNode(t, config.Remote{}), newNode(t, config.Remote{}), newNode(t, config.Remote{})
	lost := old.whenLost()
	old.say(node.Address(), "before")
	node.expect(t, "before")

	var silent []net.Conn
	for range opened {
		conn, err := net.Dial("tcp", node.Address())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		// The node speaks first, unless it has hung up already.
		_ = conn.SetReadDeadline(time.Now().Add(nodePatience))
		_, _ = conn.Read(make([]byte, 1024))
		silent = append(silent, conn)
	}
	for i, conn := range silent[:opened-bound] {
		// Well under the time after which every silent socket is closed.
		_ = conn.SetReadDeadline(time.Now().Add(time.Second))
		var err error
		for err == nil {
			_, err = conn.Read(make([]byte, 1024))
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("socket %d of %d is still open", i, opened)
		}
	}

	late.say(node.Address(), "newcomer")
	node.expect(t, "newcomer")
	old.say(node.Address(), "after")
	node.expect(t, "after")
	if len(lost) > 0 {
		t.Error("the silent sockets cost a peer its link")
	}
}
