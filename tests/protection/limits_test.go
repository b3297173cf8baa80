package protection_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

var createLobby = &messages.CreateLobby{Name: "Host"}

func TestAFullServerTellsANewcomerBusyAndLetsASeatedPlayerIn(t *testing.T) {
	for limit, addresses := range map[string][3]string{
		"MAX_CONNECTIONS":        {home, office, stranger},
		"MAX_CONNECTIONS_PER_IP": {"2001:db8::1", "2001:db8::2", "2001:db8::3:0:0:3"},
	} {
		t.Run(limit, func(t *testing.T) {
			virtual(t, rig.Settings{limit: "2", "CONNECT_RATE": "100"}, func(t *testing.T, s *rig.Inside) {
				unseated := from(s, addresses[2]).Hello(t, "")
				unseated.Drop()
				time.Sleep(time.Second)
				hanging, _ := deal(t, from(s, addresses[0]))
				from(s, addresses[1]).Hello(t, "")

				for _, token := range []string{"", "unknown", unseated.Welcome.Token} {
					newcomer := from(s, addresses[2]).Dial(t)
					refused(t, newcomer, &messages.Hello{Token: &token}, busy)
					if code := newcomer.CloseCode(t); code != 1013 {
						t.Errorf("closed with %d, want 1013", code)
					}
				}

				time.Sleep(time.Second)
				back := from(s, addresses[0]).Hello(t, hanging.Welcome.Token)
				rig.Expect[*messages.GameState](t, back)
				rig.ExpectError(t, hanging, messages.ErrorCode_ERROR_CODE_REPLACED)
				if code := hanging.CloseCode(t); code != 4001 {
					t.Errorf("the old socket was closed with %d, want 4001", code)
				}
			})
		})
	}
}

func TestSeatedPlayersTakeMaxConnectionsToTwiceItsValueAndNoFurther(t *testing.T) {
	virtual(t, rig.Settings{"MAX_CONNECTIONS": "2"}, func(t *testing.T, s *rig.Inside) {
		var tokens []string
		for range 4 {
			host, _ := create(t, from(s, home))
			tokens = append(tokens, host.Welcome.Token)
			host.Drop()
			time.Sleep(time.Second)
		}
		for _, token := range tokens {
			rig.Expect[*messages.LobbyState](t, from(s, home).Hello(t, token))
		}
		refusedUpgrade(t, from(s, office), http.StatusServiceUnavailable)
	})
}

func TestConnectRateTrips(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		for range 30 {
			from(s, stranger).Dial(t).Drop()
		}
		refusedUpgrade(t, from(s, stranger), http.StatusTooManyRequests)
		from(s, home).Hello(t, "")
		time.Sleep(500 * time.Millisecond)
		from(s, stranger).Hello(t, "")
	})
}

func TestMessageRateTripsAndThenCloses(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		c := from(s, stranger).Hello(t, "")
		for range 29 {
			c.Send(&messages.Ping{})
			rig.Expect[*messages.Pong](t, c)
		}
		time.Sleep(refused(t, c, &messages.Ping{}, rateLimited))
		c.Send(&messages.Ping{})
		rig.Expect[*messages.Pong](t, c)
		for range 50 {
			c.Send(&messages.Ping{})
		}
		if code := c.CloseCode(t); code != 1008 {
			t.Errorf("closed with %d, want 1008", code)
		}
	})
}

func TestLobbyCreateRateTrips(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		c := from(s, stranger).Hello(t, "")
		for range 10 {
			c.Send(createLobby)
			leave(t, c)
		}
		wait := refused(t, c, createLobby, rateLimited)
		create(t, from(s, home))
		time.Sleep(wait)
		c.Send(createLobby)
		rig.Expect[*messages.LobbyState](t, c)
	})
}

func TestTheLimitsOnLobbiesInMemoryTrip(t *testing.T) {
	virtual(t, rig.Settings{"MAX_LOBBIES": "3", "MAX_LOBBIES_PER_IP": "2"}, func(t *testing.T, s *rig.Inside) {
		first, code := create(t, from(s, stranger))
		create(t, from(s, stranger))
		refused(t, from(s, stranger).Hello(t, ""), createLobby, rateLimited)
		create(t, from(s, home))
		late := from(s, office).Hello(t, "")
		refused(t, late, createLobby, busy)

		// A deserted lobby leaves memory, and wakes even when there is no room.
		first.Drop()
		time.Sleep(10 * time.Second)
		late.Send(createLobby)
		rig.Expect[*messages.LobbyState](t, late)
		friend := from(s, office).Hello(t, "")
		friend.Send(&messages.JoinLobby{Code: code, Name: "Friend"})
		rig.Expect[*messages.LobbyState](t, friend)
	})
}

