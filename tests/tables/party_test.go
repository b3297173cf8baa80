// Package tables tests life at a table, on a whole server in virtual time.
package tables

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

const (
	notAllowed = messages.ErrorCode_ERROR_CODE_NOT_ALLOWED
	notFound   = messages.ErrorCode_ERROR_CODE_NOT_FOUND
	lobbyFull  = messages.ErrorCode_ERROR_CODE_LOBBY_FULL
	badMessage = messages.ErrorCode_ERROR_CODE_BAD_MESSAGE
	busy       = messages.ErrorCode_ERROR_CODE_BUSY
)

// person is a client that remembers what it was last told.
type person struct {
	*rig.Client
	t      *testing.T
	server *rig.Inside
	token  string

	lobby   *messages.LobbyState
	game    *messages.GameState
	left    *messages.Left
	errors  []*messages.Error
	notices []*messages.Notice
	chat    []*messages.ChatMessage
	info    *messages.LobbyInfo
	tables  *messages.OpenTables
	acks    []int32
	heard   []string // the types of all other messages since the last hello
}

func virtual(t *testing.T, settings rig.Settings, test func(t *testing.T, s *rig.Inside)) {
	t.Helper()
	rig.Virtual(t, server.Seams{}, rig.Fast.With(rig.Roomy, settings), test)
}

// wait lets time pass, and the server do all that falls due.
func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func arrive(t *testing.T, s *rig.Inside) *person {
	p := &person{t: t, server: s}
	p.comeBack()
	return p
}

func (p *person) comeBack() *messages.Welcome {
	p.Client = p.server.Dialer().Hello(p.t, p.token)
	p.token, p.lobby, p.game, p.heard = p.Welcome.Token, nil, nil, nil
	p.catchUp()
	return p.Welcome
}

// catchUp reads until the server has been silent for longer than a commit takes.
func (p *person) catchUp() *person {
	for {
		message, err := p.Next(50 * time.Millisecond)
		if err != nil {
			return p
		}
		if notice, ok := message.(*messages.Notice); ok {
			p.notices = append(p.notices, notice)
			continue
		}
		p.heard = append(p.heard, string(proto.MessageName(message).Name()))
		switch m := message.(type) {
		case *messages.LobbyState:
			p.lobby = m
		case *messages.GameState:
			p.game = m
		case *messages.ChatMessage:
			p.chat = append(p.chat, m)
		case *messages.LobbyInfo:
			p.info = m
		case *messages.OpenTables:
			p.tables = m
		case *messages.Ack:
			p.acks = append(p.acks, m.RequestId)
		case *messages.Left:
			p.left = m
		case *messages.Error:
			p.errors = append(p.errors, m)
		}
	}
}

func (p *person) do(all ...proto.Message) *person {
	p.t.Helper()
	for _, message := range all {
		p.Send(message)
	}
	if p.catchUp(); len(p.errors) > 0 {
		p.t.Fatalf("refused: %v", p.errors)
	}
	return p
}

func (p *person) refused(message proto.Message, code messages.ErrorCode) {
	p.t.Helper()
	p.Send(message)
	if p.catchUp(); len(p.errors) != 1 || p.errors[0].Code != code {
		p.t.Fatalf("%T got %v, want %v", message, p.errors, code)
	}
	p.errors = nil
}

// refusedFor wants one error, with that cause.
func (p *person) refusedFor(message proto.Message, cause string) {
	p.t.Helper()
	if message != nil {
		p.Send(message)
	}
	if p.catchUp(); len(p.errors) != 1 || p.errors[0].GetCause() != cause {
		p.t.Fatalf("%T got %v, want %s", message, p.errors, cause)
	}
	p.errors = nil
}

// wasTold wants exactly these notices since the last call, such as "joined Ben, host Ben".
func (p *person) wasTold(want string) []*messages.Notice {
	p.t.Helper()
	notices := p.catchUp().notices
	var got []string
	for _, n := range notices {
		got = append(got, strings.ToLower(strings.TrimPrefix(n.Kind.String(), "NOTICE_KIND_"))+" "+n.GetName())
	}
	if p.notices = nil; strings.Join(got, ", ") != want {
		p.t.Fatalf("was told %q, want %q", strings.Join(got, ", "), want)
	}
	return notices
}

func (p *person) seatID(seat int) string { return p.catchUp().lobby.Seats[seat].Id }

func (p *person) join(host *person, name string) *person {
	p.t.Helper()
	return p.do(&messages.JoinLobby{Code: host.lobby.Code, Name: name})
}

func (p *person) names() (names []string) {
	for _, seat := range p.catchUp().lobby.Seats {
		names = append(names, seat.Name)
	}
	return names
}

// gathered returns a lobby of Ann, who is the host, Ben and a bot.
func gathered(t *testing.T, s *rig.Inside) (ann, ben *person) {
	t.Helper()
	ann = arrive(t, s).do(&messages.CreateLobby{Name: "Ann"})
	ben = arrive(t, s).join(ann, "Ben")
	return ann.do(&messages.AddBot{}), ben.catchUp()
}

func dealt(t *testing.T, s *rig.Inside, rounds int32) (ann, ben *person) {
	t.Helper()
	ann, ben = gathered(t, s)
	return ann.do(&messages.SetOptions{Rounds: &rounds}, &messages.StartGame{}), ben.catchUp()
}

// play has these people move until none of them is asked, or the game has come to that seq.
func play(until int32, people ...*person) {
	for moved := true; moved; {
		moved = false
		for _, p := range people {
			if move := rig.AnyMove(p.catchUp().game); move != nil && p.game.Seq < until {
				p.Send(move)
				p.awaitNextMove()
				moved = true
			}
		}
	}
}

func (p *person) awaitNextMove() {
	p.t.Helper()
	for seq, began := p.game.Seq, time.Now(); p.do().game.Seq == seq; {
		if time.Since(began) > 5*time.Second {
			p.t.Fatalf("no answer to a move in %v", p.game)
		}
	}
}

const theEnd = 10_000

func finished(t *testing.T, s *rig.Inside) (ann, ben *person) {
	t.Helper()
	ann, ben = dealt(t, s, 2)
	play(theEnd, ann, ben)
	ann.expectTheEnd()
	return ann, ben
}

func (p *person) expectTheEnd() {
	p.t.Helper()
	if p.catchUp().game.GetPhase() != messages.Phase_PHASE_FINISHED {
		p.t.Fatalf("the game stands at %v", p.game)
	}
}

// sameCards compares two states, apart from the clock.
func sameCards(a, b *messages.GameState) bool {
	a, b = proto.CloneOf(a), proto.CloneOf(b)
	if a == nil || b == nil {
		return false
	}
	a.TurnElapsedMs, b.TurnElapsedMs = nil, nil
	return proto.Equal(a, b)
}
