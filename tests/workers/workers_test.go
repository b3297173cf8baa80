//go:build unix

package workers

import (
	"net"
	"strings"
	"syscall"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

func TestWorkerThatStartsLateIsKilledAndRestarts(t *testing.T) {
	t.Parallel()
	addr := rig.FreeAddr(t)
	s := newStage(t, addr)
	s.play(4)
	s.awaitDecisions("no_worker", 4)
	s.awaitAI("serving", 0)

	worker := startWorker(t, addr)
	s.awaitAI("serving", 1)
	s.awaitDecisions("ok", 10)
	expectFlat := s.watchMemory()

	worker.Kill()
	s.awaitAI("shedding", 0)
	s.expectGamesGoOn()

	s.expectReturnInSteps(func() { startWorker(t, addr) })
	s.expectGamesGoOn()
	expectFlat()
}

func TestFrozenWorker(t *testing.T) {
	t.Parallel()
	addr := rig.FreeAddr(t)
	worker, s := startWorker(t, addr), newStage(t, addr)
	s.awaitAI("serving", 1)
	s.play(4)
	s.awaitDecisions("ok", 10)
	expectFlat := s.watchMemory()

	_ = worker.Signal(syscall.SIGSTOP)
	s.awaitAI("shedding", 0)
	s.expectGamesGoOn()
	if s.decisions("timeout") == 0 {
		t.Error("no request timed out")
	}
	s.await("nothing waits for the worker", func() bool { return s.Health().AI.Pending == 0 })
	expectFlat()

	s.expectReturnInSteps(func() { _ = worker.Signal(syscall.SIGCONT) })
	s.expectGamesGoOn()
}

func TestWronglyKeyedWorker(t *testing.T) {
	t.Parallel()
	addr := rig.FreeAddr(t)
	worker, s := startWorker(t, addr, rig.Settings{"AI_SHARED_SECRET": "the secret of another server"}), newStage(t, addr)
	s.play(4)
	expectFlat := s.watchMemory()
	s.await("both logs name the cause", func() bool {
		return strings.Contains(s.Log(), "wrong AI_SHARED_SECRET") && strings.Contains(worker.Log(), "wrong AI_SHARED_SECRET")
	})
	s.awaitDecisions("no_worker", 20)
	s.awaitAI("serving", 0)
	s.expectGamesGoOn()
	expectFlat()
	if s.decisions("ok") > 0 || worker.Ended() || strings.Contains(s.Log()+worker.Log(), "the secret of") {
		t.Error("the worker decided or ended, or a secret was logged")
	}
}

func TestWorkerThatAnswersNonsenseOrCrashes(t *testing.T) {
	t.Parallel()
	for fault, outcomes := range map[string][]string{"babbles": {"illegal", "unreadable", "timeout"}, "panics": {"crashed"}} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			addr := rig.FreeAddr(t)
			worker, s := startFaulty(t, addr, fault), newStage(t, addr)
			s.awaitAI("serving", 1)
			s.play(4)
			expectFlat := s.watchMemory()
			for _, outcome := range append(outcomes, "breaker_open") {
				s.await("a decision is "+outcome, func() bool { return s.decisions(outcome) > 0 })
			}
			s.expectGamesGoOn()
			if s.decisions("ok") > 0 || worker.Ended() || !strings.Contains(s.Log(), "AI breaker opened") {
				t.Error("an answer was taken, the worker ended, or the opening was not logged")
			}

			worker.Kill()
			s.awaitAI("shedding", 0)
			s.expectReturnInSteps(func() { startWorker(t, addr) })
			expectFlat()
		})
	}
}

