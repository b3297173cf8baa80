//go:build unix

package gateway

import (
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
			w.written, _ = syscall.Write(int(fd), w.bytes)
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
