package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/rs/zerolog"
)

const (
	// Advisory locks. Their second key is the schema, so that installations can share a database.
	migrationLock = 0x57697a01
	serverLock    = 0x57697a02
	inSchema      = "($1, hashtext(current_schema()))"
)

// postgres is the store behind DATABASE_URL.
//
// Whatever a running server writes is a single statement. So a node that freezes never holds a lock
// on a row, and cannot keep another from taking its lobbies over.
//
// While a lobby's owner is a member, only that node's clock says whether the lobby has expired.
type postgres struct {
	common
	pool    *pgxpool.Pool
	lock    *flock.Flock
	log     zerolog.Logger
	clock   *Clock
	secret  []byte
	cluster string
	node    atomic.Pointer[string] // its id among the members; nil for a single server
	writes  atomic.Int64
	// lastEpoch is the latest that this process has been given.
	lastEpoch atomic.Int64

	writing sync.Mutex
	mark    mark

	holding sync.Mutex
	holder  *pgx.Conn // holds serverLock
}

func openPostgres(ctx context.Context, options Options, lock *flock.Flock) (*postgres, error) {
	config, err := parseURL(options.URL)
	if err != nil {
		return nil, err
	}
	p := &postgres{lock: lock, log: options.Log, clock: options.clock(), cluster: options.Cluster}
	p.common = newCommon(p, options, p.clock)
	if p.cluster != "" {
		p.node.Store(new(string)) // owns nothing until it has joined
	}
	if p.pool, err = pgxpool.NewWithConfig(context.Background(), config); err != nil {
		return nil, err
	}
	if err = refuseSharedSessions(ctx, config.ConnConfig); err == nil {
		err = p.open(ctx)
	}
	if err != nil {
		p.disconnect(ctx)
		return nil, fmt.Errorf("the database %q on %s (DATABASE_URL) cannot be used: %w", config.ConnConfig.Database, config.ConnConfig.Host, err)
	}
	return p, nil
}

func (p *postgres) open(ctx context.Context) error {
	if err := p.holdServerLock(ctx); err != nil {
		return err
	}
	// Nodes that start together take turns. Closing the connection gives the lock back after an error.
	if _, err := p.holder.Exec(ctx, "SELECT pg_advisory_lock"+inSchema, migrationLock); err != nil {
		return err
	}
	if err := p.migrate(ctx); err != nil {
		return err
	}
	if _, err := p.holder.Exec(ctx, "INSERT INTO secrets VALUES ('token', $1) ON CONFLICT DO NOTHING", newSecret()); err != nil {
		return err
	}
	if err := p.holder.QueryRow(ctx, "SELECT value FROM secrets WHERE name = 'token'").Scan(&p.secret); err != nil {
		return err
	}
	if err := p.firstMark(ctx); err != nil {
		return err
	}
	_, err := p.holder.Exec(ctx, "SELECT pg_advisory_unlock"+inSchema, migrationLock)
	return err
}

func (p *postgres) migrate(ctx context.Context) error {
	db := stdlib.OpenDBFromPool(p.pool)
	defer db.Close()
	provider, err := migrator(goose.DialectPostgres, "postgres", db)
	if err != nil {
		return err
	}
	var used bool
	if err = db.QueryRowContext(ctx, "SELECT to_regclass($1) IS NOT NULL", versionTable).Scan(&used); err == nil && used {
		err = refuseNewer(ctx, db, provider)
	}
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// holdServerLock keeps other servers out, except for the nodes of a cluster, which share the lock. It
// does nothing while the lock is held, and takes it again after the connection was lost.
func (p *postgres) holdServerLock(ctx context.Context) error {
	p.holding.Lock()
	defer p.holding.Unlock()
	if p.holder != nil && p.holder.Ping(ctx) == nil {
		return nil
	}
	p.releaseServerLock(ctx)
	conn, err := pgx.ConnectConfig(ctx, p.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	take := "SELECT pg_advisory_lock"
	if p.cluster != "" {
		take += "_shared"
	}
	// The wait is for a server that was killed a moment ago. The probes find one whose host has gone.
	_, err = conn.Exec(ctx, "SET lock_timeout = '1s'; SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3")
	if err == nil {
		_, err = conn.Exec(ctx, take+inSchema, serverLock)
	}
	if err == nil {
		_, err = conn.Exec(ctx, "SET lock_timeout = '5min'")
	}
	if failure := (*pgconn.PgError)(nil); errors.As(err, &failure) && failure.Code == "55P03" {
		err = fmt.Errorf("it is %w: stop that one, or give all of them the same CLUSTER_NAME", ErrInUse)
	}
	if err != nil {
		_ = conn.Close(ctx)
		return err
	}
	p.holder = conn
	return nil
}

func (p *postgres) releaseServerLock(ctx context.Context) {
	if p.holder != nil {
		_ = p.holder.Close(ctx) // closes the socket whatever it returns
		p.holder = nil
	}
}

func (p *postgres) Secret() []byte { return p.secret }

func (p *postgres) Local() Local { return nil }

func (p *postgres) Backup(context.Context, string) error {
	return errors.New("this server stores in PostgreSQL: back that up with pg_dump")
}

func (p *postgres) Close(ctx context.Context) error {
	p.disconnect(ctx)
	if p.lock == nil {
		return nil
	}
	return p.lock.Close()
}

func (p *postgres) disconnect(ctx context.Context) {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		p.pool.Close()
		p.holding.Lock()
		defer p.holding.Unlock()
		p.releaseServerLock(ctx)
	}()
	select {
	case <-closed:
	case <-ctx.Done():
	}
}
