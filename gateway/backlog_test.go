package gateway

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
)

// notation gives a message for a word such as "game:3". A lobby state is "gathering:N", "running:N" or,
// at another table, "elsewhere:N".
func notation(word string) *messages.ServerMessage {
	kind, digits, _ := strings.Cut(word, ":")
	number, _ := strconv.Atoi(digits)
	n := int32(number)
	lobby := func(code string, stage messages.Stage) *messages.ServerMessage {
		return &messages.ServerMessage{Kind: &messages.ServerMessage_LobbyState{LobbyState: &messages.LobbyState{Code: code, Stage: stage, Watchers: n}}}
	}
	return map[string]*messages.ServerMessage{
		"gathering":    lobby("here", messages.Stage_STAGE_GATHERING),
		"running":      lobby("here", messages.Stage_STAGE_RUNNING),
		"elsewhere":    lobby("elsewhere", messages.Stage_STAGE_RUNNING),
		"game":         {Kind: &messages.ServerMessage_GameState{GameState: &messages.GameState{Seq: n}}},
		"status":       {Kind: &messages.ServerMessage_ServerStatus{ServerStatus: &messages.ServerStatus{Load: messages.Load(n)}}},
		"scores":       {Kind: &messages.ServerMessage_Scoreboard{Scoreboard: &messages.Scoreboard{}}},
		"left":         {Kind: &messages.ServerMessage_Left{Left: &messages.Left{}}},
		"ack":          {Kind: &messages.ServerMessage_Ack{Ack: &messages.Ack{RequestId: n}}},
		"error":        {Kind: &messages.ServerMessage_Error{Error: &messages.Error{RequestId: &n}}},
		"chat":         {Kind: &messages.ServerMessage_ChatMessage{ChatMessage: &messages.ChatMessage{Id: digits, Text: strings.Repeat("x", 1150)}}},
		"announcement": {Kind: &messages.ServerMessage_Notice{Notice: &messages.Notice{Kind: messages.NoticeKind_NOTICE_KIND_ANNOUNCEMENT, BotMoveCount: n}}},
		"notice":       {Kind: &messages.ServerMessage_Notice{Notice: &messages.Notice{BotMoveCount: n}}},
	}[kind]
}

func send(s socket.Socket, words string) {
	var all []*messages.ServerMessage
	for word := range strings.FieldsSeq(words) {
		all = append(all, notation(word))
	}
	s.Send(all...)
}

func wordFor(m *messages.ServerMessage) string {
	switch kind := m.Kind.(type) {
	case *messages.ServerMessage_LobbyState:
		name := strings.ToLower(strings.TrimPrefix(kind.LobbyState.Stage.String(), "STAGE_"))
		if kind.LobbyState.Code == "elsewhere" {
			name = "elsewhere"
		}
		return fmt.Sprint(name, ":", kind.LobbyState.Watchers)
	case *messages.ServerMessage_GameState:
		return fmt.Sprint("game:", kind.GameState.Seq)
	case *messages.ServerMessage_ServerStatus:
		return fmt.Sprint("status:", int(kind.ServerStatus.Load))
	case *messages.ServerMessage_Scoreboard:
		return "scores"
	case *messages.ServerMessage_Left:
		return "left"
	case *messages.ServerMessage_Ack:
		return fmt.Sprint("ack:", kind.Ack.RequestId)
	case *messages.ServerMessage_Error:
		return fmt.Sprint("error:", kind.Error.GetRequestId())
	case *messages.ServerMessage_ChatMessage:
		return "chat:" + kind.ChatMessage.Id
	case *messages.ServerMessage_Notice:
		return fmt.Sprint("notice:", kind.Notice.BotMoveCount)
	}
	return m.String()
}

// untilPong returns the words for all that comes before the next pong.
func (c *client) untilPong() string {
	c.Helper()
	var words []string
	for m := c.next(); m.GetPong() == nil; m = c.next() {
		words = append(words, wordFor(m))
	}
	return strings.Join(words, " ")
}

// stall leaves a write open, so that all that follows waits in the backlog.
func stall(s socket.Socket) {
	s.Send(pong)
	synctest.Wait()
}

func TestAReaderThatIsBehindGetsTheNewestStates(t *testing.T) {
	for _, test := range []struct{ name, sent, got string }{
		{"of each kind", "running:1 game:1 status:1 running:2 game:2 status:2 game:3", "running:2 game:3 status:2"},
		{"before the answers to older ones", "game:1 ack:1 error:2 game:2 ack:3", "game:2 ack:1 error:2 ack:3"},
		{"with a round's scores before the next deal", "game:1 game:2 scores game:3 game:4", "game:2 scores game:4"},
		{"with each stage", "gathering:1 gathering:2 running:3 game:1 gathering:4 running:5 game:0", "gathering:2 running:3 game:1 gathering:4 running:5 game:0"},
		{"with a new game after its lobby", "game:9 running:1 game:0", "game:9 running:1 game:0"},
		{"of each table", "running:1 game:1 elsewhere:2 game:2", "running:1 game:1 elsewhere:2 game:2"},
		{"but none from after leaving", "running:1 left running:2", "running:1 left running:2"},
		{"and the newest chat", "notice:1 chat:1 chat:2 chat:3 ack:1 chat:4 chat:5 chat:6 chat:7 chat:8 chat:9",
			"notice:1 ack:1 chat:4 chat:5 chat:6 chat:7 chat:8 chat:9"},
	} {
		t.Run(test.name, func(t *testing.T) {
			virtual(t, nil, func(r *rig) {
				for _, encoding := range encodings {
					c, s := r.enter(home, "", encoding.headers...), <-r.sockets
					for late, want := range map[time.Duration]string{0: test.sent, time.Second: test.got} {
						synctest.Wait()
						stall(s)
						send(s, test.sent)
						s.Send(pong)
						time.Sleep(late)
						c.wantPong()
						equal(r, fmt.Sprint("read ", late, " late in ", encoding.name), c.untilPong(), want)
					}
				}
			})
		})
	}
}

