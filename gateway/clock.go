package gateway

import (
	"time"

	"github.com/lxzan/gws"
)

const (
	pingEvery  = 15 * time.Second
	maxSilence = 25 * time.Second
	// Pings that fall due within one beat go out together. Waking for each would cost more than sending it.
	pingBeat = 250 * time.Millisecond

	helloWithin          = 10 * time.Second
	helloWithinOverLimit = 2 * time.Second
	// admitWithin bounds the wait for an actor that never answers the hello.
	admitWithin = 15 * time.Second
)

// clock is all of a socket's deadlines on one timer, which traffic never touches. A read deadline
// would cost an update for each message, and gws would tell the client Go's error text for it.
// Times are ages of the socket.
type clock struct {
	timer    *time.Timer
	nextPing time.Duration
	asked    time.Duration // when the oldest ping went out that may be unanswered; 0 for none

	// Until it is admitted, the socket is closed for the reason overdue at the age due.
	overdue *reason
	due     time.Duration
	greeted bool
}

func (k *clock) admitted() bool { return k.overdue == nil }

func (k *clock) stop() {
	if k.timer != nil {
		k.timer.Stop()
	}
}

// startClock takes the limit that the socket is over, if any.
func (c *conn) startClock(over *reason) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clock = clock{nextPing: pingEvery - c.born.Sub(c.born.Truncate(pingBeat)), overdue: noHello, due: helloWithin}
	if over != nil {
		c.clock.overdue, c.clock.due = over, helloWithinOverLimit
	}
	if !c.closing.Load() {
		c.clock.timer = time.AfterFunc(c.clock.due, c.tick)
	}
}

// noteHello starts the actor's time to answer. A second hello does not start it again.
func (c *conn) noteHello(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if k := &c.clock; k.overdue != nil && !k.greeted {
		k.greeted, k.overdue, k.due = true, unanswered, time.Since(c.born)+admitWithin
		c.token, c.owesConnect = token, c.owesConnect && token == c.token
		c.g.limiter.greeted(c)
	}
}

func (c *conn) tick() {
	c.mu.Lock()
	age := time.Since(c.born)
	expired, ping, next := c.clock.advance(age, time.Duration(c.heard.Load()))
	if expired == nil && !c.closing.Load() {
		c.clock.timer.Reset(next - age)
	}
	c.mu.Unlock()
	switch {
	case expired != nil:
		c.close(expired)
	case ping:
		c.out.write(pingFrame)
	}
}

var pingFrame = appendControl(nil, gws.OpcodePing, nil)

// advance says what is due at this age, and at what age to look again.
func (k *clock) advance(age, heard time.Duration) (expired *reason, ping bool, next time.Duration) {
	if k.overdue != nil && age >= k.due {
		return k.overdue, false, 0
	}
	if heard >= k.asked {
		k.asked = 0
	}
	if ping = age >= k.nextPing; ping {
		k.nextPing += (age - k.nextPing).Truncate(pingEvery) + pingEvery
		if k.asked == 0 {
			k.asked = age
		}
	}
	next = k.nextPing
	if k.asked != 0 {
		// Silence counts only with a ping unanswered, so a server that stood still drops nobody for it.
		gone := max(heard+maxSilence, k.asked+maxSilence-pingEvery)
		if age >= gone {
			return silent, false, 0
		}
		next = min(next, gone)
	}
	if k.overdue != nil {
		next = min(next, k.due)
	}
	return nil, ping, next
}
