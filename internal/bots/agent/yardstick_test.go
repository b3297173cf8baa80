// Other targets fuse multiplications with additions, which rounds differently and so turns close decisions.
//go:build amd64 && !amd64.v3

package agent

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
)

// Every other agent is measured against Search, so a change to its moves would void their figures.
func TestSearchKeepsItsMoves(t *testing.T) {
	for _, c := range []struct {
		seats   int
		options rules.Options
		search  Search
		want    string // the checksum of every move, and the totals
	}{
		{4, rules.Options{Rounds: 4}, Search{}, "6be0acd3 [30 90 40 110]"},
		{4, rules.Options{}, Search{Budget: 3000}, "6ad90353 [360 520 430 580]"},
		{3, rules.Options{Quick: true, UnevenBids: true}, Search{Budget: 2000}, "8b8487de [440 140 460]"},
		{5, rules.Options{Quick: true, HiddenBids: true}, Search{Budget: 2000}, "c9fe4a4b [220 120 160 170 30]"},
		{6, rules.Options{Quick: true}, Search{Budget: 2000}, "06098723 [130 130 30 130 150 110]"},
	} {
		deck, moves := rand.New(rand.NewPCG(7, uint64(c.seats))), crc32.NewIEEE()
		g, err := rules.NewGame(c.seats, c.options)
		for err == nil && !g.Finished() {
			if g.NeedsDeal() {
				err = g.Deal(g.NextDeal(deck))
				continue
			}
			v := g.View(g.Turn())
			move := c.search.Decide(&v, 1, time.Time{})
			fmt.Fprintln(moves, move)
			err = g.Apply(v.Seat, move)
		}
		end := g.View(0)
		if got := fmt.Sprintf("%08x %v", moves.Sum32(), end.Scores[:c.seats]); err != nil || got != c.want {
			t.Errorf("%d seats, %+v: got %q (%v), want %q", c.seats, c.options, got, err, c.want)
		}
	}
}
