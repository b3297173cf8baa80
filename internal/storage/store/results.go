package store

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/wizard/wizard/messages"
)

// Results are the finished games and their reviews. A result is stored by Write, with its game's last move.
type Results interface {
	// Find returns nil for an id that is unknown or has expired. Its error may be ErrDamaged.
	Find(ctx context.Context, id string) (*messages.StoredResult, error)
	// Delete removes a result and its reviews.
	Delete(ctx context.Context, id string) (found bool, err error)
	// Review returns what KeepReview was given, or nil if there is nothing that can be read.
	Review(ctx context.Context, id string, seat int) ([]byte, error)
	// KeepReview replaces a seat's review. It does nothing if the result is not stored.
	KeepReview(ctx context.Context, id string, seat int, body []byte) error
	// Count is how many results the last Sweep has found.
	Count() int64
}

type results struct {
	db    database
	clock *Clock
	ttl   time.Duration
	limit int
	count atomic.Int64
}

// expiredBy is the latest end of a game whose result has expired at that time.
func (r *results) expiredBy(cutoff time.Time) int64 {
	if r.ttl == 0 {
		return 0
	}
	return cutoff.Add(-r.ttl).UnixMilli()
}

func (r *results) Find(ctx context.Context, id string) (*messages.StoredResult, error) {
	found := Result{ID: id}
	err := r.db.query(ctx, into(&found.record), "SELECT record FROM results WHERE id = $1 AND finished_ms + 0 > $2", id, r.expiredBy(r.clock.Cutoff()))
	if err != nil || found.record == nil {
		return nil, err
	}
	return found.Decode()
}

func (r *results) Delete(ctx context.Context, id string) (bool, error) {
	deleted, err := r.db.change(ctx, "DELETE FROM results WHERE id = $1 RETURNING 1", id)
	return deleted > 0, err
}

func (r *results) Review(ctx context.Context, id string, seat int) ([]byte, error) {
	var sealed []byte
	if err := r.db.query(ctx, into(&sealed), "SELECT body FROM reviews WHERE result = $1 AND seat = $2", id, seat); err != nil {
		return nil, err
	}
	body, _ := unpack(id, reviewPart(seat), sealed) // a damaged review is computed again
	return body, nil
}

func (r *results) KeepReview(ctx context.Context, id string, seat int, body []byte) error {
	if len(body) > maxUnpacked {
		return fmt.Errorf("%w: a review of %d bytes", ErrRejected, len(body))
	}
	_, err := r.db.change(ctx, `
		INSERT INTO reviews SELECT id, CAST($2 AS integer), $3 FROM results WHERE id = $1
		ON CONFLICT (result, seat) DO UPDATE SET body = excluded.body`, id, seat, pack(id, reviewPart(seat), body))
	return err
}

func (r *results) Count() int64 { return r.count.Load() }

const (
	// resultsStep bounds the results that one statement deletes, since commits may wait behind it.
	resultsStep = 128
	// An origin that holds more than one in so many of the most that are kept makes room first.
	fairShare = 100
)

// sweep deletes what has expired, and then what is too much.
func (r *results) sweep(ctx context.Context, cutoff time.Time) (more bool, err error) {
	expired, err := r.db.change(ctx, "DELETE FROM results WHERE id IN (SELECT id FROM results WHERE finished_ms <= $1 LIMIT $2) RETURNING 1",
		r.expiredBy(cutoff), resultsStep)
	if err != nil || expired == resultsStep {
		return err == nil, err
	}
	var count int64
	if err := r.db.query(ctx, into(&count), "SELECT count(*) FROM results"); err != nil {
		return false, err
	}
	r.count.Store(count)
	if r.limit == 0 || count <= int64(r.limit) {
		return false, nil
	}
	deleted, err := r.makeRoom(ctx)
	r.count.Add(int64(-deleted))
	return deleted > 0, err
}

// makeRoom deletes some of the oldest results. While an origin holds more than its share they are that
// one's own, so that one address cannot push everybody else's out.
//
// The victims are chosen by one statement, so nodes that do this at once choose the same.
func (r *results) makeRoom(ctx context.Context) (deleted int, err error) {
	const victims = `
		WITH origins AS MATERIALIZED (
			SELECT origin, count(*) AS held FROM results GROUP BY origin
		), excess AS (
			SELECT sum(held) - $1 AS surplus FROM origins
		), greediest AS (
			SELECT origin, held - $2 AS surplus FROM origins WHERE held > $2 ORDER BY held DESC, origin LIMIT 1
		), oldest AS (
			SELECT * FROM (SELECT id, finished_ms FROM results WHERE origin = (SELECT origin FROM greediest) ORDER BY finished_ms LIMIT $3) AS own
			UNION ALL
			SELECT * FROM (SELECT id, finished_ms FROM results WHERE NOT EXISTS (SELECT 1 FROM greediest) ORDER BY finished_ms LIMIT $3) AS anybodys
		)
		SELECT id FROM (SELECT id, row_number() OVER (ORDER BY finished_ms, id) AS place FROM oldest) AS ranked
		WHERE place <= (SELECT surplus FROM excess) AND place <= coalesce((SELECT surplus FROM greediest), $3)`
	var ids []any
	err = r.db.query(ctx, func(victim row) error {
		var id string
		err := victim.Scan(&id)
		ids = append(ids, id)
		return err
	}, victims, r.limit, max(1, r.limit/fairShare), resultsStep)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	// The list has one length, so that one prepared statement serves. An id that is null matches nothing.
	return r.db.change(ctx, deleteListed, append(ids, make([]any, resultsStep-len(ids))...)...)
}

var deleteListed = func() string {
	parameters := make([]string, resultsStep)
	for i := range parameters {
		parameters[i] = fmt.Sprintf("$%d", i+1)
	}
	return "DELETE FROM results WHERE id IN (" + strings.Join(parameters, ", ") + ") RETURNING 1"
}()
