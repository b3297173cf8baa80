package gateway

import (
	"crypto/tls"
	"errors"
	"net"
	"sync"
)

const (
	// handshakeRecord is the first byte that a TLS client sends. No HTTP request begins with it.
	handshakeRecord = 0x16
	// maxUnsentBytes is far more than the outbox hands over at once. Only a client that asks for new keys
	// again and again, and never reads the answers, can reach it.
	maxUnsentBytes = 32 << 10
)

// tlsConn is a connection to the HTTPS port. Its first read shakes hands, unless the client speaks plain HTTP.
//
// Once it is a websocket, encrypting never waits for the client. So the outbox can write on the sender's
// goroutine, as it does without TLS: one record and one system call for a batch of frames.
type tlsConn struct {
	net.Conn
	wire      wire
	encrypted *tls.Conn     // nil for plain HTTP
	handshake *tlsHandshake // nil once the first read has ended

	closeOnce sync.Once
	closed    chan struct{}
}

func newTLSConn(conn net.Conn) *tlsConn {
	c := &tlsConn{Conn: conn, wire: wire{Conn: conn}, closed: make(chan struct{})}
	c.wire.reader.init(conn)
	c.wire.writer.init(conn)
	return c
}

// NetConn returns the connection underneath.
func (c *tlsConn) NetConn() net.Conn { return c.Conn }

func (c *tlsConn) Read(p []byte) (int, error) {
	if c.handshake != nil {
		if err := c.begin(); err != nil {
			_ = c.Close() // or net/http would answer in plain text
			return 0, &net.OpError{Op: "read", Err: err}
		}
	}
	if c.encrypted == nil {
		return c.wire.Read(p)
	}
	return c.encrypted.Read(p)
}

func (c *tlsConn) begin() error {
	h := c.handshake
	c.handshake = nil
	first := make([]byte, 1)
	if _, err := c.Conn.Read(first); err != nil {
		return err
	}
	if c.wire.peeked = first; first[0] != handshakeRecord {
		return nil
	}
	encrypted := tls.Server(&c.wire, h.limiter.config)
	c.wire.handshake = h
	defer func() { c.wire.handshake = nil }()
	if err := h.run(encrypted); err != nil {
		return err
	}
	c.encrypted = encrypted
	return nil
}

// Write returns when the kernel has taken p, and all that offer has left over.
func (c *tlsConn) Write(p []byte) (int, error) {
	if c.encrypted == nil {
		return c.Conn.Write(p)
	}
	for written := 0; ; {
		n, err := c.encrypted.Write(p[written:min(written+unbudgetedBytes, len(p))])
		if written += n; err == nil {
			err = c.wire.flush()
		}
		if err != nil || written == len(p) {
			return written, err
		}
	}
}

// offer encrypts frames for as long as the kernel takes the records at once, and returns how much it has
// encrypted. Some of that may be left over: see hasUnsent. An error shows at the next Write.
func (c *tlsConn) offer(frames []byte) (taken int) {
	for taken < len(frames) && !c.hasUnsent() {
		n, err := c.encrypted.Write(frames[taken:min(taken+unbudgetedBytes, len(frames))])
		if taken += n; err != nil {
			break
		}
	}
	return taken
}

// hasUnsent reports whether encrypted bytes wait for a Write, which may be empty. It is false for nil.
func (c *tlsConn) hasUnsent() bool { return c != nil && len(c.wire.waiting()) > 0 }

// Close never waits, so it sends no alert. HTTP and websockets both mark their own ends.
func (c *tlsConn) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return c.Conn.Close()
}

// wire is the connection as crypto/tls sees it. After the handshake its writes never wait: what the kernel
// does not take is kept for flush, which waits outside the locks of crypto/tls.
type wire struct {
	net.Conn
	reader    directReader
	peeked    []byte
	handshake *tlsHandshake // set while one runs

	mu     sync.Mutex
	writer directWriter
	unsent []byte
}

func (w *wire) Read(p []byte) (int, error) {
	if len(w.peeked) > 0 {
		n := copy(p, w.peeked)
		w.peeked = w.peeked[n:]
		return n, nil
	}
	if w.handshake != nil {
		w.handshake.pause()
		defer w.handshake.resume()
	}
	return w.reader.read(p)
}

func (w *wire) Write(p []byte) (int, error) {
	if w.handshake != nil {
		w.handshake.pause()
		defer w.handshake.resume()
		return w.Conn.Write(p)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	written := 0
	if len(w.unsent) == 0 {
		written = w.writer.write(p)
	}
	if len(w.unsent) > maxUnsentBytes {
		return 0, errors.New("the client does not read")
	}
	w.unsent = append(w.unsent, p[written:]...)
	return len(p), nil
}

func (w *wire) waiting() []byte {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.unsent
}

// flush is for one goroutine at a time. The bytes stay in unsent while it writes them, so that no Write overtakes them.
func (w *wire) flush() error {
	for bytes := w.waiting(); len(bytes) > 0; bytes = w.waiting() {
		n, err := w.Conn.Write(bytes)
		w.mu.Lock()
		if w.unsent = w.unsent[n:]; len(w.unsent) == 0 {
			w.unsent = nil // an idle socket keeps no buffer
		}
		w.mu.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}
