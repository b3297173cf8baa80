//go:build unix

package operators_test

import (
	"syscall"
	"testing"
	"time"

	"github.com/wizard/wizard/tests/internal/rig"
)

func TestFrozenWorkerShowsEverywhere(t *testing.T) {
	t.Parallel()
	addr, secret := rig.FreeAddr(t), rig.Settings{"AI_SHARED_SECRET": "the same on both nodes"}
	settings := secret.With(rig.Settings{"REMOTE_ADDR": addr})
	worker := rig.Start(t, rig.Command(t, settings, "worker"))
	server := rig.Serve(t, rig.Fast, rig.Roomy, secret,
		rig.Settings{"AI_WORKER_ADDRS": addr, "METRICS_ADDR": rig.FreeAddr(t), "AI_DECISION_TIMEOUT": "0.2", "AI_BREAKER_FAILURES": "1", "AI_BREAKER_COOLDOWN": "1h"})
	server.AwaitHealth("the worker answers", func(h rig.Health) bool { return h.AIAvailable })
	plan := game(server.Dialer())
	plan.Think = 200 * time.Millisecond
	rig.Play(t, plan).AwaitSeq(0)

	must(t, worker.Signal(syscall.SIGSTOP))
	awaitLine(t, server.Process, "AI breaker opened", "worker="+addr, "failures", "cooldown")
	awaitLine(t, server.Process, "fallback move", "reason")
	rig.Eventually(t, "the breaker's state is a metric", func() bool {
		return scrape(t, server.Settings).value(`wizard_ai_breaker_state{state="shedding",worker="`+addr+`"}`) == 1
	})
	wantFailure(t, settings, "health", 1, "no worker answers at "+addr)
}

func TestFrozenServerIsUnhealthy(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"BASE_PATH": "wizard"})
	rig.Eventually(t, "the server is healthy", func() bool {
		stdout, _, status := rig.Run(t, server.Settings, "health")
		return stdout == "ok\n" && status == 0
	})
	must(t, server.Signal(syscall.SIGSTOP))
	wantFailure(t, server.Settings, "health", 1, "no server answers at http://"+server.Addr+"/wizard/health")
}
