package config

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestALiveChangeGivesTheSettingsOfAStartWithIt(t *testing.T) {
	started, err := ParseServe(map[string]string{"MAX_GAMES_PER_IP": "5"}) // which is also its default
	if err != nil {
		t.Fatal(err)
	}
	settings := &started
	for _, step := range []struct{ assignments, want string }{
		{"max-connections-per-ip='20'", "[{MAX_CONNECTIONS_PER_IP 10 20} {CONNECT_RATE 2 4} {MAX_LOBBIES_PER_IP 20 40}]"},
		{"CONNECT_RATE=0,5 LOG_LEVEL=Warning", "[{LOG_LEVEL info warn} {CONNECT_RATE 4 0.5}]"},
		{"MAX_CONNECTIONS_PER_IP=30", "[{MAX_CONNECTIONS_PER_IP 20 30} {MAX_LOBBIES_PER_IP 40 60}]"},
		{"CONNECT_RATE= MAX_GAMES_PER_IP=", "[{CONNECT_RATE 0.5 6} {MAX_GAMES_PER_IP 5 15}]"},
		{"MAX_ACTIVE_GAMES=1000", "[{MAX_ACTIVE_GAMES 50 1000} {GAME_START_RATE 10 20}]"},
	} {
		next, err := settings.With(strings.Fields(step.assignments))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(next.ChangesSince(settings)); got != step.want {
			t.Errorf("%s: got %s, want %s", step.assignments, got, step.want)
		}
		settings = next
	}
}

func TestALiveChangeThatCannotBeMadeSaysWhy(t *testing.T) {
	started, _ := ParseServe(nil)
	_, atStart := ParseServe(map[string]string{"MAX_LOBBIES": "1,000"})
	for assignments, says := range map[string]string{
		"MAX_LOBBIES=1,000":                        atStart.Error(),
		"MAX_LOBBIES=5 CHAT=off CREATE_PASSWORD=x": "CHAT, CREATE_PASSWORD can change only with a restart",
		"MAX_LOBIES=5":                             "did you mean MAX_LOBBIES?",
		"MAX_LOBBIES 5":                            "write MAX_LOBBIES=VALUE",
	} {
		if _, err := started.With(strings.Fields(assignments)); !errors.As(err, new(*Error)) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", assignments, err, says)
		}
	}
	if started.MaxLobbies != 1000 {
		t.Error("a refused change has had an effect")
	}
}
