package protection_test

import (
	"context"
	"regexp"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/cgroup"
	"github.com/wizard/wizard/tests/internal/rig"
)

// chronicle is what /health has said, and when it first said it.
type chronicle struct {
	t      *testing.T
	server *rig.Server
	began  time.Time
	first  map[string]time.Duration
}

func (c *chronicle) until(what string, holds func(rig.Health) bool) {
	c.t.Helper()
	for deadline := time.Now().Add(3 * rig.Patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		h := c.server.Health()
		for _, word := range []string{h.Load, h.Admission} {
			if _, seen := c.first[word]; !seen {
				c.first[word] = time.Since(c.began).Round(100 * time.Millisecond)
			}
		}
		if holds(h) {
			return
		}
	}
	c.t.Fatalf("waited in vain until %s: %+v", what, c.server.Health())
}

// dealAndHold starts full games whose players make no move until the signal.
func dealAndHold(t *testing.T, s *rig.Server, count int) (tables []*rig.Table, signal func()) {
	held, signal := context.WithCancel(t.Context())
	for range count {
		tables = append(tables, rig.Play(t, rig.Plan{
			Humans: []rig.Dialer{s.Dialer()}, Bots: 3, Options: &messages.SetOptions{},
			OnMessage: func(_ int, message proto.Message, _ *rig.Client) {
				if _, dealt := message.(*messages.GameState); dealt {
					<-held.Done()
				}
			},
		}))
	}
	s.AwaitHealth("all games are dealt", func(h rig.Health) bool { return h.ActiveGames == count })
	return tables, signal
}

func TestUnderAQuotaOfFifteenPercentEveryGameIsFinishedAndTheServerRecovers(t *testing.T) {
	t.Parallel()
	quota := cgroup.New(t, 0.15)
	s := rig.NewServer(t, rig.Fast, ignoringLag, rig.Settings{
		"AI_AGENT": "search", "MAX_CONNECTIONS_PER_IP": "100", "LOBBY_CREATE_RATE": "100",
		"LOAD_RECOVER_SAMPLES": "3", "ADMISSION_RAMP": "3s", // these only shorten the wait at the end
	})
	s.Prepare = quota.Wrap
	s.Start()
	newcomer := s.Dialer().Hello(t, "")
	tables, signal := dealAndHold(t, s, 30)
	s.AwaitHealth("the server is calm", func(h rig.Health) bool { return h.Load == "normal" && h.Admission == "serving" })

	c := &chronicle{t: t, server: s, began: time.Now(), first: map[string]time.Duration{}}
	signal()
	c.until("it is overloaded", func(h rig.Health) bool { return h.Load == "overloaded" })
	rig.Expect(t, newcomer, func(status *messages.ServerStatus) bool { return !status.AcceptingGames })
	refused(t, newcomer, createLobby, busy)

	c.until("the games have ended", func(h rig.Health) bool { return h.ActiveGames == 0 })
	ended := time.Since(c.began).Round(100 * time.Millisecond)
	for _, table := range tables {
		if final := table.Wait(); final.Round != 15 {
			t.Errorf("table %s ended in round %d", table.Code(), final.Round)
		}
	}
	c.until("it serves again", func(h rig.Health) bool { return h.Admission == "serving" })
	story := regexp.MustCompile(`(?s)level is busy.*level is overloaded.*admission is shedding.*admission is recovering.*admission is serving`)
	rig.Eventually(t, "the log tells of each step in its order", func() bool { return story.MatchString(s.Log()) })
	newcomer.Send(createLobby)
	rig.Expect[*messages.LobbyState](t, newcomer)
	t.Logf("busy after %v, overloaded after %v, all games finished after %v, recovering after %v, serving after %v",
		c.first["busy"], c.first["overloaded"], ended, c.first["recovering"], time.Since(c.began).Round(100*time.Millisecond))
}
