package aiworker

import (
	"context"
	"errors"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/supervision"
)

const (
	stopTimeout = 2 * time.Second
	// flushTime lets the stopped pool's refusals leave, since the endpoint cannot be flushed.
	flushTime = 100 * time.Millisecond
)

// Run is a worker node: a pool behind an endpoint, until ctx ends. Nil agents are the built-in ones.
// It returns an error if agents keep hanging, since only the end of the process frees their threads.
func Run(ctx context.Context, settings *config.Worker, log zerolog.Logger, agents func(name string) (agent.Agent, error)) error {
	counts := metrics.New()
	stopMetrics, err := counts.Serve(settings.MetricsAddr, log)
	if err != nil {
		return err
	}
	defer stopMetrics()

	system := supervision.NewSystem(supervision.Options{Log: log, OnPanic: counts.Restarted})
	endpoint, err := system.StartRemote(settings.Remote)
	if err != nil {
		return err
	}
	defer endpoint.Shutdown(false)

	hung := make(chan struct{})
	system.Spawn(Pool(Options{
		System: system, Settings: settings.Pool, Log: log, Metrics: counts, Agents: agents, OnHung: func() { close(hung) },
	}))
	logging.Announce(log, settings)

	select {
	case <-ctx.Done():
	case <-hung:
		err = errors.New("an agent keeps hanging: this worker exits to be restarted")
	}
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	err = errors.Join(err, system.Stop(stopping))
	time.Sleep(flushTime)
	log.Info().Msg("stopped")
	return err
}
