package clients

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// A round reaches 10,000 clients in a second, with room for moves between its slices.
const (
	sliceSize  = 200
	sliceEvery = 20 * time.Millisecond
)

// Round takes a message to many connections, a slice at a time. Its zero value is done.
type Round struct {
	waiting []*actor.PID
	next    time.Time
}

// NewRound returns a round to all who are on the list now.
func (l *List) NewRound(now time.Time) Round { return Round{l.All(), now} }

// Left is the number of connections that it has yet to reach.
func (r *Round) Left() int { return len(r.waiting) }

// Next is when the next slice is due, and zero once the round is done.
func (r *Round) Next() time.Time {
	if r.Left() == 0 {
		return time.Time{}
	}
	return r.next
}

// Proceed sends the message to the next slice, if that is due.
func (r *Round) Proceed(ctx actor.Context, message any, now time.Time) {
	if r.Left() == 0 || now.Before(r.next) {
		return
	}
	count := min(r.Left(), sliceSize)
	for _, connection := range r.waiting[:count] {
		ctx.Send(connection, message)
	}
	r.waiting, r.next = r.waiting[count:], now.Add(sliceEvery)
	if r.Left() == 0 {
		r.waiting = nil // an empty tail would keep the whole list in memory
	}
}
