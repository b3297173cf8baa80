package load

import (
	"slices"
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

// wantLevels takes the first letter of the level after each sample. It tries every sample of each kind.
func wantLevels(t *testing.T, name string, settings config.Load, kinds, want string) {
	t.Helper()
	for variant := range 5 {
		hysteresis, got := NewHysteresis(settings, Normal), ""
		for _, kind := range []byte(kinds) {
			got += hysteresis.Observe(samples[kind][variant%len(samples[kind])]).String()[:1]
		}
		if got != want {
			t.Errorf("%s: %s gave %s, want %s", name, kinds, got, want)
		}
	}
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
		wantLevels(t, c.name, defaults(t), c.samples, c.levels)
	}
}

func TestTheSettingsSayHowManySamplesChangeTheLevel(t *testing.T) {
	for _, c := range []struct {
		name                  string
		toOverload, toRecover int
		samples, levels       string
	}{
		{"with one each, the level follows every sample", 1, 1, ".ob.bo.", "nobnbon"},
		{"two in a row overload", 2, 3, "o.oboo", "bbbbbo"},
		{"a severe lag does not wait for four", 4, 2, "o!", "bo"},
		{"two calm samples end an overload in normal", 4, 2, "!..", "oon"},
		{"a busy one and a calm one end it in busy", 4, 2, "!b..", "oobn"},
		{"so do a calm one and a busy one", 4, 2, "!.b..", "oobbn"},
		{"a hot sample begins the recovery again", 4, 2, "!.o..", "oooon"},
		{"after a recovery the hot samples are counted anew", 2, 1, "oo.oo", "bonbo"},
	} {
		settings := defaults(t)
		settings.LoadOverloadSamples, settings.LoadRecoverSamples = c.toOverload, c.toRecover
		wantLevels(t, c.name, settings, c.samples, c.levels)
	}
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
