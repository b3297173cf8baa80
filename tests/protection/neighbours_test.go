package protection_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// tryReturn connects once, as a browser that has a token does, and returns nil unless it is welcomed.
func tryReturn(dialer rig.Dialer, token string) *rig.Client {
	dialer.Token = token
	c, err := dialer.Try()
	if err != nil {
		return nil
	}
	c.Send(&messages.Hello{Token: &token})
	first, _ := c.Next(5 * time.Second)
	if c.Welcome, _ = first.(*messages.Welcome); c.Welcome == nil {
		c.Drop()
		return nil
	}
	return c
}

func TestANeighbourWhoKeepsConnectingKeepsNoPlayerFromTheTable(t *testing.T) {
	for _, neighbour := range []string{"is silent", "says hello", "offers a token without a seat"} {
		t.Run(neighbour, func(t *testing.T) {
			virtual(t, nil, func(t *testing.T, s *rig.Inside) {
				player, _ := deal(t, from(s, home))
				token, n, noisy := player.Welcome.Token, newNuisance(t), from(s, home)
				if neighbour == "offers a token without a seat" {
					noisy.Token = noisy.Hello(t, "").Welcome.Token
				}
				n.repeat(100*time.Millisecond, func() {
					if c, err := noisy.Try(); err == nil {
						t.Cleanup(c.Drop)
						if neighbour != "is silent" {
							c.Send(&messages.Hello{})
						}
					}
				})
				time.Sleep(5 * time.Second)

				for attempt := range 10 {
					player.Drop()
					time.Sleep(1030 * time.Millisecond)
					dialer := from(s, home)
					dialer.JSON = attempt%2 == 0
					if player = tryReturn(dialer, token); player == nil {
						t.Fatalf("return %d was refused", attempt)
					}
					t.Cleanup(player.Drop)
					rig.Expect[*messages.GameState](t, player)
				}
				n.stop()
				if strings.Contains(s.Log.String(), token) {
					t.Error("the log holds the token")
				}
			})
		})
	}
}

func TestAmongAHundredBrowsersAtOneAddressTheSeatedAreBackWithinFiveSeconds(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		const browsers, seated = 100, 8
		tokens := make([]string, browsers) // the seated come last
		for i := range tokens {
			c := from(s, fmt.Sprint("198.51.100.", i)).Hello(t, "")
			if i >= browsers-seated {
				c.Send(createLobby)
				rig.Expect[*messages.LobbyState](t, c)
			}
			tokens[i] = c.Welcome.Token
			c.Drop()
		}
		time.Sleep(time.Minute) // the lobbies leave memory, as in a restart

		var all sync.WaitGroup
		rng, deadline := rand.New(rand.NewPCG(1, 1)), time.Now().Add(5*time.Second)
		for i, token := range tokens {
			pause := time.Second + time.Duration(rng.IntN(500))*time.Millisecond
			all.Go(func() {
				for time.Sleep(time.Duration(i) * time.Millisecond); time.Now().Before(deadline); time.Sleep(pause) {
					if c := tryReturn(from(s, home), token); c != nil {
						t.Cleanup(c.Drop)
						return
					}
				}
				if i >= browsers-seated {
					t.Errorf("browser %d has a seat, and is still out", i)
				}
			})
		}
		all.Wait()
	})
}

func TestTheSubnetsOfOneHomeCountTogether(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		subnet := func(n int) rig.Dialer { return from(s, fmt.Sprintf("2001:db8:1:%x::1", n)) }
		for n := range 5 {
			deal(t, subnet(n))
		}
		for _, n := range []int{0x0f, 0xff} { // in the same /60, and the same /56
			host, _ := gather(t, subnet(n))
			host.Send(&messages.StartGame{})
			rig.ExpectError(t, host, rateLimited)
		}
		deal(t, subnet(0x100))
	})
}

func TestAddressesThatResumeOthersGamesLeaveRoomForNewOnes(t *testing.T) {
	virtual(t, rig.Settings{"MAX_ACTIVE_GAMES": "12"}, func(t *testing.T, s *rig.Inside) {
		var tokens []string
		for i := range 12 {
			host, _ := deal(t, from(s, fmt.Sprint("198.51.100.", i)))
			tokens = append(tokens, host.Welcome.Token)
			if i%2 == 0 { // these are parked, and the others are taken over while they run
				host.Drop()
			}
		}
		time.Sleep(10 * time.Second)
		for i, token := range tokens {
			rig.Expect[*messages.GameState](t, from(s, []string{stranger, office}[i/6]).Hello(t, token))
		}
		time.Sleep(time.Second)
		wantGames(t, s, 12, true)
		deal(t, from(s, home))

		// The games count against those who hold them now, and no longer against those who started them.
		host, _ := gather(t, from(s, stranger))
		refused(t, host, &messages.StartGame{}, rateLimited)
	})
}

func TestAGameCountsForItsStarterWhileTheyAreThereAndThenForWhoStays(t *testing.T) {
	virtual(t, rig.Settings{"MAX_GAMES_PER_IP": "1"}, func(t *testing.T, s *rig.Inside) {
		host, code := gather(t, from(s, home))
		friend, watcher := from(s, office).Hello(t, ""), from(s, stranger).Hello(t, "")
		watcher.Send(&messages.WatchLobby{Code: code})
		friend.Send(&messages.JoinLobby{Code: code, Name: "Friend"})
		rig.Expect[*messages.LobbyState](t, friend)
		host.Send(&messages.StartGame{})
		rig.Expect[*messages.GameState](t, host)

		wantCounted := func(holder string) {
			t.Helper()
			time.Sleep(time.Second)
			for _, address := range []string{home, office, stranger} {
				other, _ := gather(t, from(s, address))
				if address == holder {
					refused(t, other, &messages.StartGame{}, rateLimited)
				} else {
					other.Send(&messages.StartGame{})
					rig.Expect[*messages.GameState](t, other)
				}
				leave(t, other)
			}
		}
		wantCounted(home)
		host.Drop()
		wantCounted(office)
		friend.Drop() // the game keeps its slot until it is parked
		wantCounted(office)
	})
}

func TestALobbyCountsForWhoHoldsIt(t *testing.T) {
	virtual(t, rig.Settings{"MAX_LOBBIES_PER_IP": "1"}, func(t *testing.T, s *rig.Inside) {
		host, _ := create(t, from(s, home))
		rig.Expect[*messages.LobbyState](t, from(s, stranger).Hello(t, host.Welcome.Token))
		time.Sleep(time.Second)
		refused(t, from(s, stranger).Hello(t, ""), createLobby, rateLimited)
		create(t, from(s, home))
	})
}
