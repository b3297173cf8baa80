package actors_test

import (
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func greeted(k *actortest.Kit) (*actortest.Client, string) {
	c := k.Connection()
	c.Send(&messages.Hello{})
	return c, actortest.Expect[*messages.Welcome](c.Got).Token
}

// seated returns a client whose lobby is a probe.
func seated(k *actortest.Kit) (c *actortest.Client, lobby *actortest.Probe) {
	c, _ = greeted(k)
	c.Send(&messages.JoinLobby{Code: actortest.Code, Name: "Ann"})
	lobby = k.Probe("lobby")
	lobby.Send(c.Connection, &messages.Attached{Answers: actortest.Expect[*messages.Enter](k.Lobbies).Id, Code: actortest.Code, Seated: true})
	return c, lobby
}

func expectRefusal(t *testing.T, p *actortest.Probe, code messages.ErrorCode) *messages.Error {
	t.Helper()
	got := actortest.Expect[*messages.Error](p)
	if got.Code != code {
		t.Fatalf("got %v, want %v", got, code)
	}
	return got
}

func TestHelloComesFirstAndOnce(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c := k.Connection()
		c.Send(&messages.CreateLobby{Name: "Ann"})
		expectRefusal(t, c.Got, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED)
		c.Send(&messages.Hello{Token: new("unknown")})
		if welcome := actortest.Expect[*messages.Welcome](c.Got); welcome.Resumed || welcome.Token == "unknown" {
			t.Errorf("welcomed with %v", welcome)
		}
		actortest.Expect[*messages.ServerStatus](c.Got)
		actortest.ExpectNone[*messages.FindSeat](k.Journal)
		c.Send(&messages.Hello{})
		expectRefusal(t, c.Got, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED)
	})
}

func TestATokenLastsForItsTTLOrItsSeat(t *testing.T) {
	for _, test := range []struct {
		age     time.Duration
		seat    string
		resumed bool
	}{{29 * time.Minute, "", true}, {30 * time.Minute, "", false}, {20 * time.Hour, actortest.Code, true}} {
		actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
			old, token := greeted(k)
			k.Advance(test.age)
			c := k.Connection()
			c.Send(&messages.Hello{Token: &token})
			k.Journal.Reply(&messages.SeatFound{Id: actortest.Expect[*messages.FindSeat](k.Journal).Id, Code: test.seat})
			welcome := actortest.Expect[*messages.Welcome](c.Got)
			if welcome.Resumed != test.resumed || (welcome.Token == token) != test.resumed || welcome.GetCode() != test.seat || old.Closed() != test.resumed {
				t.Errorf("%+v: welcomed with %v, old socket closed: %v", test, welcome, old.Closed())
			}
		})
	}
}

func TestATableGetsOneRequestAtATime(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		c.Send(&messages.AddBot{})
		c.Send(&messages.StartGame{})
		requests := actortest.All[*messages.Request](lobby)
		if len(requests) != 1 {
			t.Fatalf("the lobby got %v", requests)
		}
		lobby.Reply(&messages.Deliver{Answers: requests[0].Id, Code: actortest.Code})
		if next := actortest.Expect[*messages.Request](lobby); next.Message.GetStartGame() == nil {
			t.Errorf("then it got %v", next)
		}
	})
}

func TestASilentTableIsLookedForAgainAndThenGivenUp(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		c.Send(&messages.AddBot{})
		c.Send(&messages.Ping{})
		k.Advance(2 * time.Second)
		actortest.Expect[*messages.Pong](c.Got)
		if enter := actortest.Expect[*messages.Enter](k.Lobbies); enter.Code != actortest.Code || enter.Purpose != nil {
			t.Errorf("looked for it with %v", enter)
		}
		k.Advance(time.Minute)
		if requests := actortest.All[*messages.Request](lobby); len(requests) != 1 || !c.Closed() {
			t.Errorf("closed: %v, after the requests %v", c.Closed(), requests)
		}
	})
}

func TestAConnectionFollowsItsTable(t *testing.T) {
	actortest.Run(t, nil, func(_ *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		game := k.Probe("game")
		game.Send(c.Connection, &messages.Deliver{Code: actortest.Code, FromGame: true})
		c.Send(placeBid(0, 0))
		actortest.Expect[*messages.Request](game)
		actortest.ExpectNone[*messages.Request](lobby)

		game.Stop()
		actortest.Expect[*messages.Request](lobby)
		lobby.Stop()
		k.Advance(50 * time.Millisecond)
		actortest.Expect[*messages.Enter](k.Lobbies)
		actortest.ExpectNone[*messages.Left](c.Got)
	})
}

func TestLeavingCountsEvenIfTheSocketClosesAtOnce(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		c.Send(&messages.AddBot{})
		c.Send(&messages.LeaveLobby{})
		c.Close()
		lobby.Reply(&messages.Deliver{Answers: actortest.Expect[*messages.Request](lobby).Id, Code: actortest.Code})
		if actortest.Expect[*messages.Request](lobby).Message.GetLeaveLobby() == nil || k.Running(c.Connection) {
			t.Error("the connection has not left and stopped")
		}
	})
}

func TestATakenCodeIsReplacedByAnother(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, _ := greeted(k)
		c.Send(&messages.CreateLobby{Name: "Ann"})
		first := actortest.Expect[*messages.Enter](k.Lobbies)
		k.Lobbies.Reply(&messages.Dismissed{Answers: first.Id, Code: first.Code})
		if second := actortest.Expect[*messages.Enter](k.Lobbies); second.Code == first.Code || second.GetCreate().GetName() != "Ann" {
			t.Errorf("tried again with %v", second)
		}
	})
}

