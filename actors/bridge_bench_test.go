package actors_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// BenchmarkHeuristicDecision is the whole way from a game through the bridge and the embedded pool
// and back, for each position of a game in turn.
func BenchmarkHeuristicDecision(b *testing.B) {
	settings, err := config.ParseServe(nil)
	if err != nil {
		b.Fatal(err)
	}
	system := supervision.NewSystem(supervision.Options{})
	env := &actors.Env{System: system, Config: &settings, Metrics: metrics.New(), Board: &status.Board{}}
	system.Spawn(aiworker.Pool(aiworker.Options{System: system, Settings: settings.Pool, Metrics: env.Metrics, SharedCPUs: 1}))
	bridge, decided := system.Spawn(actors.Bridge(env)), make(chan struct{}, 1)
	table := system.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
		if _, ok := ctx.Message().(*messages.MoveDecided); ok {
			decided <- struct{}{}
		}
	}))

	var requests []*messages.DecideMove
	game, _ := rules.NewGame(4, rules.Options{})
	for rng := rand.New(rand.NewPCG(1, 2)); !game.Finished(); {
		if game.NeedsDeal() {
			_ = game.Deal(game.NextDeal(rng))
		}
		view := game.View(game.Turn())
		requests = append(requests, &messages.DecideMove{Code: strconv.Itoa(game.Seq()), Agent: "heuristic", View: convert.BotView(view)})
		_ = game.Apply(game.Turn(), view.Moves()[0])
	}

	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		system.Root.RequestWithCustomSender(bridge, requests[i%len(requests)], table)
		<-decided
	}
	_ = system.Stop(b.Context())
}
