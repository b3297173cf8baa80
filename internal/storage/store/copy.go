package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"
)

// Copied counts what Copy has copied.
type Copied struct{ Lobbies, Games, Results int64 }

// Copy copies the SQLite database in options.Dir into the PostgreSQL database at options.URL, with
// the key to its tokens. No server may be using either, and the second must hold no lobby, game or result.
// It copies all or nothing, and the first stays usable.
func Copy(ctx context.Context, options Options) (copied Copied, err error) {
	path := filepath.Join(options.Dir, FileName)
	if _, err := os.Stat(path); err != nil {
		return copied, fmt.Errorf("there is no database to copy in DATA_DIR: %w", err)
	}
	lock, err := lockDir(options.Dir)
	if err != nil {
		return copied, err
	}
	from, err := openSQLite(ctx, options, lock)
	if err != nil {
		return copied, errors.Join(err, lock.Close())
	}
	defer func() { err = errors.Join(err, from.Close(ctx)) }()
	to, err := openPostgres(ctx, Options{URL: options.URL, Log: options.Log}, nil)
	if err != nil {
		return copied, err
	}
	defer to.disconnect(ctx)

	if err := errors.Join(from.foldAll(ctx), from.Check(ctx)); err != nil {
		return copied, err
	}
	err = pgx.BeginFunc(ctx, to.pool, func(tx pgx.Tx) error {
		copied, err = copyTables(ctx, from, tx)
		return err
	})
	return copied, err
}

func copyTables(ctx context.Context, from *sqlite, to pgx.Tx) (copied Copied, err error) {
	var used bool
	if err := to.QueryRow(ctx, "SELECT EXISTS (SELECT FROM lobbies WHERE record IS NOT NULL) OR EXISTS (SELECT FROM games) OR EXISTS (SELECT FROM results)").Scan(&used); err != nil {
		return copied, err
	}
	if used {
		return copied, errors.New("the PostgreSQL database holds lobbies or games already: copy into an empty one")
	}
	if _, err := to.Exec(ctx, "TRUNCATE secrets, lobbies, games, events, quotas, members, bans"); err != nil {
		return copied, err
	}
	// Records go over as they are, checksums included, so what was damaged stays so and costs no more.
	table := func(name string, columns []string, query string, adapt func([]any)) (count int64) {
		if err == nil {
			count, err = copyTable(ctx, from.reader.db, to, name, columns, query, adapt)
		}
		return count
	}
	table("secrets", []string{"name", "value"}, "SELECT name, value FROM secrets", nil)
	copied.Lobbies = table("lobbies", []string{"code", "record", "players", "epoch", "expires_ms"},
		"SELECT code, record, NULL, 0, expires_ms FROM lobbies", func(row []any) {
			code, _ := row[0].(string)
			record, _ := row[1].([]byte)
			lobby, _ := unsealLobby(code, record)
			row[2] = playersOf(lobby)
		})
	copied.Games = table("games", []string{"code", "game", "expires_ms"}, "SELECT code, game, expires_ms FROM games", nil)
	table("events", []string{"code", "game", "first", "body"}, "SELECT code, game, first, body FROM events", nil)
	table("quotas", []string{"address", "full_ms"}, "SELECT address, full_ms FROM quotas", nil)
	copied.Results = table("results", []string{"finished_ms", "origin", "id", "record"}, "SELECT finished_ms, origin, id, record FROM results", nil)
	table("reviews", []string{"result", "seat", "body"}, "SELECT result, seat, body FROM reviews", nil)
	table("bans", []string{"network", "reason", "since_ms", "until_ms"}, "SELECT network, reason, since_ms, until_ms FROM bans", nil)
	return copied, err
}

func copyTable(ctx context.Context, from *sql.DB, to pgx.Tx, name string, columns []string, query string, adapt func([]any)) (int64, error) {
	rows, err := from.QueryContext(ctx, query)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	row, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range row {
		into[i] = &row[i]
	}
	return to.CopyFrom(ctx, pgx.Identifier{name}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		err := rows.Scan(into...)
		if adapt != nil {
			adapt(row)
		}
		return row, err
	}))
}
