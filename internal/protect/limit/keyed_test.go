package limit

import (
	"strconv"
	"testing"
	"time"
)

func TestKeyedGivesEachKeyItsOwnBucket(t *testing.T) {
	keyed := NewKeyed(0.5, 2, 10)
	keyed.Take("a", epoch)
	keyed.Take("a", epoch)
	if ok, wait := keyed.Take("a", epoch); ok || wait != 2*time.Second {
		t.Errorf("the third token: %v, with a wait of %v", ok, wait)
	}
	if wait := keyed.Wait("b", epoch); wait != 0 || keyed.Len() != 1 {
		t.Errorf("another key waits %v, and %d keys are remembered", wait, keyed.Len())
	}
}

func TestKeyedForgetsFullBucketsEveryThirtySeconds(t *testing.T) {
	keyed := NewKeyed(0.1, 10, 10)
	keyed.Take("light", epoch)
	for range 10 {
		keyed.Take("heavy", epoch)
	}
	for _, step := range []struct{ second, keys int }{{29, 2}, {30, 1}, {100, 0}} {
		keyed.Wait("other", epoch.Add(time.Duration(step.second)*time.Second))
		if keyed.Len() != step.keys {
			t.Errorf("after %d s it remembers %d keys, want %d", step.second, keyed.Len(), step.keys)
		}
	}
}

func TestACrowdOfKeysNeitherLocksOutNorWinsBackTokens(t *testing.T) {
	keyed := NewKeyed(1, 3, 100)
	for range 3 {
		keyed.Take("spent", epoch)
	}
	for i := range 10_000 {
		if ok, _ := keyed.Take(strconv.Itoa(i), epoch); !ok || keyed.Len() > 100 {
			t.Fatalf("key %d: served %v, with %d keys remembered", i, ok, keyed.Len())
		}
	}
	if ok, _ := keyed.Take("spent", epoch); ok {
		t.Error("the spent key has a token again")
	}
}

func TestKeyedRestoresWhatWasSpentAndNeverAddsAToken(t *testing.T) {
	stored := NewKeyed(1, 3, 10)
	stored.Take("a", epoch)
	stored.Take("a", epoch)

	keyed := NewKeyed(1, 3, 10)
	for _, step := range []struct {
		name   string
		fullAt time.Time
		want   time.Duration
	}{
		{"a stored time", stored.FullAt("a", epoch), 2 * time.Second},
		{"an earlier one", epoch.Add(time.Second), 2 * time.Second},
		{"one from a clock that was far ahead", epoch.AddDate(400, 0, 0), 3 * time.Second},
	} {
		keyed.Restore("a", step.fullAt, epoch)
		if got := keyed.FullAt("a", epoch).Sub(epoch); got != step.want {
			t.Errorf("after %s it is full in %v, want %v", step.name, got, step.want)
		}
	}
}

func TestARefundGivesBackOneTokenAndNeverMoreThanTheBurst(t *testing.T) {
	k, now := NewKeyed(1, 2, 10), time.Unix(1000, 0)
	takes := func() (n int) {
		for ok, _ := k.Take("a", now); ok; ok, _ = k.Take("a", now) {
			n++
		}
		return n
	}
	takes()
	if k.Refund("a", now); takes() != 1 {
		t.Error("one refund is not one token")
	}
	for range 5 {
		k.Refund("a", now)
	}
	if got := takes(); got != 2 {
		t.Errorf("five refunds to a bucket of two gave %d tokens", got)
	}
}

func TestAChargeBeyondTheBurstIsWaitedFor(t *testing.T) {
	k, now := NewKeyed(1, 2, 10), time.Unix(1000, 0)
	k.Charge("a", 100, now)
	if wait := k.Wait("a", now.Add(time.Minute)); wait != 39*time.Second {
		t.Errorf("a minute later the wait is %v, want 39s", wait)
	}
	if ok, _ := k.Take("a", now.Add(99*time.Second)); !ok {
		t.Error("no token once all is paid")
	}
}
