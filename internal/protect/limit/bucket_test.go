package limit

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var epoch = time.Unix(1_800_000_000, 0)

// anyTime stands still, creeps, runs backwards, and jumps further than a Duration can hold.
func anyTime(t *rapid.T, now time.Time) time.Time {
	return rapid.OneOf(
		rapid.Just(now),
		rapid.Map(rapid.Int64Range(-2e9, 2e9), func(d int64) time.Time { return now.Add(time.Duration(d)) }),
		rapid.Map(rapid.Int64(), func(d int64) time.Time { return now.Add(time.Duration(d)) }),
		rapid.SampledFrom([]time.Time{{}, epoch, time.Unix(1<<40, 0), time.Unix(-1<<40, 0)}),
	).Draw(t, "time")
}

var anyRate = rapid.OneOf(
	rapid.Float64Range(0.01, 1000), rapid.Float64(),
	rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), math.Inf(-1)}),
)

func TestBucketStaysInRangeUnderAnyClockAndAnyOrderOfCalls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		burst := rapid.OneOf(rapid.IntRange(-1, 5), rapid.Int()).Draw(t, "burst")
		bucket, now := NewBucket(anyRate.Draw(t, "rate"), burst), epoch
		t.Repeat(map[string]func(*rapid.T){
			"clock": func(t *rapid.T) { now = anyTime(t, now) },
			"empty": func(*rapid.T) { bucket.Empty(now) },
			"rate":  func(t *rapid.T) { bucket.SetRate(now, anyRate.Draw(t, "rate")) },
			"take": func(t *rapid.T) {
				before := bucket
				ok, wait := bucket.Take(now)
				switch {
				case ok != (wait == 0) || wait < 0:
					t.Fatalf("Take says %v and %v", ok, wait)
				case !ok && bucket != before:
					t.Fatal("a refusal changed the bucket")
				case ok && math.Abs(before.Tokens(now)-bucket.Tokens(now)-1) > 1e-3:
					t.Fatalf("Take went from %v tokens to %v", before.Tokens(now), bucket.Tokens(now))
				}
			},
			"": func(t *rapid.T) {
				if tokens := bucket.Tokens(now); !(tokens >= 0 && tokens <= float64(max(burst, 1))) {
					t.Fatalf("it holds %v tokens", tokens)
				}
			},
		})
	})
}

func TestBucketGrantsNoMoreThanItsRateHoweverTheClockSwings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate, burst := rapid.Float64Range(0.1, 20).Draw(t, "rate"), rapid.IntRange(1, 5).Draw(t, "burst")
		bucket, granted, furthest := NewBucket(rate, burst), 0, 0
		for _, ms := range rapid.SliceOfN(rapid.IntRange(0, 2000), 50, 200).Draw(t, "times") {
			furthest = max(furthest, ms)
			if ok, _ := bucket.Take(epoch.Add(time.Duration(ms) * time.Millisecond)); ok {
				granted++
			}
		}
		if most := float64(burst) + rate*float64(furthest)/1000; float64(granted) > most+1e-6 || granted < burst {
			t.Fatalf("granted %d, want from %d to %v", granted, burst, most)
		}
	})
}

func TestBucketSaysExactlyHowLongToWait(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bucket := NewBucket(rapid.Float64Range(0.01, 1000).Draw(t, "rate"), rapid.IntRange(1, 50).Draw(t, "burst"))
		bucket.Empty(epoch)
		now := epoch.Add(time.Duration(rapid.Int64Range(-1e10, 999_999).Draw(t, "offset")))
		_, wait := bucket.Take(now)
		if early, _ := bucket.Take(now.Add(wait - 1)); early {
			t.Fatalf("there was a token before %v had passed", wait)
		}
		if ok, _ := bucket.Take(now.Add(wait)); !ok {
			t.Fatalf("there was no token after %v", wait)
		}
	})
}

func TestBucketKeepsItsTokensWhenTheRateChanges(t *testing.T) {
	bucket := NewBucket(1, 10)
	bucket.Empty(epoch)
	bucket.SetRate(epoch.Add(3*time.Second), 4)
	if got := bucket.Tokens(epoch.Add(4 * time.Second)); got != 7 {
		t.Errorf("it holds %v tokens, want 3 at the old rate and 4 at the new", got)
	}
}

func TestANewLimitKeepsWhatWasSpent(t *testing.T) {
	now := time.Now()
	b := NewBucket(1, 10)
	b.Charge(now, 8)
	if b.SetLimit(now, 100, 20); b.Tokens(now) != 12 || b.Tokens(now.Add(50*time.Millisecond)) != 17 {
		t.Errorf("after a raise it holds %v", b.Tokens(now))
	}
	if b.SetLimit(now, 0.5, 3); b.Wait(now) != 2*time.Second {
		t.Errorf("after a cut the wait is %v", b.Wait(now))
	}
}