func TestWrongGuessesAreLimited(t *testing.T) {
	actortest.Run(t, actortest.Settings{"CREATE_PASSWORD": "sesame"}, func(t *testing.T, k *actortest.Kit) {
		c, _ := greeted(k)
		for range 10 {
			c.Send(&messages.CreateLobby{Name: "Eve", Password: new("guess")})
			expectRefusal(t, c.Got, messages.ErrorCode_ERROR_CODE_WRONG_PASSWORD)
			c.Send(&messages.WatchLobby{Code: actortest.Code})
			refuseEntry(k, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
			expectRefusal(t, c.Got, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
		}
		c, _ = greeted(k)
		c.Send(&messages.JoinLobby{Code: actortest.Code, Name: "Eve"})
		expectRefusal(t, c.Got, messages.ErrorCode_ERROR_CODE_RATE_LIMITED)
		c.Send(&messages.CreateLobby{Name: "Eve", Password: new("sesame")})
		wait := expectRefusal(t, c.Got, messages.ErrorCode_ERROR_CODE_RATE_LIMITED).RetryAfterMs
		actortest.ExpectNone[*messages.Enter](k.Lobbies)

		k.Advance(time.Duration(wait+1) * time.Millisecond)
		c.Send(&messages.CreateLobby{Name: "Eve", Password: new("sesame")})
		if enter := actortest.Expect[*messages.Enter](k.Lobbies); enter.GetCreate().Password != nil {
			t.Error("the password travels on")
		}
	})
}

func TestAPanicClosesTheSocket(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, _ := greeted(k)
		for range 3 { // on the ping, on Stopping and on Stopped
			k.Crash("connection")
		}
		c.Send(&messages.Ping{})
		if !c.Closed() || k.Running(c.Connection) {
			t.Error("the connection lives on")
		}
	})
}

func TestAGuessIsChargedBeforeItsAnswerAndRefundedIfRight(t *testing.T) {
	for _, right := range []bool{false, true} {
		actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
			looked := 0
			for range 30 {
				c, _ := greeted(k)
				c.Send(&messages.WatchLobby{Code: actortest.Code})
				for _, enter := range actortest.All[*messages.Enter](k.Lobbies) {
					if looked++; right {
						k.Lobbies.Reply(&messages.Attached{Answers: enter.Id, Code: actortest.Code})
					}
				}
				c.Close()
			}
			if want := map[bool]int{false: 20, true: 30}[right]; looked != want {
				t.Errorf("of 30 codes (right: %v) from clients that hang up, %d were looked at, want %d", right, looked, want)
			}
		})
	}
}

func TestARequestIsRepeatedUntilItsLatestCopyIsAnswered(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		c.SendNumbered(7, &messages.AddBot{})
		first := actortest.Expect[*messages.Request](lobby)
		lobby.Reply(&messages.Deliver{Code: actortest.Code, Afresh: true})
		second := actortest.Expect[*messages.Request](lobby)
		if second.Key != first.Key || second.Id == first.Id || second.Message.GetAddBot() == nil {
			t.Fatalf("%v was repeated as %v", first, second)
		}
		lobby.Reply(refusalOf(first.Id, messages.ErrorCode_ERROR_CODE_LOBBY_FULL))
		actortest.ExpectNone[*messages.Error](c.Got)
		for range 2 {
			lobby.Reply(&messages.Deliver{Code: actortest.Code, Answers: second.Id})
		}
		if acks := actortest.All[*messages.Ack](c.Got); len(acks) != 1 || acks[0].RequestId != 7 {
			t.Errorf("acknowledged as %v", acks)
		}
	})
}

func TestARequestThatMayMakeItsTablePanicIsNotSentAThirdTime(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		c.SendNumbered(7, &messages.AddBot{})
		for range 2 {
			actortest.Expect[*messages.Request](lobby)
			lobby.Reply(&messages.Deliver{Code: actortest.Code, Afresh: true})
		}
		third := actortest.Expect[*messages.Request](lobby)
		lobby.Reply(refusalOf(third.Id, messages.ErrorCode_ERROR_CODE_BUSY))
		if refusal := actortest.Expect[*messages.Error](c.Got); third.Message != nil || refusal.GetRequestId() != 7 {
			t.Errorf("asked with %v, and refused with %v", third, refusal)
		}
	})
}

func TestAWatcherWhoseTableStopsDuringARefusedJoinGoesBackToIt(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, _ := greeted(k)
		c.Send(&messages.WatchLobby{Code: actortest.Code})
		lobby := k.Probe("lobby")
		lobby.Send(c.Connection, &messages.Attached{Answers: actortest.Expect[*messages.Enter](k.Lobbies).Id, Code: actortest.Code})
		c.Send(&messages.JoinLobby{Code: "CDFGHJ", Name: "Eve"})
		lobby.Stop()
		refuseEntry(k, messages.ErrorCode_ERROR_CODE_LOBBY_FULL)
		expectRefusal(t, c.Got, messages.ErrorCode_ERROR_CODE_LOBBY_FULL)

		k.Advance(50 * time.Millisecond)
		refuseEntry(k, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
		if left := actortest.Expect[*messages.Left](c.Got); left.Reason != messages.LeftReason_LEFT_REASON_CLOSED {
			t.Errorf("told %v", left)
		}
	})
}

func refusalOf(id uint64, code messages.ErrorCode) *messages.Deliver {
	refusal := &messages.ServerMessage{Kind: &messages.ServerMessage_Error{Error: &messages.Error{Code: code}}}
	return &messages.Deliver{Answers: id, Code: actortest.Code, Messages: []*messages.ServerMessage{refusal}}
}

func refuseEntry(k *actortest.Kit, code messages.ErrorCode) {
	k.Lobbies.Reply(refusalOf(actortest.Expect[*messages.Enter](k.Lobbies).Id, code))
}