func TestNoNumberOfStatesOrLinesOfChatCutsAReaderOff(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c, s := r.enter(home, ""), <-r.sockets
		stall(s)
		send(s, "announcement:7")
		for n := range 2000 {
			send(s, fmt.Sprintf("running:%d game:%[1]d chat:%[1]d notice:%[1]d", n))
		}
		s.Send(pong)
		time.Sleep(time.Second)
		c.wantPong()
		if got := c.untilPong(); !strings.HasPrefix(got, "notice:7 running:1999 game:1999 ") || !strings.HasSuffix(got, "notice:1999") {
			t.Errorf("got %s", got)
		}
	})
}

// The kernel takes parts of frames here, which pipes never do.
func TestAReaderThatFallsBehindOverTCPGetsEveryAnswerAfterItsState(t *testing.T) {
	withAndWithoutTLS(t, func(t *testing.T, serve starter) {
		r, rng := serve(t, nil), rand.New(rand.NewPCG(1, 2))
		c, s := r.enter(home, ""), <-r.sockets
		const requests = 600
		for n := 1; n <= requests; n++ {
			state := midGame(t)
			state.GetGameState().Seq = int32(n)
			for range 1 + rng.IntN(4) {
				s.Send(state, notation("chat:0"), state)
			}
			send(s, fmt.Sprint("ack:", n))
		}
		newest, states := int32(0), 0
		for acks := int32(0); acks < requests; {
			switch m := c.next(); {
			case m.GetGameState() != nil:
				equal(t, "no state is older than the last", m.GetGameState().Seq >= newest, true)
				newest, states = m.GetGameState().Seq, states+1
			case m.GetAck() != nil:
				acks++
				equal(t, "the next ack", m.GetAck().RequestId, acks)
				equal(t, "its state has come", newest >= acks, true)
			}
		}
		equal(t, fmt.Sprint(states, " states are fewer than were sent"), states < 2*requests, true)
	})
}

func TestAllBacklogsShareABudgetWhoseEndSeatedPlayersFeelLast(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		stalled := 0
		holding := func(token string, size int) *conn {
			stalled++
			r.enter(fmt.Sprint("192.0.2.", stalled), fmt.Sprint(token, stalled))
			s := <-r.sockets
			if token == "seated" {
				s.Send(&messages.ServerMessage{Kind: &messages.ServerMessage_LobbyState{LobbyState: &messages.LobbyState{You: new(int32(0))}}})
			}
			s.Send(record(size))
			return s.(*conn)
		}
		open := func(all ...*conn) (n int) {
			for _, c := range all {
				if !c.closing.Load() {
					n++
				}
			}
			return n
		}
		player, modestPlayer, modestWatcher := holding("seated", 250<<10), holding("seated", 20<<10), holding("watcher", 4<<10)

		var watchers, players []*conn
		for range 100 {
			watchers = append(watchers, holding("watcher", 200<<10))
		}
		equal(r, "watchers that fit in 8 MiB", open(watchers...), 39)
		equal(r, "the player with the longest backlog of all", open(player), 1)
		r.wantLogged("output_budget")

		for range 100 {
			players = append(players, holding("seated", 200<<10))
		}
		equal(r, "watchers", open(watchers...), 0)
		equal(r, "players that fit", open(players...), 40)
		equal(r, "those who hold little", open(modestPlayer, modestWatcher), 2)

		time.Sleep(writeTimeout + time.Second)
		r.output.mu.Lock()
		defer r.output.mu.Unlock()
		equal(r, "what is held in the end", r.output.total+len(r.output.held), 0)
	})
}

func TestChatGivesWayBeforeASocketIsCutOff(t *testing.T) {
	for name, limits := range map[string]struct{ budget, answer int }{
		"for its own backlog": {leastBudgetBytes, maxQueuedBytes - 2000},
		"for the budget":      {20_000, 18_000},
	} {
		t.Run(name, func(t *testing.T) {
			virtual(t, nil, func(r *rig) {
				r.output.limit = limits.budget
				c, s := r.enter(home, "seated"), <-r.sockets
				stall(s)
				send(s, "chat:1 chat:2 chat:3 notice:1")
				s.Send(record(limits.answer))
				c.wantPong()
				equal(r, "the answer", len(c.next().GetGameRecord().GetText()), limits.answer)
			})
		})
	}
}
