package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// One for each goroutine that calls the store, so that a heartbeat never waits for a connection.
	poolSize       = 12
	connectTimeout = 3 * time.Second
	// A pooler may be slow to open its own connections.
	poolerTimeout = 10 * time.Second
)

// A / or @ in a password ends it early. The driver would take the rest for the host or the database, and quote it.
var passwordEndsEarly = regexp.MustCompile(`^postgres(ql)?://[^@/:]*:[^@/]*[@/][^?]*@`)

func parseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil || passwordEndsEarly.MatchString(url) {
		// The driver's error may quote the password.
		return nil, errors.New("DATABASE_URL cannot be read: write it as postgres://user:password@host/database. " +
			"In the password, write / as %2F, @ as %40, % as %25 and a space as %20, or give it in PGPASSWORD")
	}
	config.MaxConns, config.MaxConnIdleTime = max(config.MaxConns, poolSize), time.Minute
	config.AfterConnect = prepareSession

	conn := config.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "wizard"
	}
	// A connection to a standby would stay in the pool after the primary is back.
	if conn.ValidateConnect == nil {
		conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	// PgBouncer refuses search_path when a connection opens, or drops it without a word.
	if path, given := conn.RuntimeParams["search_path"]; given {
		delete(conn.RuntimeParams, "search_path")
		conn.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error { return setSearchPath(ctx, conn, path) }
	}
	return config, nil
}

func setSearchPath(ctx context.Context, conn *pgconn.PgConn, path string) error {
	const set = "SELECT current_schema() FROM set_config('search_path', $1, false)"
	result := conn.ExecParams(ctx, set, [][]byte{[]byte(path)}, nil, nil, nil).Read()
	if result.Err == nil && result.Rows[0][0] == nil {
		return fmt.Errorf("search_path names no schema that this user can use: create %q", path)
	}
	return result.Err
}

// prepareSession overrides what the server may be set to: a commit must be synced, and a statement
// that waited for a row must look at it again. Planning each statement anew would cost more than running it.
func prepareSession(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
		SET default_transaction_isolation = 'read committed';
		SET plan_cache_mode = force_generic_plan;
		SET enable_seqscan = off;
		SET jit = off`)
	return err
}

// refuseSharedSessions finds a pooler in transaction or statement mode, in which locks, settings and
// prepared statements would go astray. There, two connections share a backend, or one changes its backend.
func refuseSharedSessions(ctx context.Context, config *pgx.ConnConfig) error {
	plain := config.Config.Copy()
	plain.AfterConnect, plain.ValidateConnect = nil, nil // a setting would stay behind for the pooler's other clients
	ctx, cancel := context.WithTimeout(ctx, poolerTimeout+2*plain.ConnectTimeout)
	defer cancel()

	var backends []string
	for range 2 {
		conn, err := pgconn.ConnectConfig(ctx, plain)
		if err != nil {
			return err
		}
		defer conn.Close(ctx)
		for range 2 {
			results, err := conn.Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
			if pgconn.Timeout(err) {
				return fmt.Errorf("it does not answer; if a pooler is in between, give that a pool of at least %d: %w", poolSize+1, err)
			} else if err != nil {
				return err
			}
			backends = append(backends, string(results[0].Rows[0][0]))
		}
	}
	if backends[0] != backends[1] || backends[1] == backends[2] || backends[2] != backends[3] {
		return errors.New("a pooler in transaction or statement mode is in between: " +
			"connect to PostgreSQL directly, or set PgBouncer's pool_mode to session")
	}
	return nil
}
