package docker_test

import (
	"context"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// game is one player and three bots, for all 15 rounds. Its rig.Table fails the test if a move that
// the player has seen is lost or changed.
type game struct {
	*rig.Table
	t *testing.T
	// stopped ends when the player has come to the move at which they wait.
	stopped context.Context
	release func()
}

// Where a player waits for release, so that the game cannot end before a test has done its part.
const (
	atOnce     = 0
	early      = 30
	nearTheEnd = 450
)

// deal returns when the cards are dealt. Until its release the player thinks that long before each
// move, and makes none from the seq stopAt on.
func deal(t *testing.T, dialer rig.Dialer, think time.Duration, stopAt int32) *game {
	t.Helper()
	released, release := context.WithCancel(t.Context())
	stopped, stop := context.WithCancel(t.Context())
	g := &game{t: t, stopped: stopped, release: release}
	dealt, markDealt := context.WithCancel(t.Context())
	g.Table = rig.Play(t, rig.Plan{Humans: []rig.Dialer{dialer}, Bots: 3, OnMessage: func(_ int, message proto.Message, _ *rig.Client) {
		state, ok := message.(*messages.GameState)
		if !ok || rig.AnyMove(state) == nil {
			return
		}
		markDealt()
		if state.Seq >= stopAt {
			stop()
			<-released.Done()
		}
		// The containers' clocks are real, and the game must outlast what the test does to them.
		select {
		case <-time.After(think):
		case <-released.Done():
		}
	}})
	rig.Eventually(t, "the cards are dealt", func() bool { return dealt.Err() != nil })
	return g
}

// playing returns a game that goes on, at a person's pace.
func playing(t *testing.T, dialer rig.Dialer) *game {
	t.Helper()
	return deal(t, dialer, 500*time.Millisecond, nearTheEnd)
}

// standing returns a game that is under way, and in which nothing moves.
func standing(t *testing.T, dialer rig.Dialer) *game {
	t.Helper()
	g := deal(t, dialer, 0, early)
	rig.Eventually(t, "the game is under way", func() bool { return g.stopped.Err() != nil })
	return g
}

// finish plays the games to their ends, all at once.
func finish(games ...*game) {
	for _, g := range games {
		g.release()
	}
	for _, g := range games {
		g.t.Helper()
		if last := g.Wait(); last.Round != 15 {
			g.t.Errorf("table %s ended in round %d", g.Code(), last.Round)
		}
	}
}
