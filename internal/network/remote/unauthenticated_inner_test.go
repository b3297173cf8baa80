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
	const modest, greedy = 1, 2
	var s unauthenticated
	s.add(connFrom{host: modest})
	for port := 1; port <= 127; port++ {
		if evicted := s.add(connFrom{host: greedy, port: port}); evicted != nil {
			t.Fatalf("128 sockets fit, and %v went", evicted)
		}
	}
	for _, c := range []struct {
		name        string
		comes, goes connFrom
	}{
		{"one more costs the host its oldest", connFrom{host: greedy, port: 128}, connFrom{host: greedy, port: 1}},
		{"and then its next", connFrom{host: greedy, port: 129}, connFrom{host: greedy, port: 2}},
		{"it makes room for another host too", connFrom{host: modest, port: 1}, connFrom{host: greedy, port: 3}},
	} {
		if evicted := s.add(c.comes); evicted != c.goes {
			t.Errorf("%s: %v went, want %v", c.name, evicted, c.goes)
		}
	}
}
