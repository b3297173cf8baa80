package program

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/protect/limit"
)

const (
	// Lines beyond this rate are read and dropped, so that a talkative program neither blocks nor fills the disk.
	linesPerSecond = 20
	lineBurst      = 200
	// A longer line is logged in pieces.
	longestLogLine = 2 << 10
	// floodBytes within a minute, with no answer among them, is a fault: even dropping them costs the server's CPU.
	floodBytes = 4 << 20
	// A line counts as at least this many bytes, since the cost of reading goes by lines too.
	shortLine = 64
)

// stderrLog copies the standard error of a runner's processes to the log, one process after the other.
type stderrLog struct {
	log     zerolog.Logger
	allowed limit.Bucket
	dropped int
	// last is the latest line, logged or not. After a crash it often names the cause.
	last string
	// recent counts bytes towards floodBytes. Each answer resets it.
	recent atomic.Int64
}

func newStderrLog(log zerolog.Logger) *stderrLog {
	return &stderrLog{log: log, allowed: limit.NewBucket(linesPerSecond, lineBurst)}
}

// copy logs lines until the stream ends, and returns an error only for a flood.
func (s *stderrLog) copy(stream io.Reader) error {
	defer s.reportDropped()
	lines := bufio.NewReaderSize(stream, longestLogLine)
	var minute time.Time
	for {
		line, err := lines.ReadSlice('\n')
		now := time.Now()
		if now.Sub(minute) >= time.Minute {
			minute = now
			s.recent.Store(0)
		}
		if s.recent.Add(int64(max(len(line), shortLine))) > floodBytes {
			return fmt.Errorf("it flooded standard error, with over %d MiB or %d lines and no answer: print less", floodBytes>>20, floodBytes/shortLine)
		}
		s.write(bytes.TrimRight(line, " \t\r\n"), now)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil // the stream has ended
		}
	}
}

func (s *stderrLog) write(line []byte, now time.Time) {
	if len(line) == 0 {
		return
	}
	s.last = string(line)
	if ok, _ := s.allowed.Take(now); !ok {
		s.dropped++
		return
	}
	event := s.log.Info()
	if s.dropped > 0 {
		event.Int("dropped_before", s.dropped)
		s.dropped = 0
	}
	// In a field, and not as the message, control characters are escaped on a terminal too.
	event.Str("stderr", s.last).Msg("program says")
}

func (s *stderrLog) reportDropped() {
	if s.dropped > 0 {
		s.log.Info().Int("dropped", s.dropped).Msg("program said more than is logged")
		s.dropped = 0
	}
}
