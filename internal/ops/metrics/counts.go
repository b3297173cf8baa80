package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
)

// Counts is the counters that `wizard admin top` follows, each by its label and since the start.
type Counts struct {
	Games    map[string]int64 `json:"games"`
	Refusals map[string]int64 `json:"refusals"`
	Restarts map[string]int64 `json:"restarts"`
	// Decisions is the bots' moves by outcome.
	Decisions map[string]int64 `json:"decisions"`
	Moves     int64            `json:"moves"`
	// Workers is the state of each worker's breaker.
	Workers map[string]string `json:"workers"`
}

// Counts reads them. It leaves out the runtime's metrics, which cost more than all of these.
func (m *Metrics) Counts() (Counts, error) {
	c := Counts{Games: map[string]int64{}, Refusals: map[string]int64{}, Restarts: map[string]int64{},
		Decisions: map[string]int64{}, Workers: map[string]string{}}
	if m == nil {
		return c, nil
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.games, m.refusals, m.restarts, m.decisions, m.move, m.breakers)
	families, err := registry.Gather()
	// No two of these metrics share a label's name.
	byLabel := map[string]map[string]int64{"event": c.Games, "reason": c.Refusals, "kind": c.Restarts, "outcome": c.Decisions}
	for _, family := range families {
		for _, series := range family.Metric {
			c.Moves += int64(series.GetHistogram().GetSampleCount())
			labels := map[string]string{}
			for _, label := range series.Label {
				labels[label.GetName()] = label.GetValue()
				if counts := byLabel[label.GetName()]; counts != nil {
					counts[label.GetValue()] += int64(series.GetCounter().GetValue())
				}
			}
			if series.GetGauge().GetValue() == 1 {
				c.Workers[labels["worker"]] = labels["state"]
			}
		}
	}
	return c, err
}
