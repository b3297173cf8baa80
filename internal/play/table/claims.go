package table

import (
	"slices"
	"strconv"
	"time"

	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

const (
	// claimTime is how long the table has to answer.
	claimTime = 2 * time.Minute
	// A connection repeats its claim every few seconds. One that has been silent for claimLease has gone.
	claimLease = 6 * time.Second
	// One address may make claimBurst claims at a table, and then one in claimEvery.
	claimBurst = 5
	claimEvery = time.Minute
)

// claim is somebody's request for the seat of a player who is not connected. It is not stored: a
// table that has lost it gets it again with the next copy.
type claim struct {
	id string
	// arrival is the latest copy.
	arrival
	expires, leaseEnds time.Time
	// refusal is nil while the claim is open. A refused one is kept for its lease, so that a copy which
	// has crossed the refusal does not open it again.
	refusal *messages.Error
}

func (c *claim) open() bool     { return c.refusal == nil }
func (c *claim) seatID() string { return c.GetClaim().SeatId }

func (t *Table) findClaim(matches func(*claim) bool) *claim {
	if i := slices.IndexFunc(t.claims, matches); i >= 0 {
		return t.claims[i]
	}
	return nil
}

func (t *Table) claim(a arrival, now time.Time) *messages.Error {
	id := strconv.FormatUint(a.Key, 36)
	c := t.findClaim(func(c *claim) bool { return c.id == id && c.Player == a.Player })
	if c == nil {
		if why := t.whyNoClaim(a, now); why != nil {
			return why
		}
		c = &claim{id: id, arrival: a, expires: now.Add(claimTime)}
		t.claims = append(t.claims, c)
		seat, _ := t.namedSeat(new(c.seatID()), 0)
		asked := notice(messages.NoticeKind_NOTICE_KIND_CLAIM, t.record.Seats[seat])
		asked.Claim = &c.id
		t.announce(nil, asked)
	}
	c.arrival, c.leaseEnds = a, now.Add(claimLease)
	if a.Withdrawn && c.open() {
		c.refusal = claimWithdrawn()
		t.announce(nil)
	}
	if c.open() {
		t.tell(a.from.Conn, &messages.Deliver{Answers: a.from.ID, Code: t.code, Unfinished: true})
	}
	return c.refusal
}

func (t *Table) whyNoClaim(a arrival, now time.Time) *messages.Error {
	if a.Withdrawn {
		return claimWithdrawn()
	}
	if why := t.whyRemoved(a, now); why != nil {
		return why
	}
	seatID := a.GetClaim().SeatId
	if why := t.whyNotClaimable(seatID); why != nil {
		return why
	}
	if players, _ := t.connected(); players == 0 {
		return notAllowed("nobody_to_ask", "No player is at the table who could let you in.")
	}
	// The table could not tell two claims apart.
	if t.findClaim(func(c *claim) bool { return c.open() && c.seatID() == seatID }) != nil {
		return notAllowed("claim_pending", "Somebody is asking for that seat already.")
	}
	// Each address has an allowance of its own, so that a stranger cannot use up that of the seat's player.
	if t.claimsMade == nil {
		t.claimsMade = limit.NewKeyed(1/claimEvery.Seconds(), claimBurst, remembered)
	}
	if ok, wait := t.claimsMade.Take(a.Address, now); !ok {
		return tableBusy(wait)
	}
	if ok, wait := t.knocks.Take(now); !ok {
		return tableBusy(wait)
	}
	return nil
}

func (t *Table) whyNotClaimable(seatID string) *messages.Error {
	if t.record == nil {
		return noSuchTable()
	}
	seat, why := t.namedSeat(&seatID, 0)
	switch {
	case why != nil:
		return why
	case t.record.Seats[seat].Player == "":
		return notAllowed("bot_seat", "That seat is a bot's.")
	case t.isConnected(t.record.Seats[seat].Player):
		return notAllowed("seat_in_use", "That seat's player is connected.")
	}
	return nil
}

func (t *Table) answerClaim(by Asker, answerer int, answer *messages.AnswerClaim, now time.Time) *messages.Error {
	c := t.findClaim(func(c *claim) bool { return c.open() && c.id == answer.Claim })
	if c == nil {
		return refuse.With(refuse.NotFound, "no_such_claim", "Nobody is asking for that seat any more.")
	}
	if answerer != int(t.record.Host) && c.seatID() != hostID(t.record) {
		return notHost()
	}
	next := t.draft()
	if !answer.GetAllow() {
		// Only the receipt is stored, so that a repeat of the answer is known as done.
		t.store(Change{Record: next, by: by, denied: c})
		return nil
	}
	// From here on the claim can neither expire nor be withdrawn.
	t.claims = slices.DeleteFunc(t.claims, func(other *claim) bool { return other == c })
	i, _ := t.namedSeat(new(c.seatID()), 0)
	seat := next.Seats[i]
	seat.Player, seat.SinceMs = c.Player, t.toWall(now, now)
	forgetRemoval(next, c.Player)
	t.store(Change{Record: next, by: by, kind: newcomer, arrival: &c.arrival,
		notices: []*messages.Notice{notice(messages.NoticeKind_NOTICE_KIND_HANDED_OVER, seat)}})
	return nil
}

func (t *Table) refuseClaim(c *claim, why *messages.Error) {
	c.refusal = why
	t.refuse(c.from, why)
}

// reviewClaims refuses the claims that can no longer be granted, and reports whether there were any.
func (t *Table) reviewClaims(now time.Time) (changed bool) {
	for _, c := range t.claims {
		if !c.open() {
			continue
		}
		why := t.whyNotClaimable(c.seatID())
		switch {
		case deadline.Due(c.expires, now) || deadline.Due(c.leaseEnds, now):
			why = notAllowed("claim_expired", "Nobody at the table has answered.")
		case seatOf(t.record, c.Player) >= 0:
			// The token has taken another seat, from a second socket.
			why = claimWithdrawn()
		case why == nil:
			why = t.whyRemoved(c.arrival, now)
		}
		if why != nil {
			t.refuseClaim(c, why)
			changed = true
		}
	}
	t.claims = slices.DeleteFunc(t.claims, func(c *claim) bool { return deadline.Due(c.leaseEnds, now) })
	return changed
}

func (t *Table) claimDeadline() (next time.Time) {
	for _, c := range t.claims {
		if next = deadline.Earliest(next, c.leaseEnds); c.open() {
			next = deadline.Earliest(next, c.expires)
		}
	}
	return next
}

func (t *Table) openClaims() (open []*messages.OpenClaim) {
	for _, c := range t.claims {
		if c.open() {
			open = append(open, &messages.OpenClaim{Claim: c.id, SeatId: c.seatID()})
		}
	}
	return open
}

func claimWithdrawn() *messages.Error {
	return notAllowed("claim_withdrawn", "You have taken your question back.")
}
