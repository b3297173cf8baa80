package logging

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
)

// output collects what timers write.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

// after lets time pass, and returns what was written since the last call.
func (o *output) after(d time.Duration) string {
	time.Sleep(d)
	synctest.Wait()
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.text.Reset()
	return o.text.String()
}

func TestRepeatsAreSummarised(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out output
		refused := NewRepeats(zerolog.New(&out), zerolog.WarnLevel, "refused")
		expect := func(wait time.Duration, want string) {
			t.Helper()
			if got := strings.TrimSpace(out.after(wait)); got != want {
				t.Errorf("logged %s, want %s", got, want)
			}
		}
		for open := range 1000 {
			refused.Log("full", func(e *zerolog.Event) { e.Int("open", open) })
		}
		expect(0, `{"level":"warn","open":0,"message":"refused"}`)
		expect(10*time.Second, `{"level":"warn","key":"full","repeats":999,"within":"10s","message":"refused"}`)
		refused.Log("full", nil)
		expect(10*time.Second, `{"level":"warn","key":"full","repeats":1,"within":"10s","message":"refused"}`)
		expect(10*time.Second, "")
		refused.Log("full", nil)
		expect(0, `{"level":"warn","message":"refused"}`)
	})
}

func TestManyKeysCannotFloodTheLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out output
		refused := NewRepeats(zerolog.New(&out), zerolog.WarnLevel, "refused")
		for i := range 10_000 {
			refused.Log(fmt.Sprint(i), nil)
		}
		got := out.after(30 * time.Second)
		// The first 32 keys get a line each, and all others share one.
		if strings.Count(got, "\n") != 33 || !strings.Contains(got, `"repeats":9968`) {
			t.Errorf("logged:\n%s", got)
		}
	})
}

func TestLevelAndFormat(t *testing.T) {
	for format, want := range map[string]string{"": `"name":"\u001b[2J"`, "console": `WRN shown name="\x1b[2J"`} {
		var out bytes.Buffer
		log := New(config.Log{LogLevel: "warn", LogFormat: format}, &out)
		log.Info().Msg("hidden")
		log.Warn().Str("name", "\x1b[2J").Msg("shown")
		if got := out.String(); !strings.Contains(got, want) || strings.Contains(got, "hidden") {
			t.Errorf("format %q wrote %q", format, got)
		}
	}
}

func TestAnnounce(t *testing.T) {
	settings, err := config.ParseServe(map[string]string{"MAX_ACTIVE_GAMES": "100", "CREATE_PASSWORD": "hunter2"})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	Announce(zerolog.New(&out), &settings)
	for _, want := range []string{`"settings":{"CREATE_PASSWORD":"(set)","MAX_ACTIVE_GAMES":"100"}`, `"warn","message":"AI_MAX_INFLIGHT (64)`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in %s", want, &out)
		}
	}
}

func BenchmarkSuppressedRepeat(b *testing.B) {
	refused := NewRepeats(zerolog.New(&output{}), zerolog.WarnLevel, "refused")
	for b.Loop() {
		refused.Log("full", func(e *zerolog.Event) { e.Int("open", b.N) })
	}
}
