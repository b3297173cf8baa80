package remote

import (
	"net"
	"slices"
	"sync"

	"google.golang.org/grpc/credentials"
)

// maxUnauthenticated is far more than the nodes that connect in the moment which it takes to show the secret.
const maxUnauthenticated = 128

// unauthenticated bounds the connections that have not shown the secret. At the bound, the host with the
// most of them loses its oldest, so that a host which opens many keeps no other out.
//
// A connection that has closed stays listed until it is evicted. Closing it again does no harm.
type unauthenticated struct {
	mu   sync.Mutex
	list []caller // oldest first
}

type caller struct {
	conn          net.Conn
	address, host string
}

// add returns the connection that must make room, if any.
func (u *unauthenticated) add(conn net.Conn) (evicted net.Conn) {
	address := conn.RemoteAddr().String()
	host, _, _ := net.SplitHostPort(address)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.list = append(u.list, caller{conn, address, host}); len(u.list) <= maxUnauthenticated {
		return nil
	}
	held, most := map[string]int{}, 0
	for _, other := range u.list {
		held[other.host]++
		most = max(most, held[other.host])
	}
	i := slices.IndexFunc(u.list, func(other caller) bool { return held[other.host] == most })
	evicted = u.list[i].conn
	u.list = slices.Delete(u.list, i, i+1)
	return evicted
}

// trust takes a connection that has shown the secret off the list.
func (u *unauthenticated) trust(from net.Addr) {
	address := from.String()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.list = slices.DeleteFunc(u.list, func(other caller) bool { return other.address == address })
}

// countedHandshake lists each new connection. The library keeps its listener to itself, so the
// handshake is the first place where one can be seen.
type countedHandshake struct {
	credentials.TransportCredentials
	unauthenticated *unauthenticated
}

func (h countedHandshake) ServerHandshake(conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	if evicted := h.unauthenticated.add(conn); evicted != nil {
		_ = evicted.Close()
	}
	return h.TransportCredentials.ServerHandshake(conn)
}
