package results

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestAResultOutlivesItsLobbyUntilItExpires(t *testing.T) {
	virtual(t, rig.Settings{"BASE_PATH": "/cards/", "GAME_TTL": "1m", "SESSION_TTL": "1m", "RESULT_TTL": "5m"}, func(t *testing.T, s *rig.Inside) {
		dialer := s.Dialer()
		dialer.JSON = true
		h := sit(t, dialer, &messages.SetOptions{Rounds: new(int32(3)), HiddenBids: new(true)})
		final, ended := h.play(nil), time.Now()
		h.Send(&messages.LeaveLobby{})
		time.Sleep(4 * time.Minute)

		got := s.ResultOf(final)
		if !slices.Equal(got.Names, []string{`Zoë "<b>"`, "Merlin", "Circe"}) || !slices.Equal(got.Bots, []bool{false, true, true}) ||
			got.Options["hidden_bids"] != true || ended.Sub(got.FinishedAt).Abs() > time.Second {
			t.Errorf("the result is %+v", got)
		}
		exact := make([]int, 3)
		for _, line := range got.Rounds {
			var round struct{ Scores []int }
			check(t, json.Unmarshal(line, &round))
			for seat, score := range round.Scores {
				if score > 0 {
					exact[seat]++
				}
			}
		}
		if winner := slices.Index(got.Scores, slices.Max(got.Scores)); got.Places[winner] != 1 || !slices.Equal(got.ExactBids, exact) {
			t.Errorf("the result is %+v, and the exact bids are %v", got, exact)
		}
		wantStatus(t, &s.Site, http.StatusOK, strings.ToUpper(final.GetResult())+".")
		if strings.Contains(s.Log.String(), final.GetResult()) {
			t.Error("the id is in the log")
		}
		time.Sleep(time.Minute + time.Second)
		wantStatus(t, &s.Site, http.StatusNotFound, final.GetResult())
	})
}

func TestARecordHasTheNamesAndANameOfItsOwn(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		h, before := sit(t, s.Dialer(), rounds(2)), ""
		for range 2 {
			download := wantStatus(t, &s.Site, http.StatusOK, h.play(nil).GetResult()+"/record")
			h.Send(&messages.GetRecord{})
			sent := rig.Expect[*messages.GameRecord](t, h.Client)
			if sent.Text != string(download.Body) || strings.Count(sent.Text, `"Merlin","Circe"]`) != 2 {
				t.Errorf("the socket gives\n%s\nand the route\n%s", sent.Text, download.Body)
			}
			if header := download.Header.Get("Content-Disposition"); header != fmt.Sprintf("attachment; filename=%q", sent.FileName) || sent.FileName == before {
				t.Errorf("the file is %s, after %s, and the header says %s", sent.FileName, before, header)
			}
			before = sent.FileName
			for _, err := range record.Replay(bytes.NewReader(download.Body)) {
				check(t, err)
			}
		}
	})
}

func TestNothingOfARunningGameCanBeReachedThroughAResult(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		h := sit(t, s.Dialer(), rounds(3))
		earlier := h.play(nil).GetResult()
		routes, was := []string{"", "/record", "/rounds/1", "/rounds/3?seat=1"}, map[string][]byte{}
		for _, route := range routes {
			was[route] = wantStatus(t, &s.Site, http.StatusOK, earlier+route).Body
		}

		upcoming := ""
		final := h.play(func(state *messages.GameState) {
			if upcoming = h.lobby.GetUpcomingResult(); state.Result != nil || upcoming == "" || upcoming == earlier {
				t.Fatalf("the lobby is %v, and the game %v", h.lobby, state)
			}
			for _, route := range routes {
				wantStatus(t, &s.Site, http.StatusNotFound, upcoming+route)
				wantStatus(t, &s.Site, http.StatusNotFound, h.lobby.Code+route)
				if now := wantStatus(t, &s.Site, http.StatusOK, earlier+route).Body; !bytes.Equal(now, was[route]) {
					t.Fatalf("the next game has changed %q of the last one's result", route)
				}
			}
			wantStatus(t, &s.Site, http.StatusNotFound, earlier+"/rounds/4")
			wantStatus(t, &s.Site, http.StatusNotFound, upcoming+"/review?seat=1")
			time.Sleep(time.Second)
		})
		if s.ResultOf(final); final.GetResult() != upcoming || h.lobby.UpcomingResult != nil {
			t.Errorf("%s was announced, %s came, and the lobby is %v", upcoming, final.GetResult(), h.lobby)
		}
	})
}

