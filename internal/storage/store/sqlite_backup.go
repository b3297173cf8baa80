package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"time"

	driver "modernc.org/sqlite"
)

// SlowCopier is what the SQLite store also does.
type SlowCopier interface {
	// CopySlowly is Backup in short steps with long rests, so that no move waits long for the CPU or the disk.
	// The file must exist and be empty.
	CopySlowly(ctx context.Context, file *os.File) error
}

const (
	// stepPages is 256 KiB. Each step is synced, since one sync of the whole copy would hold up the commits on that disk.
	stepPages = 64
	// restFactor times a step's length lies between two steps.
	restFactor = 9
	// longestRest keeps one stall of the disk from costing ten.
	longestRest = time.Second

	draftPragmas = "_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)&_pragma=cache_size(16)"
)

func (s *sqlite) CopySlowly(ctx context.Context, file *os.File) error {
	s.reading.RLock()
	defer s.reading.RUnlock()
	// Pages are copied unread, and copies of a damaged file would push the good ones out.
	if damage := s.damage.Load(); damage != nil {
		return *damage
	}
	conn, err := s.reader.db.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	// One transaction holds the instant. Without it, SQLite would begin again after every commit.
	defer conn.ExecContext(context.Background(), "ROLLBACK") //nolint:errcheck // it has only read
	if _, err := conn.ExecContext(context.Background(), "BEGIN; SELECT count(*) FROM sqlite_schema"); err != nil {
		return err
	}
	if err := s.copyPages(ctx, conn, file); err != nil {
		return err
	}
	return errors.Join(makeStandalone(file.Name()), file.Sync())
}

func (s *sqlite) copyPages(ctx context.Context, conn *sql.Conn, file *os.File) error {
	name, err := fileURI(file.Name(), draftPragmas)
	if err != nil {
		return err
	}
	return conn.Raw(func(raw any) (err error) {
		backup, err := raw.(interface {
			NewBackup(string) (*driver.Backup, error)
		}).NewBackup(name)
		if err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, backup.Finish()) }()
		for {
			began := time.Now()
			more, err := backup.Step(stepPages)
			if err = cmp.Or(err, file.Sync()); err != nil || !more {
				return err
			}
			if err := s.rest(ctx, min(restFactor*time.Since(began), longestRest)); err != nil {
				return err
			}
		}
	})
}

// rest gives up for a Repair, behind which every returning player would wait for the rest of the copy.
func (s *sqlite) rest(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
	}
	if !s.reading.TryRLock() {
		return errors.New("the database is being repaired")
	}
	s.reading.RUnlock()
	return nil
}

// makeStandalone takes a copy out of WAL mode, in which even a reader would have to make files beside it.
func makeStandalone(path string) error {
	db, err := connect(path, "mode=rw", 1)
	if err != nil {
		return err
	}
	return errors.Join(db.exec("PRAGMA journal_mode=DELETE"), db.close())
}
