package store

import (
	"context"
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	driver "modernc.org/sqlite"
)

// connections is a pool that prepares each statement once. It takes no context: the driver would
// start a goroutine for each statement, and still could not interrupt a disk that hangs.
type connections struct {
	db         *sql.DB
	statements sync.Map // by their text
}

func fileURI(path, parameters string) (string, error) {
	path, err := filepath.Abs(path)
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: parameters}
	return name.String(), err
}

func connect(path, parameters string, size int) (*connections, error) {
	name, err := fileURI(path, parameters)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return &connections{db: db}, nil
}

// fill opens every connection now. One that was opened later would get whatever file has the name by then.
func (c *connections) fill() error {
	for range c.db.Stats().MaxOpenConnections {
		conn, err := c.db.Conn(context.Background())
		if err != nil {
			return err
		}
		defer conn.Close()
		// SQLite opens the log at the first read.
		if _, err := conn.ExecContext(context.Background(), "PRAGMA schema_version"); err != nil {
			return err
		}
	}
	return nil
}

func (c *connections) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := c.statements.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	statement, err := c.db.Prepare(query)
	if err == nil {
		c.statements.Store(query, statement)
	}
	return statement, err
}

func (c *connections) exec(query string, args ...any) error {
	statement, err := c.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

func (c *connections) each(scan func(*sql.Rows) error, query string, args ...any) error {
	statement, err := c.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// transact is for a pool of one connection, which the caller has to itself.
func (c *connections) transact(work func() error) error {
	err := c.exec("BEGIN IMMEDIATE")
	if err == nil {
		err = work()
	}
	if err == nil {
		err = c.exec("COMMIT")
	}
	if err != nil {
		_ = c.exec("ROLLBACK") // fails if SQLite has rolled back by itself
	}
	return err
}

// keepFiles has SQLite leave its two small side files in place, so that it can start on a full disk.
func (c *connections) keepFiles() error {
	conn, err := c.db.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		_, err := raw.(driver.FileControl).FileControlPersistWAL("main", 1)
		return err
	})
}

func (c *connections) close() error {
	if c == nil {
		return nil
	}
	return c.db.Close()
}
