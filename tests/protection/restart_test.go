package protection_test

import (
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestAKillHandsOutNoFreshLobbyQuota(t *testing.T) {
	t.Parallel()
	// One token, which takes ten minutes to come back.
	s := rig.Serve(t, ignoringLag, behindProxy, rig.Settings{"LOBBY_CREATE_RATE": "0.1"})
	spender := s.Dialer()
	spender.Header = map[string][]string{"X-Forwarded-For": {stranger}}
	create(t, spender)
	s.Kill()
	s.Start()
	s.AwaitHealth("games are accepted", func(h rig.Health) bool { return h.AcceptingGames })

	refused(t, spender.Hello(t, ""), &messages.CreateLobby{Name: "Host"}, rateLimited)
	create(t, s.Dialer())
}
