package store

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAStepOfTheClockIsLeftOutOfExpiry(t *testing.T) {
	const day = 24 * time.Hour
	for name, test := range map[string]struct {
		steps []time.Duration
		wait  time.Duration
		// How far the cutoff is then behind the wall clock.
		want time.Duration
	}{
		"ahead":                                {steps: []time.Duration{time.Hour}, wait: day, want: time.Hour},
		"ahead twice":                          {steps: []time.Duration{time.Hour, 2 * day}, want: 2*day + time.Hour},
		"back, so that new stamps are earlier": {steps: []time.Duration{-time.Hour}},
		"ahead, and corrected":                 {steps: []time.Duration{time.Hour, -time.Hour}},
		"back, and corrected":                  {steps: []time.Duration{-time.Hour, time.Hour}, want: time.Hour},
		"until all older stamps have run out":  {steps: []time.Duration{time.Hour}, wait: 2 * day},
	} {
		synctest.Test(t, func(t *testing.T) {
			var offset time.Duration
			clock := &Clock{Wall: func(now time.Time) time.Time { return now.Add(offset) }, LongestLife: 2 * day}
			clock.Now()
			for _, step := range test.steps {
				offset += step
				if got := clock.TakeStep(); got != step {
					t.Errorf("%s: a step of %v was seen as %v", name, step, got)
				}
			}
			time.Sleep(test.wait)
			if got := clock.Now().Sub(clock.Cutoff()); got != test.want || clock.TakeStep() != 0 {
				t.Errorf("%s: the cutoff is %v behind, want %v", name, got, test.want)
			}
		})
	}
}

func TestANodeWithAClockThatIsAheadExpiresNothingOfAnother(t *testing.T) {
	url := onPostgres(t).URL
	owner, ahead := joined(t, url, "a"), joined(t, url, "b")
	ahead.Store.(*postgres).clock.Wall = func(now time.Time) time.Time { return now.Add(48 * time.Hour) }
	epoch := owner.deal("AAAA", 2, "ann")

	ahead.sweep(time.Now().Add(48 * time.Hour))
	ahead.wantSeats("ann", "AAAA")
	ahead.wantEvents("AAAA", 1, 2)
	if ahead.owner("AAAA") != "a:1" {
		t.Error("it does not find the lobby")
	}

	owner.write(&Change{Code: "AAAA", Epoch: epoch, Release: true})
	ahead.sweep(time.Now().Add(48 * time.Hour))
	if rows := ahead.rows("lobbies") + ahead.rows("events"); rows > 0 {
		t.Errorf("%d rows are left without an owner", rows)
	}
}
