// Package metrics counts what a process does, for Prometheus.
//
// Every method is safe for concurrent use, never waits, and does nothing on a
// nil *Metrics. Label values must come from a small fixed set, never from a client.
package metrics

import (
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/version"
)

// Metrics holds one process's metrics, in a registry of its own.
type Metrics struct {
	registry *prometheus.Registry
	settings atomic.Pointer[config.Serve] // nil on a worker

	resultReads                                           *prometheus.CounterVec
	refusals, closes, restarts, games, decisions, answers *prometheus.CounterVec
	move, commit, decision, botLateness                   prometheus.Histogram
	breakers                                              *prometheus.GaugeVec
	coach                                                 coachMetrics
}

// breakerStates are the values of the label "state".
var breakerStates = []string{"serving", "shedding", "recovering"}

// New returns metrics that stand at zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string) prometheus.Histogram {
		return with.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help,
			Buckets: []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5}})
	}
	with.NewGauge(prometheus.GaugeOpts{Name: "wizard_build_info", Help: "Always 1, with the version as a label.",
		ConstLabels: prometheus.Labels{"version": version.String()}}).Set(1)
	m := &Metrics{
		registry:    registry,
		coach:       newCoachMetrics(with),
		refusals:    counter("wizard_refusals_total", "Connections, messages, lobbies and games refused.", "reason"),
		closes:      counter("wizard_connections_closed_total", "Websockets closed.", "reason"),
		restarts:    counter("wizard_actor_restarts_total", "Crashes of actors.", "kind"),
		games:       counter("wizard_games_total", "Games that started, finished, failed, parked or woke.", "event"),
		decisions:   counter("wizard_ai_decisions_total", "Bot moves, by the agent that decided and what became of the request.", "agent", "outcome"),
		answers:     counter("wizard_ai_pool_answers_total", "Answers of this process's worker pool.", "outcome"),
		resultReads: counter("wizard_result_reads_total", "Look-ups of results over HTTP.", "outcome"),
		move:        histogram("wizard_move_seconds", "From a move reaching its game to the new state being sent, the commit included."),
		commit:      histogram("wizard_commit_seconds", "How long a commit of the journal takes."),
		decision:    histogram("wizard_ai_decision_seconds", "From asking for a bot's move to having one."),
		botLateness: histogram("wizard_bot_lateness_seconds", "From when the table's pace calls for a bot's move to that move being shown."),
		breakers: with.NewGaugeVec(prometheus.GaugeOpts{Name: "wizard_ai_breaker_state",
			Help: "1 for the state that each worker's breaker is in."}, []string{"worker", "state"}),
	}
	m.answers.WithLabelValues("ok") // it shows even where the games decide for all their bots
	return m
}

// Refused counts a refusal. The reason names the limit, such as "max_connections".
func (m *Metrics) Refused(reason string) {
	if m != nil {
		m.refusals.WithLabelValues(reason).Inc()
	}
}

// Closed counts a closed websocket.
func (m *Metrics) Closed(reason string) {
	if m != nil {
		m.closes.WithLabelValues(reason).Inc()
	}
}

// Restarted counts a crash of an actor of this kind, such as "game".
func (m *Metrics) Restarted(kind string) {
	if m != nil {
		m.restarts.WithLabelValues(kind).Inc()
	}
}

// Game counts an event in a game's life: "started", "finished", "failed", "parked" or "woken".
func (m *Metrics) Game(event string) {
	if m != nil {
		m.games.WithLabelValues(event).Inc()
	}
}

// MoveLatency records how long a move took to be stored and shown.
func (m *Metrics) MoveLatency(d time.Duration) {
	if m != nil {
		m.move.Observe(d.Seconds())
	}
}

// BotLateness records how long after its time a bot's move was shown.
func (m *Metrics) BotLateness(d time.Duration) {
	if m != nil {
		m.botLateness.Observe(d.Seconds())
	}
}

// CommitLatency records how long a commit took.
func (m *Metrics) CommitLatency(d time.Duration) {
	if m != nil {
		m.commit.Observe(d.Seconds())
	}
}

// Decision counts a bot's move. The outcome is "ok" if the agent that was asked
// for decided, "degraded" if the pool chose a cheaper one, and otherwise the
// reason why the server fell back on its own heuristic.
func (m *Metrics) Decision(agent, outcome string) {
	if m != nil {
		m.decisions.WithLabelValues(agent, outcome).Inc()
	}
}

// DecisionLatency records how long a bot's move took to get.
func (m *Metrics) DecisionLatency(d time.Duration) {
	if m != nil {
		m.decision.Observe(d.Seconds())
	}
}

// PoolAnswer counts an answer of this process's worker pool, such as "ok",
// "degraded", "overloaded" or "expired".
func (m *Metrics) PoolAnswer(outcome string) {
	if m != nil {
		m.answers.WithLabelValues(outcome).Inc()
	}
}

// SetBreaker records that a worker's breaker is "serving", "shedding" or "recovering".
func (m *Metrics) SetBreaker(worker, state string) {
	if m == nil {
		return
	}
	for _, s := range breakerStates {
		m.breakers.WithLabelValues(worker, s).Set(oneIf(s == state))
	}
}

// ForgetWorker removes the series of a worker that is gone.
func (m *Metrics) ForgetWorker(worker string) {
	if m != nil {
		m.breakers.DeletePartialMatch(prometheus.Labels{"worker": worker})
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
