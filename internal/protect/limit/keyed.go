package limit

import (
	"maps"
	"sync"
	"time"
)

const (
	forgetEvery = 30 * time.Second
	// candidates is how many buckets are compared to find one to give up.
	candidates = 16
)

// Keyed is a bucket for each key, such as an address. It is safe for concurrent use.
//
// Only a key that has spent something takes room, and full buckets are forgotten every 30 s, in the
// course of a call. At the bound on keys a newcomer is served all the same, and the fullest of 16
// buckets picked at random makes room. So a crowd of keys locks nobody out. Nor does it win back what
// one key has spent: that bucket goes only after the crowd's have been drained at least as far.
type Keyed struct {
	maxKeys int

	mu      sync.Mutex
	full    Bucket
	buckets map[string]Bucket
	swept   time.Time
}

// NewKeyed returns full buckets that gain rate tokens a second, and remembers at most maxKeys.
func NewKeyed(rate float64, burst, maxKeys int) *Keyed {
	return &Keyed{full: NewBucket(rate, burst), maxKeys: max(maxKeys, 1), buckets: map[string]Bucket{}}
}

// Take spends one of key's tokens, or says how long it is until there is one.
func (k *Keyed) Take(key string, now time.Time) (ok bool, wait time.Duration) {
	k.mu.Lock()
	defer k.mu.Unlock()
	bucket := k.get(key, now)
	if ok, wait = bucket.Take(now); ok {
		k.put(key, bucket, now)
	}
	return ok, wait
}

// Refund gives back a token that Take has spent.
func (k *Keyed) Refund(key string, now time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if bucket, known := k.buckets[key]; known {
		bucket.Refund(now)
		k.buckets[key] = bucket
	}
}

// Charge spends key's tokens for what has already happened. If there are too few, later takes wait for the rest.
func (k *Keyed) Charge(key string, tokens int, now time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	bucket := k.get(key, now)
	bucket.Charge(now, tokens)
	k.put(key, bucket, now)
}

// Wait is how long it is until key has a token, and 0 if it has one. It spends nothing.
func (k *Keyed) Wait(key string, now time.Time) time.Duration {
	k.mu.Lock()
	defer k.mu.Unlock()
	bucket := k.get(key, now)
	return bucket.Wait(now)
}

// FullAt is when key's bucket is full again: all that must be stored to restore it.
func (k *Keyed) FullAt(key string, now time.Time) time.Time {
	k.mu.Lock()
	defer k.mu.Unlock()
	bucket := k.get(key, now)
	return now.Add(bucket.missingAt(now))
}

// Restore spends what it takes for key's bucket to be full no sooner than fullAt, at most all of it.
// It never adds a token.
func (k *Keyed) Restore(key string, fullAt, now time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	bucket := k.get(key, now)
	if missing := min(fullAt.Sub(now), bucket.capacity()); missing > bucket.missingAt(now) {
		bucket.setMissing(now, missing)
		k.put(key, bucket, now)
	}
}

// PerToken is how long a bucket takes to gain one token.
func (k *Keyed) PerToken() time.Duration {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.full.perToken
}

// SetLimit is Bucket.SetLimit for every key.
func (k *Keyed) SetLimit(now time.Time, rate float64, burst int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	full := NewBucket(rate, burst)
	if full == k.full {
		return
	}
	k.full = full
	for key, bucket := range k.buckets {
		bucket.SetLimit(now, rate, burst)
		k.buckets[key] = bucket
	}
}

// Len is the number of keys that are remembered.
func (k *Keyed) Len() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return len(k.buckets)
}

func (k *Keyed) get(key string, now time.Time) Bucket {
	if now.Sub(k.swept).Abs() >= forgetEvery {
		k.swept = now
		maps.DeleteFunc(k.buckets, func(_ string, b Bucket) bool { return b.missingAt(now) == 0 })
	}
	if bucket, known := k.buckets[key]; known {
		return bucket
	}
	return k.full
}

func (k *Keyed) put(key string, bucket Bucket, now time.Time) {
	if _, known := k.buckets[key]; !known && len(k.buckets) >= k.maxKeys {
		delete(k.buckets, k.fullest(now))
	}
	k.buckets[key] = bucket
}

// fullest relies on a map being walked from a random place.
func (k *Keyed) fullest(now time.Time) (fullest string) {
	least, seen := longest+1, 0
	for key, bucket := range k.buckets {
		if missing := bucket.missingAt(now); missing < least {
			fullest, least = key, missing
		}
		if seen++; seen == candidates {
			break
		}
	}
	return fullest
}
