package metrics

import (
	"strings"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/messages"
)

// Watch adds a server's gauges. They are read from the status figures at each scrape,
// so they cost nothing in between and answer even when an actor is stuck.
func (m *Metrics) Watch(board *status.Board, settings config.Serve) {
	m.startAtZero()
	m.SetLimits(&settings)
	with := promauto.With(m.registry)
	gauge := func(name, help string, read func() float64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
	}
	count := func(name, help string, n *atomic.Int64) {
		gauge(name, help, func() float64 { return float64(n.Load()) })
	}
	flag := func(name, help string, on *atomic.Bool) {
		gauge(name, help, func() float64 { return oneIf(on.Load()) })
	}

	gauge("wizard_load_level", "0 normal, 1 busy, 2 overloaded.", func() float64 {
		level := board.Level()
		return oneIf(level == messages.Load_LOAD_BUSY) + 2*oneIf(level == messages.Load_LOAD_OVERLOADED)
	})
	gauge("wizard_load_lag_seconds", "The worst lag of timers, shared actors and the journal.", board.Lag.Load)
	gauge("wizard_load_cpu_ratio", "CPU time used, as a share of the quota.", board.CPU.Load)
	gauge("wizard_load_throttled_ratio", "The share of scheduler periods that were throttled.", board.Throttled.Load)
	gauge("wizard_load_memory_ratio", "Live heap and stacks, as a share of the garbage collector's limit.", board.Memory.Load)
	gauge("wizard_accepting_games", "1 while new lobbies and games are admitted.", func() float64 { return oneIf(board.Accepting()) })
	flag("wizard_draining", "1 while an operator has stopped new games.", &board.Draining)
	watchStorage(board, with)
	watchCluster(board, gauge)
	m.registry.MustRegister(memberReach{board})
	watchBackups(board, gauge)
	count("wizard_lobbies", "Lobbies in memory.", &board.Lobbies)
	count("wizard_active_games", "Games that run, without parked ones.", &board.ActiveGames)
	count("wizard_sessions", "Seats that humans hold, in lobbies in memory.", &board.Sessions)
	count("wizard_connections", "Open websockets.", &board.Connections)
	flag("wizard_ai_available", "1 while some worker pool can be reached and is not shedding.", &board.AIAvailable)
	count("wizard_ai_workers", "Worker pools that answer.", &board.AIConnections)
	count("wizard_ai_pending", "Requests that workers have not yet answered.", &board.AIPending)
	gauge("wizard_max_active_games", "MAX_ACTIVE_GAMES.", func() float64 { return float64(m.settings.Load().MaxActiveGames) })
	gauge("wizard_max_connections", "MAX_CONNECTIONS.", func() float64 { return float64(m.settings.Load().MaxConnections) })
	for _, state := range breakerStates {
		with.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "wizard_admission_state", Help: "1 for the state that admission's breaker is in.",
			ConstLabels: prometheus.Labels{"state": state},
		}, func() float64 { return oneIf(board.Admission.Load() == state) })
	}
}

// SetLimits has the gauges of the limits show these settings, which must not change afterwards.
func (m *Metrics) SetLimits(settings *config.Serve) { m.settings.Store(settings) }

// startAtZero shows the series that operators alert on before their first event. Prometheus sees no
// increase in a counter that appears with the value 1.
func (m *Metrics) startAtZero() {
	for counter, labels := range map[*prometheus.CounterVec]string{
		m.games:    "started finished failed parked woken",
		m.restarts: "admission bridge connection connections directory game journal listing lobbies lobby monitor operator pool thinker",
		m.closes:   "client_closed lost flood slow_reader crashed",
		m.refusals: "max_connections max_connections_per_ip connect_rate message_rate lobby_create_rate max_lobbies " +
			"max_lobbies_per_ip max_active_games max_games_per_ip game_start_rate overloaded draining storage_degraded",
	} {
		for label := range strings.FieldsSeq(labels) {
			counter.WithLabelValues(label)
		}
	}
	m.decisions.WithLabelValues("heuristic", "ok")
}
