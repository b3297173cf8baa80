package gateway

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
)

// withClient runs a test in both encodings, with a welcomed client, which has 29 tokens left, and its socket.
func withClient(t *testing.T, test func(*rig, *client, socket.Socket)) {
	for _, encoding := range encodings {
		t.Run(encoding.name, func(t *testing.T) {
			virtual(t, nil, func(r *rig) { test(r, r.enter(home, "seated", encoding.headers...), <-r.sockets) })
		})
	}
}

// passes sends a message, which must reach the actor, as often as given.
func (c *client) passes(times int, message string) {
	c.Helper()
	for range times {
		c.say("%s", message)
		c.wantPong()
	}
}

func (c *client) wantLimited(cause string, requestID int32) *messages.Error {
	c.Helper()
	refusal := c.wantError("rate_limited")
	equal(c, "cause", refusal.GetCause(), cause)
	equal(c, "request_id", refusal.GetRequestId(), requestID)
	return refusal
}

func askForMove(c *client, s socket.Socket, seq int) {
	s.Send(&messages.ServerMessage{Kind: &messages.ServerMessage_GameState{GameState: &messages.GameState{Seq: int32(seq), LegalBids: []int32{0}}}})
	c.next()
}

const addBot = `{"type":"add_bot"}`

func TestAMoveThatWasAskedForCostsNoToken(t *testing.T) {
	moves := []string{`"place_bid","bid":0`, `"play_card","card":"wizard"`, `"choose_trump","suit":"red"`}
	withClient(t, func(_ *rig, c *client, s socket.Socket) {
		play := func() {
			for seq := range 100 {
				askForMove(c, s, seq)
				c.passes(1, fmt.Sprintf(`{"type":%s,"seq":%d,"request_id":2147483647}`, moves[seq%3], seq))
			}
		}
		play()
		c.passes(29, addBot)
		play()
		c.say(addBot)
		c.wantLimited("message_rate", 0)
	})
}

func TestOnlyTheMoveThatWasAskedForIsFreeAndOnlyOnce(t *testing.T) {
	withClient(t, func(_ *rig, c *client, s socket.Socket) {
		c.passes(29, addBot)
		askForMove(c, s, 7)
		c.say(`{"type":"place_bid","seq":6,"bid":0,"request_id":1}`)
		c.wantLimited("message_rate", 1)
		c.say(`{"type":"add_bot","request_id":2}`)
		c.wantLimited("message_rate", 2)
		c.passes(1, `{"type":"place_bid","seq":7,"bid":0}`)
		for range 48 {
			c.say(`{"type":"place_bid","seq":7,"bid":0}`)
		}
		for range 5 { // drop 10, 20, 30 and 40, and the close
			c.wantError("rate_limited")
		}
		c.wantClose("1008 flood")
	})
}

func TestABadMessageThatWasReadOnCreditGetsItsAnswer(t *testing.T) {
	withClient(t, func(_ *rig, c *client, s socket.Socket) {
		c.passes(29, addBot)
		askForMove(c, s, 7)
		for id := int32(1); id <= 3; id++ {
			c.say(`{"type":"place_bid","seq":7,"bid":21,"request_id":%d}`, id)
			c.wantLimited("message_rate", id)
		}
	})
}

func TestChatHasARateOfItsOwn(t *testing.T) {
	const line = `{"type":"chat","text":"hi","request_id":9}`
	withClient(t, func(r *rig, c *client, _ socket.Socket) {
		c.passes(5, line)
		for range 40 {
			c.say(line)
			wait := c.wantLimited("chat_rate", 9).RetryAfterMs
			equal(r, "the wait is long enough for a line", wait >= 1000 && wait <= 1500, true)
		}
		c.passes(29, addBot)

		c = r.enter(home, "seated")
		c.say(line)
		c.wantLimited("chat_rate", 9)
		r.enter(home, "seated neighbour").passes(5, line)
		for range 100 {
			time.Sleep(time.Second)
			c.passes(1, line)
		}
	})
}

func TestAFloodOfChatEndsTheSocket(t *testing.T) {
	withClient(t, func(r *rig, c *client, _ socket.Socket) {
		for range 55 {
			c.say(`{"type":"chat","text":"hi"}`)
			c.next()
		}
		c.wantClose("1008 flood")
		equal(r, "messages that reached the actor, with the hello", r.heard.Load(), 6)
	})
}

func TestQueriesLeaveTheTokensForOtherRequests(t *testing.T) {
	for query, burst := range map[string]int{
		`"peek_lobby","code":"CDFHJK"`: 30, `"list_tables"`: 30, `"claim_seat","code":"CDFHJK","seat_id":"a"`: 30, `"get_record"`: 6,
	} {
		withClient(t, func(_ *rig, c *client, _ socket.Socket) {
			message := `{"type":` + query + `,"request_id":3}`
			c.passes(burst, message)
			c.say("%s", message)
			c.wantLimited("query_rate", 3)
			c.passes(29, addBot)
		})
	}
}

func TestALargeAnswerCostsATokenForEachKiB(t *testing.T) {
	withClient(t, func(r *rig, c *client, s socket.Socket) {
		s.Send(record(50 << 10))
		c.next()
		c.say(`{"type":"list_tables"}`)
		wait := time.Duration(c.wantLimited("query_rate", 0).RetryAfterMs) * time.Millisecond
		equal(r, "the wait is that for 21 tokens", wait >= 2100*time.Millisecond && wait <= 3150*time.Millisecond, true)
		c.passes(29, addBot)
		time.Sleep(wait)
		c.passes(1, `{"type":"list_tables"}`)
	})
}

func TestAPingWithARequestIDIsLeftToTheActorEvenWhenQuiet(t *testing.T) {
	withClient(t, func(r *rig, c *client, _ socket.Socket) {
		time.Sleep(quietAfter)
		c.passes(1, `{"type":"ping","request_id":1}`)
		synctest.Wait()
		equal(r, "messages heard, with the hello", r.heard.Load(), 2)
	})
}
