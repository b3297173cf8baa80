package reviews

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

const (
	// mostJobs is about two minutes of work for a server with one core.
	mostJobs = 32
	// One address may have a whole table's reviews in the queue. It may begin as many as three tables need at
	// once, and from then on one for each reviewEvery.
	mostForAddress = rules.MaxSeats
	reviewBurst    = 3 * rules.MaxSeats
	reviewEvery    = 20 * time.Second
	mostAddresses  = 10_000
	// queueWait is what those are told for whom the queue is full.
	queueWait = 10 * time.Second

	// abandonAfter without a request, a review is dropped, unless it is making progress.
	abandonAfter = 30 * time.Second
	// stalledAfter tells a server that has no room from a single question that was turned away.
	stalledAfter = 3 * time.Second
)

// key names one review.
type key struct {
	result string
	seat   int
}

type state uint8

const (
	waiting state = iota
	running
	// stalled: the bridge refuses its questions, or those of the review before it. What is done stays done.
	stalled
	// finished: in the queue only if the store would not take it.
	finished
	failed
)

// standing is how far a review has come.
type standing struct {
	state    state
	progress float64
	review   *messages.Review // once finished
}

func (s standing) underWay() bool { return s.state != finished && s.state != failed }

// job is a review that this node has been asked for. The queue's lock guards its standing and lastAsked.
type job struct {
	key
	events  []*messages.Event
	address string

	standing
	lastAsked time.Time
}

// queue holds the jobs, oldest first, and the limits on new ones. It is safe for concurrent use.
type queue struct {
	// added wakes the goroutine that computes.
	added chan struct{}
	rate  *limit.Keyed

	mu   sync.Mutex
	jobs []*job
	// refusedSince is when the bridge began to refuse the running job's questions, or zero.
	refusedSince time.Time
}

func newQueue() *queue {
	return &queue{added: make(chan struct{}, 1), rate: limit.NewKeyed(1/reviewEvery.Seconds(), reviewBurst, mostAddresses)}
}

// ask says how a review stands, and notes that somebody still wants it.
func (q *queue) ask(k key, now time.Time) (seen standing, queued bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	j := q.find(k)
	if j == nil {
		return standing{}, false
	}
	if seen = j.standing; seen.underWay() {
		if j.lastAsked = now; q.isStalled(now) {
			seen.state = stalled
		}
	} else if now.Sub(j.lastAsked) >= abandonAfter {
		q.dropAbandoned(now)
		return standing{}, false
	}
	return seen, true
}

// add queues a review unless it is queued already, or says why it cannot.
func (q *queue) add(k key, events []*messages.Event, address string, now time.Time) *refusal {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.dropAbandoned(now)
	own := 0
	for _, j := range q.jobs {
		if j.address == address && j.underWay() {
			own++
		}
	}
	switch {
	case q.find(k) != nil:
		return nil
	case own >= mostForAddress:
		return &refusal{http.StatusTooManyRequests, "reviews_rate", queueWait}
	case q.isStalled(now):
		return underLoad
	case len(q.jobs) >= mostJobs:
		return &refusal{http.StatusServiceUnavailable, "reviews_full", queueWait}
	}
	if ok, wait := q.rate.Take(address, now); !ok {
		return &refusal{http.StatusTooManyRequests, "reviews_rate", wait}
	}
	q.jobs = append(q.jobs, &job{key: k, events: events, address: address, lastAsked: now})
	select {
	case q.added <- struct{}{}:
	default:
	}
	return nil
}

// next sets the oldest job that is still wanted running, and returns it or nil.
func (q *queue) next(now time.Time) *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.dropAbandoned(now)
	q.refusedSince = time.Time{}
	for _, j := range q.jobs {
		if j.state == waiting {
			j.state = running
			return j
		}
	}
	return nil
}

func (q *queue) noteProgress(j *job, progress float64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	j.progress = progress
}

// noteRoom says that the bridge has answered one of the running job's questions.
func (q *queue) noteRoom() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.refusedSince = time.Time{}
}

// noteNoRoom says that the bridge has refused one, and reports whether the job is still wanted.
func (q *queue) noteNoRoom(j *job, now time.Time) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.refusedSince.IsZero() {
		q.refusedSince = now
	}
	return !q.isStalled(now) || now.Sub(j.lastAsked) < abandonAfter
}

// hold keeps a job's end for abandonAfter, for those who wait and would not find it in the store.
func (q *queue) hold(j *job, end standing, now time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	j.standing, j.lastAsked = end, now
}

func (q *queue) remove(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = slices.DeleteFunc(q.jobs, func(other *job) bool { return other == j })
}

func (q *queue) find(k key) *job {
	if i := slices.IndexFunc(q.jobs, func(j *job) bool { return j.key == k }); i >= 0 {
		return q.jobs[i]
	}
	return nil
}

func (q *queue) isStalled(now time.Time) bool {
	return !q.refusedSince.IsZero() && now.Sub(q.refusedSince) >= stalledAfter
}

func (q *queue) dropAbandoned(now time.Time) {
	q.jobs = slices.DeleteFunc(q.jobs, func(j *job) bool { return j.state != running && now.Sub(j.lastAsked) >= abandonAfter })
}
