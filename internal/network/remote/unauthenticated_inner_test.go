package remote

import (
	"net"
	"testing"
)

type connFrom struct {
	net.Conn
	host byte
	port int
}

func (c connFrom) RemoteAddr() net.Addr {
	return &net.TCPAddr{IP: net.IPv4(192, 0, 2, c.host), Port: c.port}
}

func TestAHostWithManyUnauthenticatedSocketsEvictsOnlyItsOwn(t *testing.T) {
	var s unauthenticated
	s.add(connFrom{host: 1})
	for port := range 3 * maxUnauthenticated {
		var want net.Conn
		if oldest := port - (maxUnauthenticated - 1); oldest >= 0 {
			want = connFrom{host: 2, port: oldest}
		}
		if got := s.add(connFrom{host: 2, port: port}); got != want {
			t.Fatalf("at connection %d, %v went and not %v", port, got, want)
		}
	}
}
