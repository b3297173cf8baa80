package gateway

import (
	"time"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/protect/limit"
)

const (
	// dropFades is the time without a drop for which one drop is forgotten.
	dropFades = time.Second

	// Decoding costs by the byte. At the full message rate, one address's longest messages would take a
	// whole core, so what is long spends a token of its own for each KiB. No real message is that long.
	bulkUnit  = 1 << 10
	bulkBurst = 256
)

// meter is one socket's message rate.
type meter struct {
	bucket   limit.Bucket
	bulk     limit.Bucket
	drops    int
	lastDrop time.Time
}

func newMeter(limits *config.Limits) meter {
	return meter{bucket: limit.NewBucket(limits.MessageRate, limits.MessageBurst), bulk: limit.NewBucket(limits.MessageRate, bulkBurst)}
}

// take spends a token and returns 0, or returns the number of this drop and the wait for a token.
func (m *meter) take(now time.Time) (drop int, wait time.Duration) {
	ok, wait := m.bucket.Take(now)
	if ok {
		return 0, 0
	}
	faded := int(min(now.Sub(m.lastDrop)/dropFades, time.Duration(m.drops)))
	m.drops, m.lastDrop = m.drops-faded+1, now
	return m.drops, wait
}
