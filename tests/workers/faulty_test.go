//go:build unix

// Package workers tests a real server against real worker processes that misbehave.
package workers

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// faultVariable turns the test binary into a worker with a fault that `wizard worker` cannot be given.
// Its arguments are then settings, as NAME=value.
const faultVariable = "WIZARD_TEST_FAULT"

func TestMain(m *testing.M) {
	fault := os.Getenv(faultVariable)
	if fault == "" {
		os.Exit(m.Run())
	}
	if err := runFaulty(fault, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// faultyAgent does something before it plays.
type faultyAgent func()

func (f faultyAgent) Decide(v *rules.View, _ uint64, _ time.Time) rules.Move {
	f()
	return v.Moves()[0]
}

// These run in a worker process, against the real deadlines of a server.
var faultyAgents = map[string]faultyAgent{
	"slow":   func() { time.Sleep(100 * time.Millisecond) },
	"panics": func() { panic("a bug in the agent") },
	"hangs":  func() { time.Sleep(time.Hour) },
}

func runFaulty(fault string, args []string) error {
	values := map[string]string{}
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		values[name] = value
	}
	settings, err := config.ParseWorker(values)
	if err != nil {
		return err
	}
	// It ends by itself if the test that should kill it has died.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	log := zerolog.New(os.Stderr).Level(zerolog.InfoLevel)
	if faulty := faultyAgents[fault]; faulty != nil {
		return aiworker.Run(ctx, &settings, log, func(name string) (agent.Agent, error) {
			if name == agent.SearchName {
				return faulty, nil
			}
			return agent.ByName(name)
		})
	}
	system := supervision.NewSystem(supervision.Options{Log: log})
	if _, err := system.StartRemote(settings.Remote); err != nil {
		return err
	}
	system.Spawn(supervision.Spec{Kind: aiworker.Name, New: func() actor.Actor { return &babbler{} }})
	<-ctx.Done()
	return nil
}

// babbler answers heartbeats properly, and jobs with each kind of nonsense in turn.
type babbler struct{ jobs int }

func (b *babbler) Receive(ctx actor.Context) {
	envelope, _ := ctx.Message().(*messages.WorkerEnvelope)
	if beat := envelope.GetHeartbeat(); beat != nil {
		beat.Instance = "babbler"
		ctx.Respond(envelope)
	}
	job := envelope.GetJob()
	if job == nil {
		return
	}
	result := func(move *messages.Move) *messages.WorkerEnvelope {
		return &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Result{Result: &messages.WorkerResult{
			Id: job.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_DECIDED, Move: move, Agent: "search",
		}}}
	}
	nonsense := []any{
		result(convert.Move(rules.PlaceBid(int(job.View.Cards) + 1))),
		result(nil),
		result(&messages.Move{Kind: &messages.Move_Card{Card: 999}}),
		&messages.WorkerEnvelope{},
		&messages.MoveDecided{Id: job.Id},
	}
	ctx.Respond(nonsense[b.jobs%len(nonsense)])
	b.jobs++
}
