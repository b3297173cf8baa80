package metrics

import (
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// WatchCertificate adds the gauge of the certificate's end. expiry is nil on a server without TLS, and
// returns the zero time while there is no certificate yet.
func (m *Metrics) WatchCertificate(expiry func() time.Time) {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: "wizard_certificate_expiry_timestamp_seconds",
		Help: "When the server's own certificate ends. 0 while it has none yet, and +Inf without TLS."}, func() float64 {
		if expiry == nil {
			return math.Inf(1)
		}
		return float64(max(expiry().Unix(), 0))
	})
}
