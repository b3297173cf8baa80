package agent

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/rules"
)

// viewsOfGame returns what each seat saw when it was asked, in a game among heuristics.
func viewsOfGame(t testing.TB, seats int, options rules.Options, seed uint64) (views []rules.View) {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 1))
	g, err := rules.NewGame(seats, options)
	for err == nil && !g.Finished() {
		if g.NeedsDeal() {
			err = g.Deal(g.NextDeal(rng))
			continue
		}
		v := g.View(g.Turn())
		views = append(views, v)
		err = g.Apply(v.Seat, Heuristic{}.Decide(&v, seed, time.Time{}))
	}
	if err != nil {
		t.Fatal(err)
	}
	return views
}
