//go:build unix

package cluster

import (
	"bytes"
	"net"
	"sync"
	"testing"
	"time"
)

// wire is a loopback proxy in front of one address. It stands for the network, and can fall silent as
// that does: nothing is refused, and what was sent arrives when it is back.
type wire struct {
	addr, target string
	// caller names who opened a connection, by the first bytes that they sent, or returns "".
	caller func(sent []byte) string

	mu     sync.Mutex
	silent map[string]bool // by caller
	open   map[*call]struct{}
}

type call struct {
	near, far net.Conn
	caller    string
	sent      []byte
}

func newWire(t *testing.T, target string, caller func([]byte) string) *wire {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	w := &wire{addr: listener.Addr().String(), target: target, caller: caller, silent: map[string]bool{}, open: map[*call]struct{}{}}
	t.Cleanup(func() {
		_ = listener.Close()
		w.mu.Lock()
		defer w.mu.Unlock()
		clear(w.silent)
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go w.connect(near)
		}
	}()
	return w
}

func (w *wire) connect(near net.Conn) {
	far, err := net.Dial("tcp", w.target)
	if err != nil {
		_ = near.Close()
		return
	}
	c := &call{near: near, far: far}
	w.mu.Lock()
	w.open[c] = struct{}{}
	w.mu.Unlock()
	go w.pass(c, far, near)
	w.pass(c, near, far)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.open, c)
}

func (w *wire) pass(c *call, from, to net.Conn) {
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if from == c.near {
			w.identify(c, buffer[:n])
		}
		for w.holds(c) {
			time.Sleep(20 * time.Millisecond)
		}
		if err != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (w *wire) identify(c *call, sent []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if c.caller == "" {
		c.sent = append(c.sent, sent...)
		c.caller = w.caller(c.sent)
	}
}

func (w *wire) holds(c *call) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.silent[c.caller]
}

func (w *wire) silence(caller string, silent bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.silent[caller] = silent
}

// reset closes a caller's connections, and returns how many those were.
func (w *wire) reset(caller string) (count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for c := range w.open {
		if c.caller == caller {
			_, _ = c.near.Close(), c.far.Close()
			count++
		}
	}
	return count
}

// firstOf finds the address that comes first in the bytes. A node's greeting names its own.
func firstOf(addresses []string, sent []byte) (first string) {
	for _, address := range addresses {
		if at := bytes.Index(sent, []byte(address)); at >= 0 {
			first, sent = address, sent[:at]
		}
	}
	return first
}
