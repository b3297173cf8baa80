package journal

import (
	"context"
	"reflect"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

const (
	// Beyond this many waiting reads, the next is dropped.
	maxReads = 32 << 10
	// Waking a lobby costs a replay and a state for each seat. At this pace 10,000 take 14 s, and leave
	// most of one CPU to the games that are running.
	wakeEvery = time.Second / 700
	wakeBurst = 200
	// For this long after its answer, a repeat of a LoadLobby is ignored. It has crossed the answer, and a
	// second claim would fence the very lobby that asked.
	lateRepeat = 10 * time.Second
	// Enough to hide the round trips to a shared store.
	sharedReaders = 3
)

// read is one request to read, from when it comes until it is answered.
type read struct {
	key     readKey
	request proto.Message
	answer  Answer
	// code, if set, names the lobby whose earlier commits come first.
	code string
	// wake says that it is served at a pace.
	wake bool
}

type readKey struct {
	kind reflect.Type
	id   uint64
	name string
}

// reads holds two queues, so that a crowd of returning players delays no other read.
type reads struct {
	wakes, others chan *read

	mu       sync.Mutex
	known    map[readKey]struct{}
	nextWake time.Time
}

func newReads() *reads {
	return &reads{wakes: make(chan *read, maxReads), others: make(chan *read, maxReads), known: map[readKey]struct{}{}}
}

// Read serves a LoadLobby, LoadGame, ExportGame, FindSeat, LoadQuotas or ListTables, and ignores all else.
func (j *Journal) Read(request proto.Message, answer Answer) {
	r := &read{request: request, answer: answer, key: readKey{kind: reflect.TypeOf(request)}}
	switch m := request.(type) {
	case *messages.LoadLobby:
		r.key.id, r.key.name, r.code, r.wake = m.Id, m.Code, m.Code, !m.Create
	case *messages.LoadGame:
		r.key.id, r.key.name, r.code = m.Id, m.Code, m.Code
	case *messages.ExportGame:
		r.key.id, r.key.name, r.code = m.Id, m.Code, m.Code
	case *messages.FindSeat:
		r.key.id, r.key.name = m.Id, m.Player
	case *messages.ListTables:
		r.key.id, r.key.name = m.Id, m.After
	case *messages.LoadQuotas:
		r.key.id = m.Id
	default:
		return
	}
	if j.reads.admit(r) && !j.hold(r) {
		j.reads.resume(r)
	}
}

// hold keeps a read back until the commits that came before it for its lobby are answered.
func (j *Journal) hold(r *read) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, b := range []*batch{j.open, j.flight} {
		if e := b.find(r.code); e != nil && (len(e.waiters) > 0 || e.Restore && j.local == nil) {
			e.reads = append(e.reads, r)
			return true
		}
	}
	return false
}

func (q *reads) admit(r *read) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if _, repeat := q.known[r.key]; repeat || len(q.known) == maxReads {
		return false
	}
	q.known[r.key] = struct{}{}
	return true
}

// resume never waits: each queue has room for all that admit lets in.
func (q *reads) resume(r *read) {
	if r.wake {
		q.wakes <- r
	} else {
		q.others <- r
	}
}

func (q *reads) forget(r *read) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.known, r.key)
}

// spend counts a lobby that woke, and returns how long to rest.
func (q *reads) spend(now time.Time) time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	if rested := now.Add(-wakeBurst * wakeEvery); q.nextWake.Before(rested) {
		q.nextWake = rested
	}
	q.nextWake = q.nextWake.Add(wakeEvery)
	return q.nextWake.Sub(now)
}

func (j *Journal) startReaders(ctx context.Context) {
	count := sharedReaders
	if j.local != nil {
		count = 1
	}
	for range count {
		j.workers.Go(func() { j.serve(ctx, j.reads.wakes) })
		j.workers.Go(func() { j.serve(ctx, j.reads.others) })
	}
}

// readFails counts against a local store's health. The probes keep watch on a shared one.
func (j *Journal) readFails(ctx context.Context, err error) {
	j.complain(ctx, err, "reading the journal failed")
	if j.local != nil && ctx.Err() == nil {
		j.update(func(*settlement) { j.readFailure, j.readFailed = err, time.Now() })
	}
}

func (j *Journal) serve(ctx context.Context, queue <-chan *read) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case r := <-queue:
			var result proto.Message
			err := j.call(ctx, func(ctx context.Context) (err error) {
				result, err = j.lookUp(ctx, r.request)
				return err
			})
			if err != nil {
				j.reads.forget(r)
				j.readFails(ctx, err)
				continue
			}
			r.answer(result)
			// A wrong code claims and wakes nothing, so guessing can use up neither the room nor the pace.
			if loaded, ok := result.(*messages.LobbyLoaded); !ok || r.wake && loaded.Lobby == nil {
				j.reads.forget(r)
				continue
			}
			time.AfterFunc(lateRepeat, func() { j.reads.forget(r) })
			if r.wake {
				if rest := j.reads.spend(time.Now()); rest > 0 {
					sleep(ctx, rest)
				}
			}
		}
	}
}
