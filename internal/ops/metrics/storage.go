package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wizard/wizard/internal/ops/status"
)

func watchStorage(board *status.Board, with promauto.Factory) {
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "wizard_storage_degraded", Help: "1 while some commits are not being kept, or the database is damaged."},
		func() float64 { return oneIf(!board.StorageOK()) })
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "wizard_storage_set_aside", Help: "Lobbies with a change that the database rejects."},
		func() float64 { return float64(board.StorageSetAside.Load()) })
	with.NewCounterFunc(prometheus.CounterOpts{Name: "wizard_storage_rollbacks_total", Help: "Times that the database has lost commits that it had confirmed."},
		func() float64 { return float64(board.StorageRollbacks.Load()) })
}
