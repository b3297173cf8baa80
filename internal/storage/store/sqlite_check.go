package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const repairAdvice = `run "wizard admin repair", which keeps all that can be read`

// resultCode is SQLite's kind of error, or 0 if err is not SQLite's.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*driver.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func corrupt(err error) bool {
	code := resultCode(err)
	return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB
}

// rejected is true of an error that comes from what was written or where to, and so comes again.
func rejected(err error) bool {
	return corrupt(err) || slices.Contains([]int{codes.SQLITE_CONSTRAINT, codes.SQLITE_TOOBIG, codes.SQLITE_MISMATCH}, resultCode(err))
}

// noteDamage returns its argument.
func (s *sqlite) noteDamage(err error) error {
	if corrupt(err) {
		s.damage.CompareAndSwap(nil, new(error(damagedFile{err})))
	}
	return err
}

type damagedFile struct{ cause error }

func (d damagedFile) Error() string {
	return fmt.Sprintf("the database file is damaged (%v): %s", d.cause, repairAdvice)
}

func (damagedFile) Is(target error) bool { return target == ErrDamaged }

func (s *sqlite) Check(ctx context.Context) error {
	s.writing.Lock()
	defer s.writing.Unlock()

	if s.files.detached() {
		if s.rescue == "" {
			s.saveRescue(ctx)
		}
		return fmt.Errorf(`%w: run "wizard admin repair" before any restart, to put it back`, ErrDetached)
	}
	// Only this process should write. Another that does may well have copied an older state over the file.
	if version, err := dataVersion(s.writer); s.noteDamage(err) == nil && version != s.version {
		s.version, s.seated = version, nil
		_ = s.noteDamage(s.loadTail()) // after an error, the one in memory is the best there is
		return fmt.Errorf("%w, or may have: another program has written to the file", ErrWentBack)
	}
	if damage := s.damage.Load(); damage != nil {
		return *damage
	}
	return nil
}

func dataVersion(c *connections) (version int64, err error) {
	err = c.each(func(rows *sql.Rows) error { return rows.Scan(&version) }, "PRAGMA data_version")
	return version, err
}

const rescuePattern = "rescued-*.db"

// saveRescue copies a detached database into DATA_DIR, in case the process ends before a Repair.
func (s *sqlite) saveRescue(ctx context.Context) {
	dir := filepath.Dir(s.path)
	if s.rescue == "" {
		s.rescue = filepath.Join(dir, s.clock.Now().UTC().Format("rescued-20060102T150405Z.db"))
	}
	draft := s.rescue + ".part"
	// If another server has the folder by now, the copy is still welcome there.
	if err := s.relock(); err != nil {
		s.log.Warn().Err(err).Msg("DATA_DIR cannot be locked again")
	}
	err := s.copyTo(ctx, draft)
	if err == nil {
		err = os.Rename(draft, s.rescue)
	}
	if err != nil {
		s.log.Error().Err(err).Msg("the database has lost its place in DATA_DIR, and no copy could be saved")
		return
	}
	s.log.Warn().Str("file", s.rescue).Msg("the database has lost its place in DATA_DIR, and a copy was saved")
}

// relock makes DATA_DIR and its lock again, if they have gone.
func (s *sqlite) relock() error {
	if held, err := s.lock.Stat(); err == nil && isAt(held, s.lock.Path()) {
		return nil
	}
	lock, err := lockDir(filepath.Dir(s.path))
	if err != nil {
		return err
	}
	_ = s.lock.Close() // it guards nothing any more
	s.lock = lock
	return nil
}

// openFiles are the database and its log. Holding them open keeps them readable after they are deleted.
// They must be closed after SQLite's connections, since closing a file drops the process's locks on it.
type openFiles struct {
	database *os.File
	log      *os.File // nil if there is none
}

func holdFiles(path string) (files openFiles, err error) {
	if files.database, err = os.Open(path); err != nil {
		return files, err
	}
	if files.log, err = os.Open(path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

func (f openFiles) all() []*os.File {
	return slices.DeleteFunc([]*os.File{f.database, f.log}, func(file *os.File) bool { return file == nil })
}

// detached reports whether their names now lead to other files, or to none.
func (f openFiles) detached() bool {
	return slices.ContainsFunc(f.all(), func(file *os.File) bool {
		held, err := file.Stat()
		return err == nil && !isAt(held, file.Name())
	})
}

func isAt(file fs.FileInfo, path string) bool {
	named, err := os.Stat(path)
	return err == nil && os.SameFile(file, named)
}

func (f openFiles) close() (err error) {
	for _, file := range f.all() {
		err = errors.Join(err, file.Close())
	}
	return err
}
