package table

import (
	"time"

	"github.com/wizard/wizard/messages"
)

// Socket is what decides which of a player's sockets has the seat.
type Socket struct {
	Conn Conn
	// HelloNs orders the sockets of one node exactly. HelloAt orders those of different nodes, whose
	// clocks may differ, and is off by the time that a message takes.
	HelloNs int64
	HelloAt time.Time
	// Device and Automatic are from the socket's Hello.
	Device    string
	Automatic bool
}

func socketOf(conn Conn, enter *messages.Enter, now time.Time) Socket {
	return Socket{Conn: conn, HelloNs: enter.ConnectedNs, HelloAt: now.Add(-time.Duration(enter.SocketAgeMs) * time.Millisecond),
		Device: enter.Device, Automatic: enter.Automatic}
}

// Replaces reports whether s takes the seat from the socket that has it.
//
// The later socket wins, unless no person asked for it and it comes from another device. Otherwise a
// phone whose network returns would take the seat from the desktop on which its player has gone on.
func (s Socket) Replaces(holder Socket) bool {
	later := !s.HelloAt.Before(holder.HelloAt)
	if s.Conn.Node == holder.Conn.Node {
		later = s.HelloNs >= holder.HelloNs
	}
	return later && (!s.Automatic || s.Device == holder.Device)
}
