// Package protection_test checks the limits, the load monitor and admission in the whole product.
package protection_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

const (
	busy        = messages.ErrorCode_ERROR_CODE_BUSY
	rateLimited = messages.ErrorCode_ERROR_CODE_RATE_LIMITED

	home, office, stranger = "192.0.2.1", "192.0.2.2", "192.0.2.66"
)

// behindProxy lets a test speak from any address.
var behindProxy = rig.Settings{"TRUSTED_PROXIES": "127.0.0.1", "AI_AGENT": "heuristic"}

// ignoringLag keeps a crowded test machine from counting as an overload.
var ignoringLag = rig.Settings{"LOAD_LAG_BUSY": "1m", "LOAD_LAG_OVERLOAD": "1m", "LOAD_LAG_SEVERE": "1m"}

// virtual runs a test in virtual time, with the default limits unless settings says otherwise.
func virtual(t *testing.T, settings rig.Settings, test func(t *testing.T, s *rig.Inside)) {
	t.Helper()
	rig.Virtual(t, server.Seams{}, behindProxy.With(settings), test)
}

func from(s *rig.Inside, address string) rig.Dialer {
	dialer := s.Dialer()
	dialer.Header = http.Header{"X-Forwarded-For": {address}}
	return dialer
}

// create makes a lobby for a new player.
func create(t *testing.T, dialer rig.Dialer) (host *rig.Client, code string) {
	t.Helper()
	host = dialer.Hello(t, "")
	host.Send(&messages.CreateLobby{Name: "Host"})
	return host, rig.Expect[*messages.LobbyState](t, host).Code
}

// gather makes a lobby that is ready to start.
func gather(t *testing.T, dialer rig.Dialer) (host *rig.Client, code string) {
	t.Helper()
	host, code = create(t, dialer)
	addBots(t, host)
	return host, code
}

// gatherCrowd returns the hosts of lobbies that are ready to start, each at an address of its own.
func gatherCrowd(t *testing.T, s *rig.Inside, count int) []*rig.Client {
	t.Helper()
	hosts := make([]*rig.Client, count)
	for i := range hosts {
		hosts[i], _ = gather(t, from(s, fmt.Sprint("198.51.100.", i)))
	}
	return hosts
}

func addBots(t *testing.T, host *rig.Client) {
	t.Helper()
	host.Send(&messages.AddBot{})
	host.Send(&messages.AddBot{})
	rig.Expect(t, host, func(l *messages.LobbyState) bool { return len(l.Seats) == 3 })
}

// deal starts a game, which then waits for its host.
func deal(t *testing.T, dialer rig.Dialer) (host *rig.Client, code string) {
	t.Helper()
	host, code = gather(t, dialer)
	host.Send(&messages.StartGame{})
	rig.Expect[*messages.GameState](t, host)
	return host, code
}

func leave(t *testing.T, c *rig.Client) {
	t.Helper()
	c.Send(&messages.LeaveLobby{})
	rig.Expect[*messages.Left](t, c)
}

// refused sends a message that must be refused with that code, and returns the wait that it names.
func refused(t *testing.T, c *rig.Client, message proto.Message, code messages.ErrorCode) time.Duration {
	t.Helper()
	c.Send(message)
	refusal := rig.ExpectError(t, c, code)
	if refusal.RetryAfterMs <= 0 {
		t.Fatalf("{%v} does not say how long to wait", refusal)
	}
	if refusal.GetCause() == "" {
		t.Fatalf("{%v} has no cause", refusal)
	}
	return time.Duration(refusal.RetryAfterMs) * time.Millisecond
}

func refusedUpgrade(t *testing.T, dialer rig.Dialer, status int) {
	t.Helper()
	_, err := dialer.Try()
	refusal, ok := errors.AsType[rig.StatusError](err)
	if !ok || refusal.StatusCode != status || refusal.Header.Get("Retry-After") == "" {
		t.Fatalf("the upgrade got %v, want %d with Retry-After", err, status)
	}
}

// heard returns all that a client gets until the server has been silent for a second.
func heard(t *testing.T, c *rig.Client) (all []proto.Message) {
	t.Helper()
	for {
		message, err := c.Next(time.Second)
		if errors.Is(err, rig.ErrSilent) {
			return all
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, message)
	}
}

func expectNoRefusal(t *testing.T, c *rig.Client) {
	t.Helper()
	for _, message := range heard(t, c) {
		if refusal, ok := message.(*messages.Error); ok {
			t.Fatalf("refused: %v", refusal)
		}
	}
}

// group plans a short game among friends, who must never be refused for a limit.
func group(t *testing.T, dialer rig.Dialer, humans int) rig.Plan {
	plan := rig.Plan{Bots: max(0, 3-humans), Options: &messages.SetOptions{Rounds: new(int32(3))}}
	for range humans {
		plan.Humans = append(plan.Humans, dialer)
	}
	plan.OnMessage = func(player int, message proto.Message, _ *rig.Client) {
		if e, _ := message.(*messages.Error); e.GetCode() == busy || e.GetCode() == rateLimited {
			t.Errorf("player %d was refused: %v", player, e)
		}
	}
	return plan
}

func wantGames(t *testing.T, s *rig.Inside, games int, accepting bool) {
	t.Helper()
	if h := s.Health(); h.ActiveGames != games || h.AcceptingGames != accepting {
		t.Fatalf("/health has %d games and accepting_games %v, want %d and %v", h.ActiveGames, h.AcceptingGames, games, accepting)
	}
}
