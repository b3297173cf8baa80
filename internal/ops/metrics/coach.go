package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type coachMetrics struct {
	jobs, reviews *prometheus.CounterVec
	seconds       prometheus.Counter
}

func newCoachMetrics(with promauto.Factory) coachMetrics {
	return coachMetrics{
		jobs: with.NewCounterVec(prometheus.CounterOpts{Name: "wizard_coach_jobs_total",
			Help: "Positions that the coach was asked about, for a hint or a review, by what became of the request."}, []string{"kind", "outcome"}),
		reviews: with.NewCounterVec(prometheus.CounterOpts{Name: "wizard_reviews_total",
			Help: "Reviews that started, finished, failed or were abandoned."}, []string{"event"}),
		seconds: with.NewCounter(prometheus.CounterOpts{Name: "wizard_coach_seconds_total",
			Help: "Time that this process's worker pool has spent on hints and reviews."}),
	}
}

// CoachJob counts a position of the kind "hint" or "review". The outcome is "ok", or why it was not analysed.
func (m *Metrics) CoachJob(kind, outcome string) {
	if m != nil {
		m.coach.jobs.WithLabelValues(kind, outcome).Inc()
	}
}

// Review counts an event in a review's life: "started", "finished", "failed" or "abandoned".
func (m *Metrics) Review(event string) {
	if m != nil {
		m.coach.reviews.WithLabelValues(event).Inc()
	}
}

// CoachWorked adds to the time that the pool has spent on hints and reviews.
func (m *Metrics) CoachWorked(d time.Duration) {
	if m != nil {
		m.coach.seconds.Add(d.Seconds())
	}
}
