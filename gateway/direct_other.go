//go:build !unix

package gateway

import "net"

// directWriter takes nothing where a socket cannot be written without waiting, so all is queued.
type directWriter struct{}

func (*directWriter) init(net.Conn)    {}
func (*directWriter) write([]byte) int { return 0 }

// directReader is a plain read there.
type directReader struct{ conn net.Conn }

func (r *directReader) init(conn net.Conn)         { r.conn = conn }
func (r *directReader) read(p []byte) (int, error) { return r.conn.Read(p) }
