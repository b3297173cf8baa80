package supervision

import (
	"net"
	"slices"
	"sync"

	"google.golang.org/grpc/credentials"
)

// mostStrangers is far more than the nodes that connect in the moment which it takes to show the secret.
const mostStrangers = 128

// strangers bounds the connections that have not shown the secret. At the bound, the host with the
// most of them loses its oldest, so that a host which opens many keeps no other out.
//
// One that has ended stays listed until its turn comes. Closing it again does no harm.
type strangers struct {
	mu   sync.Mutex
	list []stranger // oldest first
}

type stranger struct {
	conn          net.Conn
	address, host string
}

// add returns the connection that must make room, if any.
func (s *strangers) add(conn net.Conn) (evicted net.Conn) {
	address := conn.RemoteAddr().String()
	host, _, _ := net.SplitHostPort(address)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.list = append(s.list, stranger{conn, address, host}); len(s.list) <= mostStrangers {
		return nil
	}
	held, most := map[string]int{}, 0
	for _, other := range s.list {
		held[other.host]++
		most = max(most, held[other.host])
	}
	i := slices.IndexFunc(s.list, func(other stranger) bool { return held[other.host] == most })
	evicted = s.list[i].conn
	s.list = slices.Delete(s.list, i, i+1)
	return evicted
}

// trust takes a connection that has shown the secret off the list.
func (s *strangers) trust(from net.Addr) {
	address := from.String()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = slices.DeleteFunc(s.list, func(other stranger) bool { return other.address == address })
}

// countedHandshake lists each new connection. The library keeps its listener to itself, so the
// handshake is the first place where one can be seen.
type countedHandshake struct {
	credentials.TransportCredentials
	strangers *strangers
}

func (h countedHandshake) ServerHandshake(conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	if evicted := h.strangers.add(conn); evicted != nil {
		_ = evicted.Close()
	}
	return h.TransportCredentials.ServerHandshake(conn)
}
