//go:build !unix

package gateway

import "net"

// directWriter takes nothing where a socket cannot be written without waiting, so all is queued.
type directWriter struct{}

func (*directWriter) init(net.Conn)    {}
func (*directWriter) write([]byte) int { return 0 }
