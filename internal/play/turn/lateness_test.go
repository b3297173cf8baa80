package turn_test

import (
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/turn"
)

func TestABotIsLateOnlyInATurnThatWasItsOwnFromTheStart(t *testing.T) {
	start := time.Now()
	clock := turn.Clock{Times: turn.Times{BotDelay: time.Second, TrickPause: 2 * time.Second}}
	clock.Run(true, start)
	clock.SetPresent(0, 1)

	clock.Begin(1, true, start)
	if late, timed := clock.BotLateness(start.Add(3200 * time.Millisecond)); late != 200*time.Millisecond || !timed {
		t.Errorf("a bot that leads 3.2 s after a trick is %v late, timed: %v", late, timed)
	}

	clock.Begin(0, false, start)
	clock.SetBot(0)
	if _, timed := clock.BotLateness(start.Add(time.Minute)); timed {
		t.Error("a bot is blamed for the time that a player took before leaving")
	}
}
