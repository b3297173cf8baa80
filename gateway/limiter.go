package gateway

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wizard/wizard/internal/protect/limit"
)

// door counts websockets against MAX_CONNECTIONS and MAX_CONNECTIONS_PER_IP.
//
// Who is seated shows only in the hello, so a socket over a limit is let in on trial, up to twice
// that limit. There the oldest socket that is not yet admitted makes room. So only admitted sockets
// can keep a seated player out, and of those at most half are newcomers.
//
// The door decides and never closes: whoever it turns out is returned to the caller.
type door struct {
	maxTotal, maxPerAddress int
	gauge                   *atomic.Int64
	closed                  atomic.Bool

	mu      sync.Mutex
	guests  map[*conn]guest
	count   limit.Counter
	waiting line[*conn]      // not yet admitted
	byToken map[string]*conn // welcomed
}

type guest struct {
	over  *reason // the limit that it was over when it came, if any
	token string
}

func newDoor(maxTotal, maxPerAddress int, gauge *atomic.Int64) *door {
	return &door{
		maxTotal: maxTotal, maxPerAddress: maxPerAddress, gauge: gauge,
		guests: map[*conn]guest{}, byToken: map[string]*conn{},
	}
}

// isFull says whether admitted sockets hold all places, even those for seated players.
func (d *door) isFull() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return (len(d.guests)-d.waiting.len())/2 >= d.maxTotal
}

// entry is the answer to enter.
type entry struct {
	refused *reason // if set, the socket is not counted
	over    *reason // the limit that it is over, if any
	evicted *conn   // must be closed to make room
}

// enter counts a new socket. It calls counted before a shutdown can see that socket.
func (d *door) enter(c *conn, counted func()) (e entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed.Load() {
		return entry{refused: restarting}
	}
	if d.count.Of(c.address)/2 >= d.maxPerAddress {
		// With nobody to turn out, this one may still ask: one of those places may be its own.
		e.evicted = d.waiting.oldestOf(c.address)
	}
	if e.evicted == nil && len(d.guests)/2 >= d.maxTotal {
		if e.evicted = d.waiting.oldest(); e.evicted == nil {
			return entry{refused: serverFull}
		}
	}
	d.remove(e.evicted)
	d.count.Add(c.address)
	e.over = d.limitPassed(c.address)
	d.guests[c] = guest{over: e.over}
	d.waiting.add(c, c.address)
	d.gauge.Store(int64(len(d.guests)))
	counted()
	return e
}

// greeted puts a socket that has said hello behind those that are silent.
func (d *door) greeted(c *conn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.waiting.renew(c)
}

// admit ends a socket's trial. If there is no room for it but an older socket has the same token,
// it takes that one's place, and the older one must be closed.
func (d *door) admit(c *conn, seated bool, token string) (refused *reason, replaced *conn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	g, inside := d.guests[c]
	if !inside {
		return crowdedOut, nil
	}
	admitted := d.count.Of(c.address) - d.waiting.lenOf(c.address)
	switch {
	case admitted/2 >= d.maxPerAddress:
		refused = addressFull
	case !seated && g.over != nil:
		refused = d.limitPassed(c.address)
	}
	if refused != nil {
		replaced = d.byToken[token]
		// A place at another address makes no room at this one.
		if replaced == nil || replaced == c || (refused == addressFull && replaced.address != c.address) {
			return refused, nil
		}
		d.remove(replaced)
	}
	d.waiting.remove(c)
	return nil, replaced
}

// welcomed notes the token with which this socket's client would return.
func (d *door) welcomed(c *conn, token string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if g, inside := d.guests[c]; inside && token != "" {
		d.forgetToken(c)
		g.token = token
		d.guests[c], d.byToken[token] = g, c
	}
}

// leave gives a socket's place back, and is safe to repeat.
func (d *door) leave(c *conn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.remove(c)
}

// shut lets nobody else in, and returns all who are inside.
func (d *door) shut() []*conn {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed.Store(true)
	return slices.Collect(maps.Keys(d.guests))
}

func (d *door) isShut() bool { return d.closed.Load() }

func (d *door) limitPassed(address string) *reason {
	switch {
	case d.count.Of(address) > d.maxPerAddress:
		return addressFull
	case d.count.Total() > d.maxTotal:
		return serverFull
	}
	return nil
}

func (d *door) remove(c *conn) {
	if _, inside := d.guests[c]; !inside {
		return
	}
	d.forgetToken(c)
	delete(d.guests, c)
	d.count.Release(c.address)
	d.waiting.remove(c)
	d.gauge.Store(int64(len(d.guests)))
}

func (d *door) forgetToken(c *conn) {
	if token := d.guests[c].token; d.byToken[token] == c {
		delete(d.byToken, token)
	}
}
