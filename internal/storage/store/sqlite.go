package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/rs/zerolog"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/wizard/wizard/messages"
)

// FileName is the SQLite database's name in DATA_DIR.
const FileName = "wizard.db"

const (
	// The log is synced on each commit, and cut back after a burst.
	writerPragmas = "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)" +
		"&_pragma=journal_size_limit(8388608)&_pragma=temp_store(MEMORY)&_pragma=cache_size(-8192)"
	readerPragmas = "_pragma=busy_timeout(5000)&_pragma=temp_store(MEMORY)&_pragma=cache_size(-512)"
	readers       = 3
)

// sqlite is the store in DATA_DIR.
type sqlite struct {
	path   string
	lock   *flock.Flock
	log    zerolog.Logger
	secret []byte

	reader *connections
	tail   tail
	epochs epochs

	writing sync.Mutex // guards the fields below, for the whole of a transaction
	writer  *connections
	lastRow int64 // of the table tail
	trimmed int64 // its rows before this one are deleted
	buffer  []byte
	seated  map[string][]*messages.SeatRecord // what the table seats holds for some codes
}

func openSQLite(ctx context.Context, path string, lock *flock.Flock, log zerolog.Logger) (*sqlite, error) {
	s := &sqlite{path: path, lock: lock, log: log}
	if err := s.open(ctx); err != nil {
		if code := resultCode(err); code == codes.SQLITE_IOERR || code == codes.SQLITE_FULL {
			err = fmt.Errorf("%w: check that the disk has room", err)
		}
		return nil, errors.Join(fmt.Errorf("the database %s cannot be used: %w", path, err), s.reader.close(), s.writer.close())
	}
	return s, nil
}

func (s *sqlite) open(ctx context.Context) (err error) {
	if err = inspectSQLite(ctx, s.path); err != nil {
		return err
	}
	if s.writer, err = connect(s.path, writerPragmas, 1); err != nil {
		return err
	}
	provider, err := migrator(goose.DialectSQLite3, "sqlite", s.writer.db)
	if err != nil {
		return err
	}
	if _, err = provider.Up(ctx); err != nil {
		return err
	}
	if s.reader, err = connect(s.path, readerPragmas, readers); err != nil {
		return err
	}
	return errors.Join(s.loadSecret(), s.loadTail())
}

// inspectSQLite decides whether the file may be opened for writing, which alone would change it.
func inspectSQLite(ctx context.Context, path string) error {
	// SQLite would make it readable by all, and it holds hands and the key to the tokens.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err = file.Close(); err != nil {
		return err
	}
	look, err := connect(path, "mode=ro&"+readerPragmas, 1)
	if err != nil {
		return err
	}
	defer look.close()
	var tables, ours int
	err = look.db.QueryRowContext(ctx, "SELECT count(*), count(*) FILTER (WHERE name = ?) FROM sqlite_schema", versionTable).Scan(&tables, &ours)
	var failure *driver.Error
	switch {
	case errors.As(err, &failure) && failure.Code() == codes.SQLITE_READONLY_ROLLBACK:
		return nil // a first start was killed before it had stored anything
	case err != nil || tables == 0:
		return err
	case ours == 0:
		return errors.New("it belongs to another program")
	}
	provider, err := migrator(goose.DialectSQLite3, "sqlite", look.db)
	if err != nil {
		return err
	}
	return refuseNewer(ctx, look.db, provider)
}

func (s *sqlite) loadSecret() error {
	err := s.reader.each(func(rows *sql.Rows) error { return rows.Scan(&s.secret) }, "SELECT value FROM secrets WHERE name = 'token'")
	if err != nil || s.secret != nil {
		return err
	}
	s.secret = newSecret()
	return s.writer.exec("INSERT INTO secrets VALUES ('token', ?)", s.secret)
}

func (s *sqlite) Secret() []byte { return s.secret }

func (s *sqlite) Local() Local { return s }

func (s *sqlite) Owns(code string, epoch uint64) bool { return s.epochs.owns(code, epoch) }

func (s *sqlite) Backup(ctx context.Context, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	// A connection of its own, so that no player's return waits for the copy.
	source, err := connect(s.path, readerPragmas, 1)
	if err == nil {
		_, err = source.db.ExecContext(ctx, "VACUUM INTO ?", path)
	}
	if err = errors.Join(err, source.close(), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Close gives up when ctx ends, since a disk may hang for good. All that was written is safe anyway.
func (s *sqlite) Close(ctx context.Context) error {
	closed := make(chan error, 1)
	go func() {
		// A tail that stays is read again at the next start, so failing to fold it loses nothing.
		brief, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = s.foldAll(brief)
		s.writing.Lock()
		defer s.writing.Unlock()
		closed <- errors.Join(s.reader.close(), s.writer.keepFiles(), s.writer.close(), s.lock.Close())
	}()
	select {
	case err := <-closed:
		return err
	case <-ctx.Done():
		return fmt.Errorf("closing %s: %w", s.path, ctx.Err())
	}
}

// resultCode is SQLite's kind of error, or 0 if err is not SQLite's.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*driver.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func corrupt(err error) bool { return resultCode(err) == codes.SQLITE_CORRUPT }

// connections is a pool that prepares each statement once. It takes no context: the driver would
// start a goroutine for each statement, and still could not interrupt a disk that hangs.
type connections struct {
	db         *sql.DB
	statements sync.Map // by their text
}

func connect(path, parameters string, size int) (*connections, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: parameters}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return &connections{db: db}, nil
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
