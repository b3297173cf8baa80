package logging

import (
	"sync"
	"time"

	"github.com/rs/zerolog"
)

const (
	// Interval is how often a line that repeats is summarised.
	Interval = 10 * time.Second
	// maxKeys bounds both memory and the lines in an interval. Further keys are
	// counted together under otherKeys.
	maxKeys   = 32
	otherKeys = "(others)"
)

// Repeats logs one kind of line: the first for each key at once, and the rest
// as one line with their count in each Interval. It is safe for concurrent use,
// and holds neither a goroutine nor a timer while idle.
//
//	refused := logging.NewRepeats(log, zerolog.WarnLevel, "connection refused")
//	refused.Log(reason, func(e *zerolog.Event) { e.Str("reason", reason).Int("open", n) })
type Repeats struct {
	log     zerolog.Logger
	level   zerolog.Level
	message string

	mu      sync.Mutex
	pending map[string]int // repeats since each key's last line; a timer runs unless it is empty
}

// NewRepeats returns a Repeats for lines with this level and message.
func NewRepeats(log zerolog.Logger, level zerolog.Level, message string) *Repeats {
	return &Repeats{log: log, level: level, message: message, pending: map[string]int{}}
}

// Log notes one occurrence. Only if it is written is fields called, to add its
// figures; fields may be nil. The key is shown in the summary, so it must hold no secret.
func (r *Repeats) Log(key string, fields func(*zerolog.Event)) {
	if r.level < max(r.log.GetLevel(), zerolog.GlobalLevel()) || !r.isFirst(key) {
		return
	}
	event := r.log.WithLevel(r.level)
	if fields != nil {
		fields(event)
	}
	event.Msg(r.message)
}

func (r *Repeats) isFirst(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, seen := r.pending[key]; seen {
		r.pending[key]++
		return false
	}
	if len(r.pending) >= maxKeys {
		r.pending[otherKeys]++
		return false
	}
	if len(r.pending) == 0 {
		time.AfterFunc(Interval, r.summarise)
	}
	r.pending[key] = 0
	return true
}

// summarise reports the keys that repeated, and forgets those that did not.
func (r *Repeats) summarise() {
	repeated := map[string]int{}
	r.mu.Lock()
	for key, count := range r.pending {
		if count == 0 {
			delete(r.pending, key)
			continue
		}
		repeated[key], r.pending[key] = count, 0
	}
	if len(r.pending) > 0 {
		time.AfterFunc(Interval, r.summarise)
	}
	r.mu.Unlock()

	for key, count := range repeated {
		r.log.WithLevel(r.level).Str("key", key).Int("repeats", count).Stringer("within", Interval).Msg(r.message)
	}
}
