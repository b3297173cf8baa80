//go:build unix

package gateway

import (
	"io"
	"net"
	"syscall"
)

// directWriter offers bytes to the kernel once, without waiting. It is not safe for concurrent use.
type directWriter struct {
	raw     syscall.RawConn       // nil where the connection is no socket
	attempt func(fd uintptr) bool // made once, so that a write allocates nothing
	bytes   []byte
	written int
}

func (w *directWriter) init(conn net.Conn) {
	// Only a plain socket will do: a type that wraps one may have its own idea of writing.
	if tcp, ok := conn.(*net.TCPConn); ok {
		w.raw, _ = tcp.SyscallConn()
		w.attempt = func(fd uintptr) bool {
			w.written, _ = nonBlocking(fd).write(w.bytes)
			return true
		}
	}
}

// write returns how many bytes were taken. An error shows when the rest is written the usual way.
func (w *directWriter) write(bytes []byte) int {
	if w.raw == nil {
		return 0
	}
	w.bytes, w.written = bytes, 0
	_ = w.raw.Write(w.attempt)
	w.bytes = nil
	return max(w.written, 0)
}

// directReader reads as its connection would, and waits and times out in the same way.
type directReader struct {
	conn    net.Conn
	raw     syscall.RawConn // nil where the connection is no socket
	attempt func(fd uintptr) bool
	into    []byte
	got     int
	errno   syscall.Errno
}

func (r *directReader) init(conn net.Conn) {
	r.conn = conn
	if tcp, ok := conn.(*net.TCPConn); ok {
		r.raw, _ = tcp.SyscallConn()
		r.attempt = func(fd uintptr) bool {
			r.got, r.errno = nonBlocking(fd).read(r.into)
			return r.errno != syscall.EAGAIN
		}
	}
}

func (r *directReader) read(p []byte) (int, error) {
	if r.raw == nil || len(p) == 0 {
		return r.conn.Read(p)
	}
	r.into = p
	err := r.raw.Read(r.attempt)
	r.into = nil
	switch {
	case err != nil:
		return 0, err
	case r.errno == syscall.EINTR:
		return r.conn.Read(p)
	case r.errno != 0:
		return 0, r.errno
	case r.got == 0:
		return 0, io.EOF
	}
	return r.got, nil
}
