// Package limit holds the server's limits as plain types: a token bucket, buckets by key, a counter
// and a breaker.
//
// None of them reads a clock, starts a goroutine or waits: the caller passes the time. A bucket never
// holds more than its burst, whatever that time does, and a refusal spends nothing.
package limit

import (
	"math"
	"time"
)

// longest bounds the time that a bucket takes to fill, so that no sum of two such times overflows.
const longest = time.Duration(math.MaxInt64 / 4)

// Bucket is a token bucket. It is not safe for concurrent use.
//
// It counts what is missing as the time that refilling takes, in whole nanoseconds, so that no
// rounding can add up. A time before the latest one seen refills nothing.
type Bucket struct {
	burst    int64
	perToken time.Duration
	missing  time.Duration // as of latest; beyond capacity only after a Charge
	latest   time.Time
}

// NewBucket returns a full bucket that gains rate tokens a second. A burst under 1 is taken as 1.
func NewBucket(rate float64, burst int) Bucket {
	b := Bucket{burst: min(max(int64(burst), 1), math.MaxInt32)}
	b.perToken = b.interval(rate)
	return b
}

// Take spends a token, or says how long it is until there is one.
func (b *Bucket) Take(now time.Time) (ok bool, wait time.Duration) {
	if wait := b.Wait(now); wait > 0 {
		return false, wait
	}
	b.setMissing(now, b.missingAt(now)+b.perToken)
	return true, 0
}

// Refund gives back a token that Take has spent.
func (b *Bucket) Refund(now time.Time) { b.setMissing(now, b.missingAt(now)-b.perToken) }

// Charge spends tokens for what has already happened. If there are too few, later takes wait for the rest.
func (b *Bucket) Charge(now time.Time, tokens int) {
	b.setMissing(now, b.missingAt(now)+b.perToken*min(time.Duration(max(tokens, 0)), longest/b.perToken))
}

// Wait is how long it is until there is a token, and 0 if there is one. It spends nothing.
func (b *Bucket) Wait(now time.Time) time.Duration {
	wait := b.missingAt(now) + b.perToken - b.capacity()
	if wait <= 0 {
		return 0
	}
	return wait + min(max(b.latest.Sub(now), 0), longest)
}

// Tokens is what the bucket holds. It is negative while a Charge is being paid off.
func (b *Bucket) Tokens(now time.Time) float64 {
	return min(float64(b.capacity()-b.missingAt(now))/float64(b.perToken), float64(b.burst))
}

// Empty spends all tokens.
func (b *Bucket) Empty(now time.Time) { b.setMissing(now, b.capacity()) }

// SetRate changes the rate from now on. It keeps the tokens, and forgives what a Charge has overdrawn.
func (b *Bucket) SetRate(now time.Time, rate float64) {
	perToken := b.interval(rate)
	if perToken == b.perToken {
		return
	}
	missingTokens := float64(min(b.missingAt(now), b.capacity())) / float64(b.perToken)
	b.perToken = perToken
	b.setMissing(now, min(time.Duration(math.Round(missingTokens*float64(perToken))), b.capacity()))
}

// SetLimit changes the rate and the burst from now on. The tokens that are missing stay missing, up to the new burst.
func (b *Bucket) SetLimit(now time.Time, rate float64, burst int) {
	missingTokens := float64(b.missingAt(now)) / float64(b.perToken)
	next := NewBucket(rate, burst)
	b.burst, b.perToken = next.burst, next.perToken
	b.setMissing(now, time.Duration(math.Round(min(missingTokens, float64(b.burst))*float64(b.perToken))))
}

func (b *Bucket) interval(rate float64) time.Duration {
	slowest := longest / time.Duration(b.burst)
	if interval := float64(time.Second) / rate; rate > 0 && interval < float64(slowest) {
		return max(time.Duration(interval), 1)
	}
	return slowest
}

func (b *Bucket) capacity() time.Duration { return b.perToken * time.Duration(b.burst) }

func (b *Bucket) missingAt(now time.Time) time.Duration {
	return max(b.missing-max(now.Sub(b.latest), 0), 0)
}

// setMissing is the only writer of missing, and keeps it in its range.
func (b *Bucket) setMissing(now time.Time, missing time.Duration) {
	b.missing = min(max(missing, 0), longest)
	if now.After(b.latest) {
		b.latest = now
	}
}
