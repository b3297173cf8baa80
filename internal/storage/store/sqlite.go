package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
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
	common
	path   string
	log    zerolog.Logger
	clock  *Clock
	secret []byte

	tail   tail
	epochs epochs
	damage atomic.Pointer[error] // the first that SQLite has reported in this file

	reading sync.RWMutex // Repair locks it, to change the files
	reader  *connections

	writing sync.Mutex // guards the fields below, for the whole of a transaction
	writer  *connections
	lock    *flock.Flock
	files   openFiles
	version int64  // SQLite's count of commits that others have made to the file
	rescue  string // the copy that was made of a detached file
	lastRow int64  // of the table tail
	trimmed int64  // its rows before this one are deleted
	buffer  []byte
	seated  map[string][]*messages.SeatRecord // what the table seats holds for some codes
}

func openSQLite(ctx context.Context, options Options, lock *flock.Flock) (*sqlite, error) {
	s := &sqlite{path: filepath.Join(options.Dir, FileName), lock: lock, log: options.Log, clock: options.clock()}
	s.common = newCommon(s, options, s.clock)
	if err := s.open(ctx); err != nil {
		switch resultCode(err) {
		case codes.SQLITE_IOERR, codes.SQLITE_FULL:
			err = fmt.Errorf("%w: check that the disk has room", err)
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
			err = fmt.Errorf("%w: if it is damaged, %s", err, repairAdvice)
		}
		return nil, errors.Join(fmt.Errorf("the database %s cannot be used: %w", s.path, err), s.closeFiles())
	}
	return s, nil
}

func (s *sqlite) open(ctx context.Context) (err error) {
	if err = inspectSQLite(ctx, s.path); err != nil {
		return err
	}
	if err = s.connect(ctx); err != nil {
		return err
	}
	if s.secret, err = loadSecret(s.writer); err != nil {
		return err
	}
	return s.loadTail()
}

// connect changes the store only if it succeeds.
func (s *sqlite) connect(ctx context.Context) error {
	writer, err := connectWriter(ctx, s.path)
	if err != nil {
		return err
	}
	reader, err := connect(s.path, "mode=rw&"+readerPragmas, readers)
	if err == nil {
		err = reader.fill()
	}
	var files openFiles
	if err == nil {
		files, err = holdFiles(s.path)
	}
	var version int64
	if err == nil {
		version, err = dataVersion(writer)
	}
	if err != nil {
		return errors.Join(err, reader.close(), writer.close(), files.close())
	}
	s.writer, s.reader, s.files, s.version = writer, reader, files, version
	return nil
}

// connectWriter also brings the schema up to date.
func connectWriter(ctx context.Context, path string) (*connections, error) {
	writer, err := connect(path, writerPragmas, 1)
	if err != nil {
		return nil, err
	}
	provider, err := migrator(goose.DialectSQLite3, "sqlite", writer.db)
	if err == nil {
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, writer.close())
	}
	return writer, nil
}

func (s *sqlite) closeFiles() error {
	return errors.Join(s.reader.close(), s.writer.close(), s.files.close())
}

var errForeign = errors.New("it belongs to another program")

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
		return errForeign
	}
	provider, err := migrator(goose.DialectSQLite3, "sqlite", look.db)
	if err != nil {
		return err
	}
	return refuseNewer(ctx, look.db, provider)
}

func loadSecret(writer *connections) (secret []byte, err error) {
	err = writer.each(func(rows *sql.Rows) error { return rows.Scan(&secret) }, "SELECT value FROM secrets WHERE name = 'token'")
	if err != nil || secret != nil {
		return secret, err
	}
	secret = newSecret()
	return secret, writer.exec("INSERT INTO secrets VALUES ('token', ?)", secret)
}

func (s *sqlite) Secret() []byte { return s.secret }

func (s *sqlite) Local() Local { return s }

func (s *sqlite) Owns(code string, epoch uint64) bool { return s.epochs.owns(code, epoch) }

func (s *sqlite) Backup(ctx context.Context, path string) error {
	s.reading.RLock()
	defer s.reading.RUnlock()
	return s.copyTo(ctx, path)
}

// copyTo takes one of the readers' connections, and leaves the others to players who return.
func (s *sqlite) copyTo(ctx context.Context, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	// An interrupted connection would be replaced, with one to whatever file has the name by then.
	_, err = s.reader.db.ExecContext(context.WithoutCancel(ctx), "VACUUM INTO ?", path)
	if corrupt(err) {
		err = fmt.Errorf("%w: %s", err, repairAdvice)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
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
		if s.files.detached() {
			s.saveRescue(ctx)
		}
		closed <- errors.Join(s.writer.keepFiles(), s.closeFiles(), s.lock.Close())
	}()
	select {
	case err := <-closed:
		return err
	case <-ctx.Done():
		return fmt.Errorf("closing %s: %w", s.path, ctx.Err())
	}
}
