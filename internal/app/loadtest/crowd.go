package loadtest

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// stormPeriod is about how long each socket of a storm stays before it hangs up and comes again.
const stormPeriod = time.Second

// rowdy is one client of a storm or a flood. It heeds no refusal. It is a goroutine and not an actor,
// since all it does is wait on its socket.
type rowdy struct {
	plan  *plan
	tally *tally
	from  netip.Addr
	token string
}

// storm connects, says hello and hangs up, about once a second, until ctx ends.
func (r *rowdy) storm(ctx context.Context) {
	for ctx.Err() == nil {
		stay, cancel := context.WithTimeout(ctx, stormPeriod/2+rand.N(stormPeriod))
		r.connect(stay, func(*socket) {})
		<-stay.Done()
		cancel()
	}
}

// flood sends moves as fast as the socket takes them, and comes straight back when it is thrown out.
func (r *rowdy) flood(ctx context.Context) {
	move := moveMessage(0, rules.PlayCard(rules.Wizard))
	for ctx.Err() == nil {
		r.connect(ctx, func(s *socket) {
			const batch = 10
			for sent := int64(batch); sent == batch; {
				for sent = 0; sent < batch && s.send(move); {
					sent++
				}
				r.tally.count(func(c *counts) { c.FloodMessages += sent })
			}
		})
		time.Sleep(time.Millisecond)
	}
}

// connect runs one socket to its end. Once it is welcome, act runs beside it.
func (r *rowdy) connect(ctx context.Context, act func(*socket)) {
	var s *socket
	s = newSocket(ctx, r.plan, func(m *messages.ServerMessage) {
		if welcome := m.GetWelcome(); welcome != nil {
			r.token = welcome.Token
			r.tally.count(func(c *counts) { c.Connections++ })
			go act(s)
		}
		if refusal := m.GetError(); refusal != nil {
			r.tally.refusal(codeName(refusal.Code))
		}
	})
	switch closed := s.run(r.from, r.token, anyRoute()); {
	case closed.Exhausted:
		r.tally.fail(kindGenerator, closed.Problem)
	case ctx.Err() == nil:
		r.tally.refusal(cmp.Or(upgradeRefusal(closed), "closed"))
	}
}
