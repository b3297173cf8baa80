// Package backup copies the SQLite database into a folder on a schedule, and keeps the newest copies.
//
// The files' names are all that it remembers, so a restart neither skips a backup nor makes one early. A
// file appears whole or not at all, and older ones are deleted only after that. No failure ends the
// server: games need no backup.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

const (
	// nameLayout is in UTC. Files with other names are left alone.
	nameLayout = "wizard-20060102T150405Z.db"
	draftName  = ".wizard-draft.db"

	// lookEvery bounds each wait, so that a suspended laptop or a clock that steps delays no backup for long.
	lookEvery = time.Minute
	// retryAfter is the wait after a failure, unless BACKUP_EVERY is shorter.
	retryAfter = 5 * time.Minute
)

// Schedule is what Run needs.
type Schedule struct {
	config.Backups
	Database store.SlowCopier
	// Board gives the load level, and gets the state of the backups.
	Board *status.Board
	Log   zerolog.Logger

	last    time.Time
	problem string
}

// Run makes backups until ctx ends.
func (s *Schedule) Run(ctx context.Context) {
	// Otherwise a folder that cannot be written would show only when the next backup is due.
	err := s.withDraft(func(*os.File) error { return nil })
	if times := s.list(); len(times) > 0 {
		s.last = times[len(times)-1]
	}
	s.report(err)

	every := max(s.BackupEvery, time.Second) // no two may have the same name
	for {
		wait := time.Until(s.last.Add(every))
		switch {
		case s.problem == "" && wait > 0 && wait <= every: // beyond that, the clock has been set back
			wait = min(wait, lookEvery)
		case s.Board.Level() == messages.Load_LOAD_OVERLOADED:
			wait = time.Second
		default:
			err := s.take(ctx)
			if ctx.Err() != nil {
				return
			}
			if wait = 0; err != nil {
				wait = min(every, retryAfter)
			}
			s.report(err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

func (s *Schedule) take(ctx context.Context) error {
	began := time.Now()
	stamp := began.UTC().Truncate(time.Second)
	err := s.withDraft(func(draft *os.File) error {
		// Windows cannot rename an open file.
		if err := errors.Join(s.Database.CopySlowly(ctx, draft), draft.Close()); err != nil {
			return fmt.Errorf("the copy into BACKUP_DIR=%q failed: %w: check that its disk has room, and what \"wizard admin status\" says of the storage", s.BackupDir, err)
		}
		return os.Rename(draft.Name(), s.path(stamp))
	})
	if err != nil {
		return err
	}
	// The new name must outlast a power cut before an old backup goes. Not every system can sync a folder.
	if folder, err := os.Open(s.BackupDir); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
	s.last = stamp
	s.Log.Info().Str("file", s.path(stamp)).Stringer("took", time.Since(began).Round(time.Millisecond)).Msg("backup made")
	s.prune()
	return nil
}

// withDraft gives use an empty file that only its owner can read, in place of any that a killed server has left.
func (s *Schedule) withDraft(use func(*os.File) error) error {
	name := filepath.Join(s.BackupDir, draftName)
	var draft *os.File
	err := os.MkdirAll(s.BackupDir, 0o700)
	if err == nil {
		_ = os.Remove(name)
		draft, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("BACKUP_DIR=%q cannot be written: %w: name a folder in which the server's user may write, such as one in DATA_DIR", s.BackupDir, cause.Err)
	} else if err != nil {
		return err
	}
	defer os.Remove(name)
	defer draft.Close()
	return use(draft)
}

func (s *Schedule) prune() {
	all := s.list()
	for _, old := range all[:max(0, len(all)-s.BackupKeep)] {
		if err := os.Remove(s.path(old)); err != nil {
			s.Log.Warn().Err(err).Msg("an old backup cannot be deleted")
		}
	}
}

// list returns the times of the backups in the folder, oldest first. It leaves out those that a wrong clock
// has dated in the future, which would put off every backup and outlast the real ones.
func (s *Schedule) list() (times []time.Time) {
	entries, _ := os.ReadDir(s.BackupDir) // a folder that cannot be read shows none
	for _, entry := range entries {
		if stamp, err := time.Parse(nameLayout, entry.Name()); err == nil && !stamp.After(time.Now()) {
			times = append(times, stamp)
		}
	}
	return times
}

func (s *Schedule) path(stamp time.Time) string {
	return filepath.Join(s.BackupDir, stamp.Format(nameLayout))
}

// report logs a problem once, however often it comes again.
func (s *Schedule) report(err error) {
	problem := ""
	if err != nil {
		problem = err.Error()
	}
	if problem != "" && problem != s.problem {
		s.Log.Error().Err(err).Msg("no backup can be made")
	}
	s.problem = problem
	s.Board.Backups.Store(&status.Backups{EverySeconds: s.BackupEvery.Seconds(), Last: s.last, Problem: problem})
}