func TestSwampedWorkerShedsAndKeepsItsBreakerClosed(t *testing.T) {
	t.Parallel()
	addr, metrics := rig.FreeAddr(t), rig.FreeAddr(t)
	worker := startFaulty(t, addr, "slow", rig.Settings{"AI_MAX_QUEUE": "6", "AI_DEGRADE_QUEUE": "2", "METRICS_ADDR": metrics})
	s := newStage(t, addr, rig.Settings{"AI_MOVE_DELAY": "0.02", "AI_DECISION_TIMEOUT": "2s"})
	s.awaitAI("serving", 1)
	s.play(20)
	s.awaitDecisions("overloaded", 100)
	expectServerFlat, expectWorkerFlat := s.watchMemory(), watchMemory(t, metrics)

	s.awaitDecisions("overloaded", 500)
	s.awaitDecisions("degraded", 1)
	s.awaitDecisions("ok", 1)
	s.expectGamesGoOn()
	s.expectBreakerNeverOpened()
	expectServerFlat()
	expectWorkerFlat()
	if log := worker.Log(); !strings.Contains(log, "shedding") || !strings.Contains(log, "degrading") || strings.Count(log, "\n") > 40 {
		t.Errorf("want a few lines on shedding and degrading, got:\n%s", log)
	}
}

func TestWorkerWhoseAgentHangsExits(t *testing.T) {
	t.Parallel()
	addr := rig.FreeAddr(t)
	worker, s := startFaulty(t, addr, "hangs"), newStage(t, addr)
	s.awaitAI("serving", 1)
	s.play(2)
	s.await("the worker exits", worker.Ended)
	if status := worker.Wait(); status == 0 || !strings.Contains(worker.Log(), "exits to be restarted") {
		t.Errorf("it ended with status %d", status)
	}
	s.expectGamesGoOn()
}

func TestWorkersShareTheLoadAndOneCanLeave(t *testing.T) {
	t.Parallel()
	first, second, metrics := rig.FreeAddr(t), rig.FreeAddr(t), rig.FreeAddr(t)
	_, port, _ := net.SplitHostPort(second)
	leaving := startWorker(t, first, rig.Settings{"METRICS_ADDR": metrics})
	// This one is found by name, knows itself by another address, and has its own primary agent.
	startWorker(t, second, rig.Settings{"REMOTE_ADVERTISE": rig.FreeAddr(t), "AI_AGENT": "random"})
	s := newStage(t, first+",localhost:"+port, rig.Settings{"LOG_LEVEL": "debug"})
	s.awaitAI("serving", 2)
	s.play(4)
	s.await("both decide", func() bool {
		return metric(t, metrics, "wizard_ai_pool_answers_total", "") >= 5 && strings.Count(s.Log(), `"agent":"random","outcome":"ok"`) >= 5
	})

	_ = leaving.Signal(syscall.SIGTERM)
	if status := leaving.Wait(); status != 0 {
		t.Errorf("SIGTERM ended the worker with status %d", status)
	}
	s.awaitAI("serving", 1)
	s.awaitDecisions("ok", 10)
	s.expectGamesGoOn()
}

func TestWorkerOutlivesItsServer(t *testing.T) {
	t.Parallel()
	addr := rig.FreeAddr(t)
	startWorker(t, addr)
	s := newStage(t, addr, rig.Settings{"REMOTE_ADDR": rig.FreeAddr(t)})
	s.play(2)
	s.awaitDecisions("ok", 5)
	s.Kill()
	s.Start()
	s.awaitDecisions("ok", 5)
}

func TestWorkerThatCannotStartSaysWhyInOneLine(t *testing.T) {
	t.Parallel()
	busy := rig.FreeAddr(t)
	startWorker(t, busy)
	for cause, settings := range map[string]rig.Settings{
		"AI_SHARED_SECRET": {"REMOTE_ADDR": rig.FreeAddr(t)},
		"REMOTE_ADDR":      workerSettings(busy, nil),
	} {
		if _, log, status := rig.Run(t, settings, "worker"); status == 0 || !strings.Contains(log, cause) || strings.Count(log, "\n") != 1 {
			t.Errorf("want one line about %s, got status %d and %q", cause, status, log)
		}
	}
}
