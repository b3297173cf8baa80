//go:build unix

package aiworker_test

import (
	"context"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// programPool runs in real time, since virtual time cannot wait for a process. It returns a way to ask, and the results.
func programPool(t *testing.T, options aiworker.Options) (ask func(agent string, busy bool), results chan *messages.WorkerResult) {
	settings, err := config.ParseServe(map[string]string{
		"AI_PROGRAMS": `stuck=sleep 600; quick=sh -c 'id=0; while read -r _; do echo "{\"id\":$((id += 1)),\"move\":{\"bid\":0}}"; done'`,
	})
	if err != nil {
		t.Fatal(err)
	}
	system := supervision.NewSystem(supervision.Options{})
	options.System, options.Settings = system, settings.Pool
	pool := system.Spawn(aiworker.Pool(options))
	t.Cleanup(func() { _ = system.Stop(context.Background()) })
	results = make(chan *messages.WorkerResult, 10)
	asker := system.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
		if e, ok := ctx.Message().(*messages.WorkerEnvelope); ok {
			results <- e.GetResult()
		}
	}))
	return func(agent string, busy bool) {
		request := envelope(agent, firstTurn(), time.Minute)
		request.GetJob().ServerBusy = busy
		system.Root.RequestWithCustomSender(pool, request, asker)
	}, results
}

func TestProgramThatHangsDelaysNoOtherAgent(t *testing.T) {
	ask, results := programPool(t, aiworker.Options{})
	ask("stuck", false)
	for _, name := range []string{"search", "quick"} {
		ask(name, false)
		if result := <-results; result.Agent != name {
			t.Errorf("%s was asked, and the next result is %v", name, result)
		}
	}
}

func TestTablesOfAProgramThatHangsCannotFillThePool(t *testing.T) {
	ask, results := programPool(t, aiworker.Options{})
	for range 70 { // more than AI_MAX_QUEUE
		ask("stuck", false)
	}
	ask("search", false)
	for result := <-results; result.Agent != "search"; result = <-results {
		if result.Agent != "heuristic" {
			t.Fatalf("got %v, want the heuristic's moves and then one by search", result)
		}
	}
}

func TestProgramGivesWayOnlyWhileTheServerIsBusy(t *testing.T) {
	// One decision uses up this share of the CPU for far longer than the test runs.
	ask, results := programPool(t, aiworker.Options{SharedCPUs: 1e-7})
	for i, step := range []struct {
		busy bool
		want string
	}{{false, "quick"}, {false, "quick"}, {true, "quick"}, {true, "heuristic"}, {false, "quick"}} {
		ask("quick", step.busy)
		if result := <-results; result.Agent != step.want {
			t.Errorf("step %d: got %v, want a move by %s", i, result, step.want)
		}
	}
}
