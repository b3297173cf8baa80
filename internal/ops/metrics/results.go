package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// WatchResults shows how many results are kept. It is called once.
func (m *Metrics) WatchResults(count func() int64) {
	if m != nil {
		promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: "wizard_results", Help: "Results in the database, at the last sweep."},
			func() float64 { return float64(count()) })
	}
}

// ResultRead counts a look-up of a result: "found", "unknown" or "damaged".
func (m *Metrics) ResultRead(outcome string) {
	if m != nil {
		m.resultReads.WithLabelValues(outcome).Inc()
	}
}
