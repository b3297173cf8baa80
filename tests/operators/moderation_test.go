package operators_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// behindProxy lets a test's clients have any address, while all its sockets stay on loopback.
var behindProxy = rig.Settings{"TRUSTED_PROXIES": "127.0.0.1"}

func dialAs(server *rig.Server, address string) rig.Dialer {
	dialer := server.Dialer()
	dialer.Header = http.Header{"X-Forwarded-For": {address}}
	return dialer
}

func isForbidden(t *testing.T, dialer rig.Dialer) bool {
	t.Helper()
	c, err := dialer.Try()
	if refusal, ok := errors.AsType[rig.StatusError](err); ok && refusal.StatusCode == http.StatusForbidden {
		return true
	}
	must(t, err)
	c.Drop()
	return false
}

func TestShowGivesEverybodyWithTheirAddress(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, behindProxy)
	host, code := createLobby(t, dialAs(server, "203.0.113.7"), `A"  host  yes`)
	host.Send(&messages.AddBot{})
	rig.Expect(t, host, func(s *messages.LobbyState) bool { return len(s.Seats) == 2 })
	guest := dialAs(server, "2001:db8:0:1ab::7").Hello(t, "")
	guest.Send(&messages.JoinLobby{Code: code, Name: "B\u200bob"})
	seat := rig.Expect[*messages.LobbyState](t, guest).Seats[2].Id
	guest.Drop()
	rig.Expect(t, host, func(s *messages.LobbyState) bool { return len(s.Seats) == 3 && !s.Seats[2].Connected })
	watcher := dialAs(server, "203.0.113.8").Hello(t, "")
	watcher.Send(&messages.WatchLobby{Code: code})
	rig.Expect[*messages.LobbyState](t, watcher)
	dialAs(server, "203.0.113.9").Hello(t, "").Send(&messages.ClaimSeat{Code: code, SeatId: seat})
	rig.Expect(t, host, func(n *messages.Notice) bool { return n.Kind == messages.NoticeKind_NOTICE_KIND_CLAIM })

	var got []string
	for _, p := range adminJSON[admin.Company](t, server.Settings, "show", strings.ToLower(code)).People {
		got = append(got, fmt.Sprint(p.Role, " ", p.Connected, " ", p.Address))
	}
	if want := "host true 203.0.113.7, bot false , player false 2001:db8:0:100::/56, watcher true 203.0.113.8, claimant true 203.0.113.9"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
	wantAll(t, runAdmin(t, server.Settings, "show", code), code+" is gathering", `"A\"  host  yes"`, `"B\u200bob"`, "203.0.113.8")
	wantFailure(t, server.Settings, "admin show ZZZZZZ", 1, "no lobby has the code ZZZZZZ")
}

func TestABanClosesRefusesAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Roomy, behindProxy)
	rude, neighbour := dialAs(server, "203.0.113.7"), dialAs(server, "203.0.113.8")
	seated, silent, bystander := rude.Hello(t, ""), rude.Dial(t), neighbour.Hello(t, "")
	server.AwaitHealth("all three are counted", func(h rig.Health) bool { return h.Connections == 3 })

	wantAll(t, runAdmin(t, server.Settings, "ban", "[::ffff:203.0.113.7]:51234", "--reason", "said \x1b[2J"), "Banned 203.0.113.7 for good", "closed here: 2")
	for _, c := range []*rig.Client{seated, silent} {
		if why := rig.ExpectError(t, c, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED); why.GetCause() != "banned" || c.CloseCode(t) != 1008 {
			t.Errorf("closed with %v", why)
		}
	}
	bystander.Send(&messages.Ping{})
	rig.Expect[*messages.Pong](t, bystander)

	runAdmin(t, server.Settings, "ban", "2001:db8::7", "--for", "7d")
	server.Kill()
	server.Start()
	rude.Token = seated.Welcome.Token
	if !isForbidden(t, rude) || !isForbidden(t, dialAs(server, "2001:db8:0:ff::1")) || isForbidden(t, neighbour) {
		t.Error("after a restart, the wrong addresses are refused")
	}
	bans := adminJSON[[]admin.Ban](t, server.Settings, "bans")
	if len(bans) != 2 || !bans[0].Until.IsZero() || bans[1].Until.Sub(bans[1].Since) != 7*24*time.Hour {
		t.Errorf("got %+v", bans)
	}
	wantAll(t, runAdmin(t, server.Settings, "bans"), "203.0.113.7", "for good", `"said [2J"`, "2001:db8::/56", "until")

	wantFailure(t, server.Settings, "admin unban 2001:db8::7/128", 1, "overlaps that of 2001:db8::/56")
	wantFailure(t, server.Settings, "admin unban 203.0.113.8", 1, "is not banned")
	wantFailure(t, server.Settings, "admin ban example.org", 2, "is no IP address")
	wantFailure(t, server.Settings, "admin ban 203.0.113.8 --for 0", 2, "above 0")
	runAdmin(t, server.Settings, "ban", "203.0.113.0/24")
	wantAll(t, runAdmin(t, server.Settings, "unban", "203.0.113.7"), "Still banned: 203.0.113.0/24")
	if !isForbidden(t, neighbour) {
		t.Error("a range's address gets in")
	}
	runAdmin(t, server.Settings, "ban", "203.0.113.0 - 203.0.113.255", "--for", "1s")
	rig.Eventually(t, "the ban expires", func() bool { return !isForbidden(t, rude) })
	if bans := adminJSON[[]admin.Ban](t, server.Settings, "bans"); len(bans) != 1 {
		t.Errorf("got %+v", bans)
	}
}

func TestABanThatMayHitEverybodyComesWithAWarning(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"TRUSTED_PROXIES": "192.0.2.2"})
	for address, shared := range map[string]bool{"192.0.2.2": true, "192.0.2.0/24": true, "127.0.0.1": true, "::/56": true, "192.0.2.3": false} {
		said := runAdmin(t, server.Settings, "ban", address)
		if warned := strings.Contains(said, "Warning") && strings.Contains(said, "wizard admin unban "+address); warned != shared {
			t.Errorf("%s: got %q", address, said)
		}
	}
}

func TestABannedHostsGameIsFinished(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy, behindProxy, rig.Settings{"STAND_IN_AFTER": "0.2"})
	host, code := createLobby(t, dialAs(server, "203.0.113.7"), "Rude")
	guest := server.Dialer().Hello(t, "")
	guest.Send(&messages.JoinLobby{Code: code, Name: "Ada"})
	rig.Expect[*messages.LobbyState](t, guest)
	host.Send(&messages.AddBot{})
	host.Send(&messages.SetOptions{Rounds: new(int32(3))})
	host.Send(&messages.StartGame{})
	rig.Expect[*messages.GameState](t, host)

	runAdmin(t, server.Settings, "ban", "203.0.113.7")
	rig.Expect(t, guest, func(state *messages.GameState) bool {
		if move := rig.AnyMove(state); move != nil {
			guest.Send(move)
		}
		return state.Phase == messages.Phase_PHASE_FINISHED
	})
}

func isAnnouncement(n *messages.Notice) bool {
	return n.Kind == messages.NoticeKind_NOTICE_KIND_ANNOUNCEMENT
}

func TestAnAnnouncementReachesEveryClientOnceAndInOrder(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Roomy)
	host, _ := createLobby(t, server.Dialer(), "Ada")
	clients := []*rig.Client{host}
	for i := range 210 { // more than one slice
		dialer := server.Dialer()
		dialer.JSON = i%2 == 0
		clients = append(clients, dialer.Hello(t, ""))
	}
	wantAll(t, runAdmin(t, server.Settings, "announce", "Neustart", "um 22 Uhr,\r\nbis später"), "Clients: 211")
	runAdmin(t, server.Settings, "announce", "<b>Done</b>")
	for _, c := range clients {
		for _, want := range []string{"Neustart um 22 Uhr, bis später", "<b>Done</b>"} {
			if got := rig.Expect(t, c, isAnnouncement).GetText(); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	}
	wantFailure(t, server.Settings, "admin announce "+strings.Repeat("x", 301), 2, "at most 300 characters")
}