func TestAPlayerWhoWasAwayAtTheEndLearnsTheResult(t *testing.T) {
	virtual(t, rig.Settings{"STAND_IN_AFTER": "1", "SESSION_TTL": "1m"}, func(t *testing.T, s *rig.Inside) {
		h := sit(t, s.Dialer(), rounds(2))
		h.Send(&messages.AddBot{})
		guest := s.Dialer().Hello(t, "")
		guest.Send(&messages.JoinLobby{Code: rig.Expect[*messages.LobbyState](t, h.Client).Code, Name: "Ben"})
		rig.Expect[*messages.LobbyState](t, guest)
		told := make(chan string, 1)
		go func() {
			defer guest.Drop()
			for message, err := guest.Next(rig.Patience); err == nil; message, err = guest.Next(rig.Patience) {
				if lobby, ok := message.(*messages.LobbyState); ok && lobby.UpcomingResult != nil {
					told <- *lobby.UpcomingResult
					return
				}
			}
		}()
		final := h.play(nil)
		h.play(nil)

		back := s.Dialer().Hello(t, guest.Welcome.Token)
		lobby := rig.Expect[*messages.LobbyState](t, back)
		if len(lobby.Games) != 2 || lobby.Games[0].Result != final.GetResult() || lobby.Games[0].Seats[4].Score != final.Seats[4].Score ||
			len(lobby.Standings) != 5 || lobby.Standings[0].Games != 2 {
			t.Errorf("after a rematch the lobby is %v", lobby)
		}
		// What the guest was told at the start is enough, also when the seat has gone.
		if id := <-told; id != final.GetResult() {
			t.Errorf("the guest was told %s, and the result is %s", id, final.GetResult())
		}
	})
}

func TestOneAddressThatPlaysOnAndOnPushesOutOnlyItsOwnResults(t *testing.T) {
	virtual(t, rig.Settings{"MAX_RESULTS": "3", "TRUSTED_PROXIES": "127.0.0.1"}, func(t *testing.T, s *rig.Inside) {
		from := func(address string) *host {
			dialer := s.Dialer()
			dialer.Header = http.Header{"X-Forwarded-For": {address}}
			return sit(t, dialer, rounds(1))
		}
		quiet, other := from("192.0.2.1").play(nil), "192.0.2.2"
		if s.Env.Tokens.Origin(other) == s.Env.Tokens.Origin("192.0.2.1") {
			other = "192.0.2.3"
		}
		var flood []string
		for h := from(other); len(flood) < 5; time.Sleep(time.Second) {
			flood = append(flood, h.play(nil).GetResult())
		}
		time.Sleep(20 * time.Second)
		s.ResultOf(quiet)
		wantStatus(t, &s.Site, http.StatusNotFound, flood[2])
		wantStatus(t, &s.Site, http.StatusOK, flood[3])
	})
}

func TestAnOperatorDeletesAResultThatHasOutlivedAKill(t *testing.T) {
	t.Parallel()
	s := rig.Serve(t, rig.Fast, rig.Roomy)
	h := sit(t, s.Dialer(), rounds(1))
	kept, final := h.play(nil), h.play(nil)
	s.Kill()
	s.Start()
	s.ResultOf(final)

	for _, try := range []struct {
		typed, says string
		status      int
	}{
		{"KDF7PQ", "26 letters", 2},
		{" <https://cards.example/#result=" + final.GetResult() + "> ", "Deleted", 0},
		{final.GetResult(), "no result has that id", 1},
	} {
		if stdout, stderr, status := rig.Run(t, s.Settings, "admin", "delete-result", try.typed); status != try.status || !strings.Contains(stdout+stderr, try.says) {
			t.Errorf("%q gets status %d and %q", try.typed, status, stdout+stderr)
		}
	}
	// The finished game is rebuilt for its player, which must not store its result again.
	s.Kill()
	s.Start()
	rig.Expect[*messages.GameState](t, s.Dialer().Hello(t, h.Welcome.Token))
	wantStatus(t, &s.Site, http.StatusNotFound, final.GetResult())
	s.ResultOf(kept)
}
