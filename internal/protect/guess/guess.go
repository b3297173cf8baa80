// Package guess limits wrong codes and passwords.
//
// Every guess is charged before it is looked at, and refunded if it was right. So neither hanging up
// nor a right guess among many gets round the limit.
//
// An address has one budget, which alone says how hard guessing is: at its rate, one address needs
// five days to hit one of a thousand lobbies. Each socket has a smaller one, so that a guesser leaves
// its neighbours most of the address's. A socket that finds the address's used up keeps its place in
// line, and is sure to get in when it comes back after its wait.
package guess

import (
	"sync"
	"time"

	"github.com/wizard/wizard/internal/protect/limit"
)

const (
	burst         = 20
	addressEvery  = 3 * time.Second
	socketEvery   = 10 * time.Second
	mostAddresses = 1 << 14
)

// Limiter holds the addresses' budgets. It is safe for concurrent use.
type Limiter struct {
	mu        sync.Mutex
	addresses *limit.Keyed
}

// NewLimiter returns one at which nobody has guessed.
func NewLimiter() *Limiter {
	return &Limiter{addresses: limit.NewKeyed(1/addressEvery.Seconds(), burst, mostAddresses)}
}

// reserve takes the address's next token, and returns when that may be used.
func (l *Limiter) reserve(address string, now time.Time) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	wait := l.addresses.Wait(address, now)
	l.addresses.Charge(address, 1, now)
	return now.Add(wait)
}

// Guesser is one socket's account. It is not safe for concurrent use.
type Guesser struct {
	limiter *Limiter
	address string
	own     limit.Bucket
	// reserved is when the token that is kept for this socket may be used, and zero if none is.
	reserved time.Time
}

// For returns the account of a new socket.
func (l *Limiter) For(address string) *Guesser {
	return &Guesser{limiter: l, address: address, own: limit.NewBucket(1/socketEvery.Seconds(), burst)}
}

// Charge pays for one guess, or says how long it is until one may be made.
func (g *Guesser) Charge(now time.Time) (ok bool, wait time.Duration) {
	if wait := g.own.Wait(now); wait > 0 {
		return false, wait
	}
	if g.reserved.IsZero() {
		g.reserved = g.limiter.reserve(g.address, now)
	}
	if wait := g.reserved.Sub(now); wait > 0 {
		return false, wait
	}
	g.reserved = time.Time{}
	return g.own.Take(now)
}

// Refund says that the last guess was right.
func (g *Guesser) Refund(now time.Time) {
	g.own.Refund(now)
	g.limiter.addresses.Refund(g.address, now)
}

// Close gives up the socket's place in line. It works on nil.
func (g *Guesser) Close(now time.Time) {
	if g != nil && !g.reserved.IsZero() {
		g.limiter.addresses.Refund(g.address, now)
	}
}
