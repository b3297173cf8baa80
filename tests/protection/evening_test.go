package protection_test

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// phones are six friends on one Wi-Fi, the host first.
type phones struct {
	t       *testing.T
	wifi    rig.Dialer
	clients []*rig.Client
	states  []*messages.GameState
}

// next returns a phone's next message of type M. A second tap may be refused, but never for a limit.
func next[M proto.Message](p *phones, phone int) M {
	p.t.Helper()
	for {
		message, err := p.clients[phone].Next(rig.Patience)
		if e, _ := message.(*messages.Error); err != nil || e.GetCode() == busy || e.GetCode() == rateLimited {
			p.t.Fatalf("phone %d: %v %v", phone, e, err)
		}
		if found, ok := message.(M); ok {
			return found
		}
	}
}

// tap is a quick double tap.
func (p *phones) tap(phone int, message proto.Message) {
	for range 2 {
		p.clients[phone].Send(message)
		time.Sleep(120 * time.Millisecond)
	}
}

func (p *phones) sitDown() {
	for range 6 {
		p.clients = append(p.clients, p.wifi.Hello(p.t, ""))
	}
	// The host changes their mind once, and everybody mistypes the code twice.
	p.tap(0, createLobby)
	p.tap(0, &messages.LeaveLobby{})
	next[*messages.Left](p, 0)
	p.tap(0, createLobby)
	code := next[*messages.LobbyState](p, 0).Code
	for phone := 1; phone < 6; phone++ {
		p.tap(phone, &messages.JoinLobby{Code: strings.Repeat("B", len(code)), Name: "Friend"})
		p.tap(phone, &messages.JoinLobby{Code: code, Name: "Friend"})
	}
	for rounds := range int32(10) {
		p.tap(0, &messages.SetOptions{Rounds: new(12 - rounds)})
	}
}

// dropWifi has every phone connect again while the server still believes in its old socket.
func (p *phones) dropWifi() {
	returning := make([]*rig.Client, 6)
	for phone := range returning {
		returning[phone] = p.wifi.Dial(p.t)
	}
	for phone, c := range returning {
		c.Welcome = p.clients[phone].Welcome
		c.Send(&messages.Hello{Token: &c.Welcome.Token})
	}
	p.clients = returning
	for phone := range returning {
		if !next[*messages.Welcome](p, phone).Resumed {
			p.t.Fatalf("phone %d has lost its seat", phone)
		}
		p.states[phone] = next[*messages.GameState](p, phone)
	}
}

// play plays a game, with the Wi-Fi dropping three times in quick succession.
func (p *phones) play() {
	p.tap(0, &messages.StartGame{})
	p.states = make([]*messages.GameState, 6)
	for seq := int32(0); ; seq++ {
		for phone := range p.clients {
			for p.states[phone] == nil || p.states[phone].Seq != seq {
				p.states[phone] = next[*messages.GameState](p, phone)
			}
		}
		if p.states[0].Phase == messages.Phase_PHASE_FINISHED {
			return
		}
		if seq >= 20 && seq < 23 {
			p.dropWifi()
		}
		turn := int(p.states[0].GetTurn())
		for rig.AnyMove(p.states[turn]) == nil {
			p.states[turn] = next[*messages.GameState](p, turn)
		}
		p.tap(turn, rig.AnyMove(p.states[turn]))
	}
}

func TestAnOrdinaryEveningTripsNoLimit(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		p := &phones{t: t, wifi: from(s, home)}
		p.sitDown()
		for range 4 {
			p.play()
			p.tap(0, &messages.ReturnToLobby{})
		}
		for line := range strings.Lines(s.Log.String()) {
			if strings.Contains(line, `"level":"warn"`) && !strings.Contains(line, "LOAD_FORCE_LEVEL") {
				t.Errorf("the evening left a warning in the log: %s", line)
			}
		}
	})
}

func TestTwentyOneClicksMakeOneLobbyAndSpendOneToken(t *testing.T) {
	for _, gap := range []time.Duration{0, 19 * time.Millisecond} {
		virtual(t, rig.Settings{"LOBBY_CREATE_RATE": "2"}, func(t *testing.T, s *rig.Inside) {
			host := from(s, home).Hello(t, "")
			for range 21 {
				host.Send(createLobby)
				time.Sleep(gap)
			}
			codes := map[string]bool{}
			for range 21 {
				codes[rig.Expect[*messages.LobbyState](t, host).Code] = true
			}
			if lobbies := s.Health().Lobbies; len(codes) != 1 || lobbies != 1 {
				t.Errorf("the host saw the codes %v, and /health has %d lobbies", codes, lobbies)
			}
			create(t, from(s, home))
			refused(t, from(s, home).Hello(t, ""), createLobby, rateLimited)
		})
	}
}

func TestTwentyOneClicksStartOneGameAndSpendOneToken(t *testing.T) {
	for _, gap := range []time.Duration{0, 19 * time.Millisecond} {
		virtual(t, rig.Roomy.With(rig.Settings{"GAME_START_RATE": "0.001"}), func(t *testing.T, s *rig.Inside) {
			host, _ := gather(t, from(s, home))
			for range 21 {
				host.Send(&messages.StartGame{})
				time.Sleep(gap)
			}
			expectNoRefusal(t, host)
			wantGames(t, s, 1, true)
			if starts := strings.Count(s.Log.String(), "game started"); starts != 1 {
				t.Errorf("%d games were started", starts)
			}

			// The burst is 50.
			for range 49 {
				deal(t, from(s, office))
			}
			last, _ := gather(t, from(s, office))
			refused(t, last, &messages.StartGame{}, busy)
		})
	}
}
