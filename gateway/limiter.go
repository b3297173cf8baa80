package gateway

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/protect/limit"
)

// connectionLimiter counts websockets against MAX_CONNECTIONS and MAX_CONNECTIONS_PER_IP.
//
// Who is seated shows only in the hello, so a socket over a limit is let in on trial, up to twice
// that limit. There the oldest socket that is not yet admitted makes room. So only admitted sockets
// can keep a seated player out, and of those at most half are newcomers.
//
// It only decides: a socket that must make room is returned to the caller, who closes it.
type connectionLimiter struct {
	gauge  *atomic.Int64
	closed atomic.Bool

	mu                      sync.Mutex
	maxTotal, maxPerAddress int
	open                    map[*conn]openSocket
	count                   limit.Counter
	waiting                 line[*conn]      // not yet admitted
	byToken                 map[string]*conn // welcomed
}

type openSocket struct {
	over  *reason // the limit that it was over when it came, if any
	token string
}

func newConnectionLimiter(maxTotal, maxPerAddress int, gauge *atomic.Int64) *connectionLimiter {
	return &connectionLimiter{
		maxTotal: maxTotal, maxPerAddress: maxPerAddress, gauge: gauge,
		open: map[*conn]openSocket{}, byToken: map[string]*conn{},
	}
}

func (l *connectionLimiter) setLimits(limits config.Limits) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.maxTotal, l.maxPerAddress = limits.MaxConnections, limits.MaxConnectionsPerIP
}

// isFull says whether admitted sockets hold all places, even those for seated players.
func (l *connectionLimiter) isFull() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return (len(l.open)-l.waiting.len())/2 >= l.maxTotal
}

// entry is the answer to enter.
type entry struct {
	refused *reason // if set, the socket is not counted
	over    *reason // the limit that it is over, if any
	evicted *conn   // must be closed to make room
}

// enter counts a new socket. It calls onCounted before a shutdown can see that socket.
func (l *connectionLimiter) enter(c *conn, onCounted func()) (e entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed.Load() {
		return entry{refused: restarting}
	}
	if l.count.Of(c.address)/2 >= l.maxPerAddress {
		// If no socket can make room, this one still gets its trial: it may replace an older one of its own.
		e.evicted = l.waiting.oldestOf(c.address)
	}
	if e.evicted == nil && len(l.open)/2 >= l.maxTotal {
		if e.evicted = l.waiting.oldest(); e.evicted == nil {
			return entry{refused: serverFull}
		}
	}
	l.remove(e.evicted)
	l.count.Add(c.address)
	e.over = l.limitPassed(c.address)
	l.open[c] = openSocket{over: e.over}
	l.waiting.add(c, c.address)
	l.gauge.Store(int64(len(l.open)))
	onCounted()
	return e
}

// greeted puts a socket that has said hello behind those that are silent.
func (l *connectionLimiter) greeted(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting.renew(c)
}

// admit ends a socket's trial. If there is no room for it but an older socket has the same token,
// it takes that one's place, and the older one must be closed.
func (l *connectionLimiter) admit(c *conn, seated bool, token string) (refused *reason, replaced *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, counted := l.open[c]
	if !counted {
		return crowdedOut, nil
	}
	admitted := l.count.Of(c.address) - l.waiting.lenOf(c.address)
	switch {
	case admitted/2 >= l.maxPerAddress:
		refused = addressFull
	case !seated && s.over != nil:
		refused = l.limitPassed(c.address)
	}
	if refused != nil {
		replaced = l.byToken[token]
		// A place at another address makes no room at this one.
		if replaced == nil || replaced == c || (refused == addressFull && replaced.address != c.address) {
			return refused, nil
		}
		l.remove(replaced)
	}
	l.waiting.remove(c)
	return nil, replaced
}

// welcomed notes the token with which this socket's client would return.
func (l *connectionLimiter) welcomed(c *conn, token string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s, counted := l.open[c]; counted && token != "" {
		l.forgetToken(c)
		s.token = token
		l.open[c], l.byToken[token] = s, c
	}
}

// clientKey is the key for rates that a new socket must not reset: the client's token, or its address
// until it has been welcomed.
func (l *connectionLimiter) clientKey(c *conn) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.open[c].token, c.address)
}

// leave gives a socket's place back, and is safe to repeat.
func (l *connectionLimiter) leave(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.remove(c)
}

// shut takes no more sockets, and returns all that are open.
func (l *connectionLimiter) shut() []*conn {
	l.closed.Store(true)
	return l.all()
}

func (l *connectionLimiter) all() []*conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.open))
}

func (l *connectionLimiter) isShut() bool { return l.closed.Load() }

func (l *connectionLimiter) limitPassed(address string) *reason {
	switch {
	case l.count.Of(address) > l.maxPerAddress:
		return addressFull
	case l.count.Total() > l.maxTotal:
		return serverFull
	}
	return nil
}

func (l *connectionLimiter) remove(c *conn) {
	if _, counted := l.open[c]; !counted {
		return
	}
	l.forgetToken(c)
	delete(l.open, c)
	l.count.Release(c.address)
	l.waiting.remove(c)
	l.gauge.Store(int64(len(l.open)))
}

func (l *connectionLimiter) forgetToken(c *conn) {
	if token := l.open[c].token; l.byToken[token] == c {
		delete(l.byToken, token)
	}
}