func TestMaxGamesPerIPTrips(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		for range 5 {
			deal(t, from(s, stranger))
		}
		sixth, _ := gather(t, from(s, stranger))
		refused(t, sixth, &messages.StartGame{}, rateLimited)
		deal(t, from(s, home))
		wantGames(t, s, 6, true)
	})
}

func TestGameStartRateTrips(t *testing.T) {
	virtual(t, rig.Settings{"MAX_ACTIVE_GAMES": "100"}, func(t *testing.T, s *rig.Inside) {
		crowd := gatherCrowd(t, s, 50)
		host, _ := gather(t, from(s, home))
		for _, other := range crowd {
			other.Send(&messages.StartGame{})
		}
		time.Sleep(50 * time.Millisecond)
		wait := refused(t, host, &messages.StartGame{}, busy)
		wantGames(t, s, 50, true)
		time.Sleep(wait)
		host.Send(&messages.StartGame{})
		rig.Expect[*messages.GameState](t, host)
	})
}

func TestWrongCodesAreLimitedAndHideTheRightOne(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		_, code := create(t, from(s, home))
		wrong := strings.Repeat("B", len(code))
		c := from(s, stranger).Hello(t, "")
		for range 10 {
			c.Send(&messages.JoinLobby{Code: wrong, Name: "Guesser"})
			rig.ExpectError(t, c, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
			c.Send(&messages.WatchLobby{Code: wrong})
			rig.ExpectError(t, c, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
		}
		right, again := &messages.JoinLobby{Code: code, Name: "Guesser"}, from(s, stranger).Hello(t, "")
		time.Sleep(refused(t, again, right, rateLimited))
		again.Send(right)
		rig.Expect[*messages.LobbyState](t, again)
	})
}

func TestThePasswordGuardsCreatingAlone(t *testing.T) {
	virtual(t, rig.Settings{"CREATE_PASSWORD": "open sesame"}, func(t *testing.T, s *rig.Inside) {
		right := &messages.CreateLobby{Name: "Host", Password: new("open sesame")}
		guesser := from(s, stranger).Hello(t, "")
		guesser.Send(createLobby)
		rig.ExpectError(t, guesser, messages.ErrorCode_ERROR_CODE_WRONG_PASSWORD)
		for i := range 20 {
			guesser.Send(&messages.CreateLobby{Name: "Guesser", Password: new(fmt.Sprint("open sesame", i))})
			rig.ExpectError(t, guesser, messages.ErrorCode_ERROR_CODE_WRONG_PASSWORD)
		}
		refused(t, guesser, right, rateLimited)

		host, friend := from(s, home).Hello(t, ""), from(s, office).Hello(t, "")
		host.Send(right)
		friend.Send(&messages.JoinLobby{Code: rig.Expect[*messages.LobbyState](t, host).Code, Name: "Friend"})
		rig.Expect[*messages.LobbyState](t, friend)
		if strings.Contains(s.Log.String(), "sesame") {
			t.Error("the log holds a password")
		}
	})
}

func TestNobodyButATrustedProxyCanClaimAnAddress(t *testing.T) {
	virtual(t, rig.Settings{"TRUSTED_PROXIES": "", "LOBBY_CREATE_RATE": "1"}, func(t *testing.T, s *rig.Inside) {
		create(t, from(s, home))
		refused(t, from(s, office).Hello(t, ""), createLobby, rateLimited)
		if warnings := strings.Count(s.Log.String(), "TRUSTED_PROXIES"); warnings != 1 {
			t.Errorf("the log warns %d times of the proxy, want once", warnings)
		}
	})
	virtual(t, rig.Settings{"LOBBY_CREATE_RATE": "1"}, func(t *testing.T, s *rig.Inside) {
		create(t, from(s, home+", "+stranger))
		refused(t, from(s, office+", "+stranger).Hello(t, ""), createLobby, rateLimited)
		create(t, from(s, home))
	})
}
