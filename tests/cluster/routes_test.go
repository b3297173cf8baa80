//go:build unix

package cluster

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestBehindCaddyPlayersGatherOnTheirTablesNode(t *testing.T) {
	const games = 6
	c, a, b, d := start(t)
	site, _ := rig.Balancer(t, rig.Settings{"UPSTREAMS": strings.Join([]string{a.Addr, b.Addr, d.Addr}, " ")})

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	gathered := false
	report, err := loadtest.Run(ctx, loadtest.Options{URL: site.URL(""), Scenario: loadtest.Steady, Games: games, Humans: 4,
		Think: 200 * time.Millisecond, Duration: rig.Patience, Patience: rig.Patience,
	}, loadtest.Surroundings{Log: zerolog.Nop(), Progress: func(point loadtest.Point) {
		hasStrangers := func(n *node) bool {
			health, err := n.TryHealth()
			return err != nil || health.Connections != 4*health.ActiveGames
		}
		if point.Running == games && !slices.ContainsFunc(c.all(), hasStrangers) {
			gathered = true
			stop()
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	if !gathered || report.Errors+report.ConnectionsLost > 0 {
		t.Errorf("gathered: %v, with %d connections lost and the errors %q", gathered, report.ConnectionsLost, report.Problems)
	}
}

func TestOnlyAPlayerWhoHasSentARouteIsGivenOne(t *testing.T) {
	_, owner, other, _ := start(t)
	arrive := func(n *node, query string, json bool) *rig.Client {
		dialer := n.Dialer()
		dialer.URL, dialer.JSON = dialer.URL+query, json
		return dialer.Hello(t, "")
	}
	host := arrive(owner, "?route=11", false)
	host.Send(&messages.CreateLobby{Name: "Ann"})
	code := rig.Expect[*messages.LobbyState](t, host).Code

	for name, json := range map[string]bool{"Ben": false, "Cy": true} {
		guest := arrive(other, "?route=22", json)
		guest.Send(&messages.JoinLobby{Code: code, Name: name})
		if route := rig.Expect[*messages.Reroute](t, guest).Route; route != 11 {
			t.Errorf("%s is given the route %d", name, route)
		}
	}
	// A reroute would come before the lobby's state.
	unaware := arrive(other, "", false)
	unaware.Send(&messages.JoinLobby{Code: code, Name: "Di"})
	rig.Expect(t, unaware, func(m proto.Message) bool {
		if reroute, given := m.(*messages.Reroute); given {
			t.Errorf("a client without a route is given %v", reroute)
		}
		_, seated := m.(*messages.LobbyState)
		return seated
	})
}
