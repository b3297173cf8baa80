package load

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/wizard/wizard/internal/ops/config"
)

func defaults(t *testing.T) config.Load {
	t.Helper()
	settings, err := config.ParseServe(nil)
	if err != nil {
		t.Fatal(err)
	}
	return settings.Load
}

// A sample is written as . for calm, b and o for one at a busy or an overload threshold, and ! for a severe lag.
var samples = map[byte][]Sample{
	'.': {{}, {Lag: 99 * time.Millisecond, CPU: 0.69, Throttled: 0.49, Memory: 0.89}},
	'b': {{Lag: 100 * time.Millisecond}, {CPU: 0.7}, {Lag: 249 * time.Millisecond, CPU: 0.89}},
	'o': {{Lag: 250 * time.Millisecond}, {CPU: 0.9}, {Throttled: 0.5}, {Memory: 0.9}, {Lag: 999 * time.Millisecond}},
	'!': {{Lag: time.Second}},
}

func TestLevelsWithTheDefaultSettings(t *testing.T) {
	for _, c := range []struct{ name, samples, levels string }{
		{"one sample raises, ten lower", ".b...........", "nbbbbbbbbbbnn"},
		{"one more begins the count again", "b.....b..........", "bbbbbbbbbbbbbbbbn"},
		{"busy alone never overloads", "bbbbbbbbbbbb", "bbbbbbbbbbbb"},
		{"three in a row overload", "ooboo.ooo", "bbbbbbbbo"},
		{"so does one severe lag", ".!", "no"},
		{"ten calm samples end it in normal", "!..........", "oooooooooon"},
		{"ten calmer ones end it in busy", "!.b..........", "oooooooooobbn"},
		{"one hot sample prolongs it", "!.........o..........", "oooooooooooooooooooon"},
	} {
		for variant := range 5 {
			hysteresis, got := NewHysteresis(defaults(t), Normal), ""
			for _, kind := range []byte(c.samples) {
				got += hysteresis.Observe(samples[kind][variant%len(samples[kind])]).String()[:1]
			}
			if got != c.levels {
				t.Errorf("%s: %s gave %s, want %s", c.name, c.samples, got, c.levels)
			}
		}
	}
}

func TestTheLevelChangesExactlyWhenTheLatestSamplesSaySo(t *testing.T) {
	settings := defaults(t)
	rapid.Check(t, func(t *rapid.T) {
		settings.LoadOverloadSamples = rapid.IntRange(1, 4).Draw(t, "to overload")
		settings.LoadRecoverSamples = rapid.IntRange(1, 4).Draw(t, "to recover")
		hysteresis, history, level := NewHysteresis(settings, Normal), "", Normal
		lastAre := func(kinds string, count int) bool {
			return len(history)-len(strings.TrimRight(history, kinds)) >= count
		}

		for _, kind := range rapid.SliceOfN(rapid.SampledFrom([]byte("....bboo!")), 30, 100).Draw(t, "samples") {
			history += string(kind)
			want := level
			switch {
			case kind == '!' || lastAre("o!", settings.LoadOverloadSamples):
				want = Overloaded
			case level == Normal && kind != '.':
				want = Busy
			case lastAre(".", settings.LoadRecoverSamples):
				want = Normal
			case lastAre(".b", settings.LoadRecoverSamples):
				want = min(level, Busy)
			}
			if level = hysteresis.Observe(rapid.SampledFrom(samples[kind]).Draw(t, "sample")); level != want {
				t.Fatalf("after %s the level is %v, want %v", history, level, want)
			}
		}
	})
}

func TestWorseSamplesNeverGiveALowerLevel(t *testing.T) {
	settings := defaults(t)
	settings.LoadRecoverSamples = 3
	rapid.Check(t, func(t *rapid.T) {
		better, worse := NewHysteresis(settings, Normal), NewHysteresis(settings, Normal)
		for _, pair := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 7), 2, 2), 30, 100).Draw(t, "pairs") {
			sample := func(i int) Sample { return samples["....boo!"[i]][0] }
			if low, high := better.Observe(sample(slices.Min(pair))), worse.Observe(sample(slices.Max(pair))); low > high {
				t.Fatalf("the better samples give %v, and the worse %v", low, high)
			}
		}
	})
}

func TestAForcedLevelHoldsWhateverIsMeasured(t *testing.T) {
	for level := range Overloaded + 1 {
		settings := defaults(t)
		settings.LoadForceLevel = level.String()
		hysteresis := NewHysteresis(settings, Normal)
		for _, kind := range []byte(".b!...........") {
			if got := hysteresis.Observe(samples[kind][0]); got != level {
				t.Fatalf("forced to %v, it is %v", level, got)
			}
		}
	}
}
