package protection_test

import (
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

var wrongCode = &messages.WatchLobby{Code: "BBBBBB"}

// firstRefusal returns the answer to a watch_lobby, which is nil if the client got in.
func firstRefusal(t *testing.T, c *rig.Client, watch *messages.WatchLobby) *messages.Error {
	t.Helper()
	c.Send(watch)
	for _, message := range heard(t, c) {
		if refusal, refused := message.(*messages.Error); refused {
			return refusal
		}
	}
	return nil
}

func TestAGuesserIsSlowedAndItsNeighboursGetIn(t *testing.T) {
	for name, newSockets := range map[string]bool{"on one socket": false, "on a new socket each time": true} {
		t.Run(name, func(t *testing.T) {
			virtual(t, rig.Settings{"MAX_CONNECTIONS_PER_IP": "120"}, func(t *testing.T, s *rig.Inside) {
				_, code := create(t, from(s, home))
				school, began, looked := from(s, office), time.Now(), 0
				guesser := school.Hello(t, "")
				guessFor := func(d time.Duration) {
					for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(400 * time.Millisecond) {
						if newSockets {
							guesser.Drop()
							guesser = school.Hello(t, "")
						}
						if firstRefusal(t, guesser, wrongCode).GetCode() == messages.ErrorCode_ERROR_CODE_NOT_FOUND {
							looked++
						}
					}
				}
				guessFor(time.Minute)
				for range 30 {
					pupil, right := school.Hello(t, ""), &messages.WatchLobby{Code: code}
					refusal := firstRefusal(t, pupil, right)
					if refusal != nil && newSockets && refusal.RetryAfterMs <= 9000 {
						guessFor(time.Duration(refusal.RetryAfterMs) * time.Millisecond)
						refusal = firstRefusal(t, pupil, right)
					}
					if refusal != nil {
						t.Fatalf("the right code got %v", refusal)
					}
					pupil.Drop()
					guessFor(2 * time.Second)
				}
				if most := 21 + int(time.Since(began)/(3*time.Second)); looked > most || looked < 20 {
					t.Errorf("%d wrong codes were looked at, want at most %d", looked, most)
				}
			})
		})
	}
}

func TestAGuessIsChargedThoughItsSenderHangsUp(t *testing.T) {
	// Each socket is gone before its lobby answers.
	slow := server.Seams{Intercept: func(_ string, _ *actor.PID, message any) {
		if _, load := message.(*messages.LoadLobby); load {
			time.Sleep(10 * time.Millisecond)
		}
	}}
	rig.Virtual(t, slow, behindProxy.With(rig.Settings{"MAX_CONNECTIONS_PER_IP": "120"}), func(t *testing.T, s *rig.Inside) {
		for range 20 {
			c := from(s, stranger).Hello(t, "")
			c.Send(wrongCode)
			c.Drop()
		}
		time.Sleep(500 * time.Millisecond)
		refused(t, from(s, stranger).Hello(t, ""), wrongCode, rateLimited)
	})
}
