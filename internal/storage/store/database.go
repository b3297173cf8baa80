package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// database runs the statements that are the same in SQLite and PostgreSQL. They belong to no lobby, so
// they need no epoch and no batch.
type database interface {
	// query only reads.
	query(ctx context.Context, scan func(row) error, statement string, args ...any) error
	// change is a transaction by itself. It counts the rows that the statement returns.
	change(ctx context.Context, statement string, args ...any) (rows int, err error)
}

type row interface{ Scan(into ...any) error }

// into scans a row of a query that has one at most.
func into(values ...any) func(row) error {
	return func(r row) error { return r.Scan(values...) }
}

func (s *sqlite) query(_ context.Context, scan func(row) error, statement string, args ...any) error {
	return s.read(func(rows *sql.Rows) error { return scan(rows) }, statement, args...)
}

func (s *sqlite) change(_ context.Context, statement string, args ...any) (rows int, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	err = s.writer.each(func(*sql.Rows) error { rows++; return nil }, statement, args...)
	return rows, s.noteDamage(err)
}

func (p *postgres) query(ctx context.Context, scan func(row) error, statement string, args ...any) error {
	rows, _ := p.pool.Query(ctx, statement, args...)
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (p *postgres) change(ctx context.Context, statement string, args ...any) (int, error) {
	tag, err := p.pool.Exec(ctx, statement, args...)
	return int(tag.RowsAffected()), err
}

// common is the part of a Store that both databases share.
type common struct {
	results *results
	bans    *bans
}

func newCommon(db database, options Options, clock *Clock) common {
	return common{&results{db: db, clock: clock, ttl: options.ResultTTL, limit: options.MaxResults}, &bans{db, clock}}
}

func (c *common) Results() Results { return c.results }

func (c *common) Bans() Bans { return c.bans }

func (c *common) sweep(ctx context.Context, cutoff time.Time) (more bool, err error) {
	more, err = c.results.sweep(ctx, cutoff)
	return more, errors.Join(err, c.bans.sweep(ctx, cutoff))
}
