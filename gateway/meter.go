package gateway

import (
	"time"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

// A message spends one of its socket's tokens, with two exceptions. A move that the server has asked for
// is free, so no rate can stall a game. Chat and queries have rates of their own, so they leave the
// socket's tokens for everything else.

const (
	// dropFades is the time without a drop for which one drop is forgotten.
	dropFades = time.Second

	// Decoding costs by the byte. At the full message rate, one address's longest messages would take a
	// whole core, so what is long spends a token of its own for each KiB.
	bulkUnit  = 1 << 10
	bulkBurst = 256

	// maxMoveBytes holds any move in JSON, with room to spare.
	maxMoveBytes = 256

	chatRate  = 1
	chatBurst = 5

	// A query costs one token, and one more for each answerUnit of its answer. A record is always long,
	// so part of that is paid in advance, or a client could ask for a whole burst of them at once.
	answerUnit    = 1 << 10
	recordAdvance = 4
)

// rate names a limit on messages, for the counter and for the client.
type rate struct{ name, text string }

var (
	tooManyMessages = rate{"message_rate", "Too many messages. Please slow down."}
	tooMuchChat     = rate{"chat_rate", "You are writing too fast. Wait a moment."}
	tooManyQueries  = rate{"query_rate", "You are asking too often. Wait a moment."}
)

// meter is one socket's message rate.
type meter struct {
	limits   *config.Limits
	bucket   limit.Bucket
	bulk     limit.Bucket
	drops    int
	lastDrop time.Time
}

func newMeter(limits *config.Limits) meter {
	return meter{limits: limits, bucket: limit.NewBucket(limits.MessageRate, limits.MessageBurst), bulk: limit.NewBucket(limits.MessageRate, bulkBurst)}
}

// follow takes up limits that an operator has changed.
func (m *meter) follow(limits *config.Limits, now time.Time) {
	if limits != m.limits {
		m.limits = limits
		m.bucket.SetLimit(now, limits.MessageRate, limits.MessageBurst)
		m.bulk.SetLimit(now, limits.MessageRate, bulkBurst)
	}
}

// countDrop returns the number of this drop among those that have not faded.
func (m *meter) countDrop(now time.Time) int {
	faded := int(min(now.Sub(m.lastDrop)/dropFades, time.Duration(m.drops)))
	m.drops, m.lastDrop = m.drops-faded+1, now
	return m.drops
}

// payment says how a message has been paid for before it is decoded.
type payment uint8

const (
	dropped  payment = iota // it is not decoded
	paid                    // with one of the socket's tokens
	onCredit                // there was no token, but it may be the move that was asked for
)

// pay notes a sign of life, and takes a token for it.
func (c *conn) pay(mayBeMove bool) payment {
	if c.closing.Load() {
		return dropped
	}
	now := time.Now()
	c.heard.Store(int64(now.Sub(c.born)))
	c.meter.follow(c.g.limits.Load(), now)
	ok, wait := c.meter.bucket.Take(now)
	switch {
	case ok:
		return paid
	case mayBeMove && c.askedMove.Load() != noMove:
		return onCredit
	}
	c.drop(tooManyMessages, wait, nil)
	return dropped
}

// settle corrects the payment once it is known what the message is, and says whether it may go on.
// A message that decode has refused has no kind.
func (c *conn) settle(m *messages.ClientMessage, p payment) bool {
	if seq, isMove := seqOf(m); isMove && c.askedMove.CompareAndSwap(moveAt(seq), noMove) {
		if p == paid {
			c.meter.bucket.Refund(c.lastHeard())
		}
		return true
	}
	if p == onCredit {
		c.drop(tooManyMessages, c.meter.bucket.Wait(time.Now()), m)
		return false
	}
	switch m.GetKind().(type) {
	case *messages.ClientMessage_Chat:
		return c.payFrom(c.g.chats, tooMuchChat, m)
	case *messages.ClientMessage_PeekLobby, *messages.ClientMessage_ListTables, *messages.ClientMessage_ClaimSeat:
		return c.payFrom(c.g.queries, tooManyQueries, m)
	case *messages.ClientMessage_GetRecord:
		if !c.payFrom(c.g.queries, tooManyQueries, m) {
			return false
		}
		c.g.queries.Charge(c.g.limiter.clientKey(c), recordAdvance, time.Now())
	}
	return true
}

// payFrom gives the socket its token back, and takes one from the client's bucket for this kind of message.
func (c *conn) payFrom(buckets *limit.Keyed, exceeded rate, m *messages.ClientMessage) bool {
	now := time.Now()
	c.meter.bucket.Refund(now)
	ok, wait := buckets.Take(c.g.limiter.clientKey(c), now)
	if !ok {
		c.drop(exceeded, wait, m)
	}
	return ok
}

// payForAnswer charges for the size of a query's answer. Any goroutine may call it.
func (c *conn) payForAnswer(size int) {
	if size >= answerUnit {
		c.g.queries.Charge(c.g.limiter.clientKey(c), size/answerUnit, time.Now())
	}
}

// payForBulk pauses reading until a message of this size may be decoded, and returns false if the
// socket closes first.
func (c *conn) payForBulk(size int) bool {
	for owed := size / bulkUnit; owed > 0 && !c.closing.Load(); {
		if ok, wait := c.meter.bulk.Take(time.Now()); ok {
			owed--
		} else {
			time.Sleep(min(wait, noticeClose))
		}
	}
	return !c.closing.Load()
}

// drop refuses a message that is over a rate, and ends a flood. A message that has been read always gets
// its refusal. Of those that have not, for which m is nil, drop 1, 10, 20 … does.
func (c *conn) drop(exceeded rate, wait time.Duration, m *messages.ClientMessage) {
	c.g.options.Metrics.Refused(exceeded.name)
	switch drop := c.meter.countDrop(time.Now()); {
	case drop >= c.meter.limits.MaxRateViolations:
		c.close(flood)
	case m != nil || drop == 1 || drop%10 == 0:
		answer := refusal(messages.ErrorCode_ERROR_CODE_RATE_LIMITED, exceeded.name, exceeded.text, jittered(wait))
		if m != nil {
			answer.GetError().RequestId = m.RequestId
		}
		c.Send(answer)
	}
}

func (c *conn) lastHeard() time.Time { return c.born.Add(time.Duration(c.heard.Load())) }

// noMove is conn.askedMove while the server asks for none.
const noMove = 0

// moveAt is conn.askedMove while the server asks for the move that answers the state with this seq.
func moveAt(seq int32) uint32 { return uint32(seq) + 1 }

func seqOf(m *messages.ClientMessage) (seq int32, isMove bool) {
	switch kind := m.GetKind().(type) {
	case *messages.ClientMessage_ChooseTrump:
		return kind.ChooseTrump.GetSeq(), true
	case *messages.ClientMessage_PlaceBid:
		return kind.PlaceBid.GetSeq(), true
	case *messages.ClientMessage_PlayCard:
		return kind.PlayCard.GetSeq(), true
	case *messages.ClientMessage_PassCard:
		return kind.PassCard.GetSeq(), true
	}
	return 0, false
}
