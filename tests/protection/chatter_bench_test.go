package protection_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// BenchmarkChatter reports the p99 of three players' moves, while the fourth is quiet and while it sends ten
// times the allowed chat and, from a second device, ten times the allowed claims. Run it with -benchtime 1x.
func BenchmarkChatter(b *testing.B) {
	for _, noisy := range []bool{false, true} {
		b.Run(map[bool]string{false: "quiet", true: "noisy"}[noisy], func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(chatterP99(b, noisy).Seconds()*1000, "p99-ms")
			}
		})
	}
}

func chatterP99(b *testing.B, noisy bool) time.Duration {
	s := rig.Serve(b, rig.Roomy, rig.Settings{"TRICK_PAUSE": "0", "AI_MOVE_DELAY": "0", "AI_AGENT": "heuristic", "STAND_IN_AFTER": "0"})
	const think = 20 * time.Millisecond
	var mu sync.Mutex
	var latencies []time.Duration
	var askedAt [4]time.Time
	var chatter *rig.Client
	table := rig.Play(b, rig.Plan{Humans: slices.Repeat([]rig.Dialer{s.Dialer()}, 4), Think: think,
		OnMessage: func(player int, message proto.Message, c *rig.Client) {
			mu.Lock()
			defer mu.Unlock()
			state, isState := message.(*messages.GameState)
			switch {
			case player == 3:
				chatter = c
			case isState && !askedAt[player].IsZero():
				latencies, askedAt[player] = append(latencies, time.Since(askedAt[player])-think), time.Time{}
			}
			if isState && rig.AnyMove(state) != nil {
				askedAt[player] = time.Now()
			}
		}})
	table.AwaitSeq(0)

	var device *rig.Client
	for tick := 0; !table.Finished(); tick++ {
		// This paces the noise, in the real time in which the moves are measured.
		time.Sleep(10 * time.Millisecond)
		if !noisy {
			continue
		}
		// The second device is thrown out as a flood after 50 drops, and comes straight back.
		if tick%50 == 0 {
			if device != nil {
				device.Drop()
			}
			device = s.Dialer().Hello(b, "")
		}
		device.Send(&messages.ClaimSeat{Code: table.Code(), SeatId: "s1"})
		if mu.Lock(); tick%10 == 0 && chatter != nil {
			chatter.Send(&messages.Chat{Text: "Hurry up!"})
		}
		mu.Unlock()
	}
	table.Abandon()
	slices.Sort(latencies)
	return latencies[len(latencies)*99/100]
}
