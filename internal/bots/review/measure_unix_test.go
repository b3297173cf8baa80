//go:build unix

package review

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
)

var (
	measuredGames = flag.Int("games", 0, "have TestMeasure review this many games of each agent at each size of table")
	withSpecials  = flag.Bool("specials", false, "have TestMeasure deal all special cards")
)

var measuredAgents = []string{agent.RandomName, agent.BeginnerName, agent.HeuristicName, agent.SearchName}

// tally sums the reviews of one agent at one size of table.
type tally struct {
	games, choices, mistakes, inaccuracies int
	// Of the mistakes, on another seed.
	flaggedAgain, mistakeAgain int
	cost                       float64
	cpu, mostCPU               time.Duration
}

// TestMeasure prints the figures of docs/coach.md. The agents take the seats in turn, so each meets all the others.
func TestMeasure(t *testing.T) {
	if *measuredGames == 0 {
		t.Skip("it needs -games")
	}
	var options rules.Options
	if *withSpecials {
		options.Specials = rules.AllSpecials
	}
	fmt.Println("seats agent      mistakes/game  inaccuracies/game  mean cost  mistakes  flagged again  mistake again  CPU mean  CPU most")
	for seats := rules.MinSeats; seats <= rules.MaxSeats; seats++ {
		tallies := make([]tally, len(measuredAgents))
		for number, left := 0, *measuredGames*len(tallies); left > 0; number++ {
			events := playAgents(seats, options, number)
			for seat := range seats {
				if sum := &tallies[(number+seat)%len(tallies)]; sum.games < *measuredGames {
					sum.add(rulestest.Must(FromEvents(events, seat)))
					left--
				}
			}
		}
		for i, s := range tallies {
			games := float64(s.games)
			fmt.Printf("%5d %-10s %13.2f %18.2f %10.2f %9d %14d %14d %8.2fs %8.2fs\n", seats, measuredAgents[i], float64(s.mistakes)/games,
				float64(s.inaccuracies)/games, s.cost/float64(s.choices), s.mistakes, s.flaggedAgain, s.mistakeAgain, s.cpu.Seconds()/games, s.mostCPU.Seconds())
		}
	}
}

func playAgents(seats int, options rules.Options, number int) []*messages.Event {
	game, rng := rulestest.Must(rules.NewGame(seats, options)), rand.New(rand.NewPCG(uint64(seats), uint64(number)))
	events := []*messages.Event{convert.BeganEvent(&game)}
	for !game.Finished() {
		var event *messages.Event
		if game.NeedsDeal() {
			event = convert.DealEvent(game.NextDeal(rng))
		} else {
			view := game.View(game.Turn())
			bot := rulestest.Must(agent.ByName(measuredAgents[(number+view.Seat)%len(measuredAgents)]))
			event = convert.MoveEvent(view.Seat, bot.Decide(&view, rng.Uint64(), time.Time{}))
		}
		events = append(events, rulestest.Must(event, convert.Apply(&game, event)))
	}
	return events
}

func (s *tally) add(game *Game) {
	began := cpuTime()
	review := rulestest.Must(game.Review(context.Background(), Here(Seed), 1, nil))
	took := cpuTime() - began
	s.games, s.cpu, s.mostCPU = s.games+1, s.cpu+took, max(s.mostCPU, took)
	for i, d := range review.Decisions {
		if d.Verdict != messages.Grade_GRADE_FORCED {
			s.choices, s.cost = s.choices+1, s.cost+d.Cost
		}
		switch d.Verdict {
		case messages.Grade_GRADE_INACCURACY:
			s.inaccuracies++
		case messages.Grade_GRADE_MISTAKE:
			s.mistakes++
			again := rulestest.Must(game.Decisions[i].review(context.Background(), Here(Seed+1))).Verdict
			if again >= messages.Grade_GRADE_INACCURACY {
				s.flaggedAgain++
			}
			if again == messages.Grade_GRADE_MISTAKE {
				s.mistakeAgain++
			}
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkReview(b *testing.B) {
	game := rulestest.Must(FromEvents(playAgents(3, rules.Options{}, 0), 2))
	for b.Loop() {
		rulestest.Must(game.Review(context.Background(), Here(Seed), 1, nil))
	}
}
