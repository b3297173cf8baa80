// Package protocol holds the whole server to docs/protocol.md, message for message.
package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lxzan/gws"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// stage is a server in virtual time, so that a test can tell that nothing more is coming.
type stage struct {
	*testing.T
	server *rig.Inside
	people []*person
}

// person speaks JSON, and remembers the latest message of each kind.
type person struct {
	stage  *stage
	name   string
	client *rig.Client
	closed bool

	welcome *messages.Welcome
	lobby   *messages.LobbyState
	game    *messages.GameState
	record  string
}

func onStage(t *testing.T, settings rig.Settings, test func(*stage)) {
	rig.Virtual(t, server.Seams{}, rig.Roomy.With(rig.Fast, settings), func(t *testing.T, s *rig.Inside) {
		test(&stage{T: t, server: s})
	})
}

func (s *stage) connect(name string) *person {
	dialer := s.server.Dialer()
	dialer.JSON = true
	p := &person{stage: s, name: name, client: dialer.Dial(s)}
	s.people = append(s.people, p)
	return p
}

func (s *stage) greet(name string) *person {
	s.Helper()
	p := s.connect(name)
	p.says(`hello`, name+": welcome server_status")
	return p
}

// table seats ada, who is host, bob and cy.
func (s *stage) table() (ada, bob, cy *person) {
	s.Helper()
	ada, bob, cy = s.greet("ada"), s.greet("bob"), s.greet("cy")
	ada.says(`create_lobby "name":"Ada"`, "ada: lobby_state")
	bob.says(ada.invitation("Bob"), "ada bob: lobby_state")
	cy.says(ada.invitation("Cy"), "ada bob cy: lobby_state")
	return ada, bob, cy
}

func (p *person) invitation(name string) string {
	return fmt.Sprintf(`join_lobby "code":%q,"name":%q`, p.lobby.Code, name)
}

// send takes a type and the fields, such as `place_bid "seq":0,"bid":1`.
func (p *person) send(message string) {
	kind, fields, _ := strings.Cut(message, " ")
	_ = p.client.Conn.WriteString(strings.TrimSuffix(fmt.Sprintf(`{"type":%q,%s`, kind, fields), ",") + "}")
}

// says sends a message, and wants exactly these to follow, such as "ada bob: lobby_state; cy: left".
func (p *person) says(message, want string) {
	p.stage.Helper()
	p.send(message)
	if got := p.stage.heard(); got != want {
		p.stage.Fatalf("%s says %s\n got %s\nwant %s", p.name, message, got, want)
	}
}

// isRefused wants that error, and nothing for anybody else.
func (p *person) isRefused(code, message string) {
	p.stage.Helper()
	p.says(message, p.name+": "+code)
}

// heard lists who has got what. Neighbours who got the same are listed together.
func (s *stage) heard() string {
	time.Sleep(50 * time.Millisecond)
	var groups []string
	var last string
	for _, p := range s.people {
		switch got := strings.Join(p.drain(), " "); got {
		case "":
		case last:
			groups[len(groups)-1] = strings.Replace(groups[len(groups)-1], ":", " "+p.name+":", 1)
		default:
			groups, last = append(groups, p.name+": "+got), got
		}
	}
	return strings.Join(groups, "; ")
}

// drain names an error by its code, left by its reason too, and a close by its number.
func (p *person) drain() (names []string) {
	for !p.closed {
		message, err := p.client.Next(time.Microsecond)
		if errors.Is(err, rig.ErrSilent) {
			break
		}
		if p.closed = err != nil; p.closed {
			if closed, ok := errors.AsType[*gws.CloseError](err); ok {
				names = append(names, fmt.Sprint(closed.Code))
			}
			break
		}
		var frame struct{ Type, Code, Reason, Message string }
		_ = json.Unmarshal(p.client.Frame, &frame) // the client has read it already
		name := frame.Type
		switch m := message.(type) {
		case *messages.Notice:
			continue // as a client of the first release does
		case *messages.Welcome:
			p.welcome = m
		case *messages.LobbyState:
			p.lobby = m
		case *messages.GameState:
			p.game = m
		case *messages.GameRecord:
			p.record = m.Text
		case *messages.Left:
			name += "/" + frame.Reason
		case *messages.Error:
			name = frame.Code
			p.stage.want("an error has a text", frame.Message != "", true)
		}
		names = append(names, name)
	}
	return names
}

// asked returns the first person who is asked to move, and a legal move.
func (s *stage) asked() (*person, string) {
	word := func(v fmt.Stringer) string { _, name, _ := strings.Cut(strings.ToLower(v.String()), "_"); return name }
	for _, p := range s.people {
		switch g := p.game; {
		case g == nil || p.closed:
		case len(g.LegalSuits) > 0:
			return p, fmt.Sprintf(`choose_trump "seq":%d,"suit":%q`, g.Seq, word(g.LegalSuits[0]))
		case len(g.LegalBids) > 0:
			return p, fmt.Sprintf(`place_bid "seq":%d,"bid":%d`, g.Seq, g.LegalBids[0])
		case len(g.LegalCards) > 0:
			return p, fmt.Sprintf(`play_card "seq":%d,"card":%q`, g.Seq, word(g.LegalCards[0]))
		}
	}
	return nil, ""
}

// playOn moves until nobody is asked, and returns what the last move brought.
func (s *stage) playOn() (heard string) {
	for p, move := s.asked(); p != nil; p, move = s.asked() {
		p.send(move)
		heard = s.heard()
	}
	return heard
}

func (s *stage) want(what string, got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
