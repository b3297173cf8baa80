package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Restore makes a backup the SQLite database of dir, which no server may be using. A backup that is
// incomplete or cannot be used changes nothing. A database that was there is moved into a new folder
// in dir, whose path is returned.
func Restore(ctx context.Context, dir string, backup io.Reader) (replaced string, err error) {
	lock, err := lockDir(dir)
	if errors.Is(err, ErrInUse) {
		return "", fmt.Errorf("DATA_DIR %s is %w: stop it first", dir, ErrInUse)
	} else if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := giveToOwnerOf(dir, lock.Path()); err != nil {
		return "", err
	}

	err = replaceDatabase(dir, &replaced, func(draft string) error {
		if err := writeSynced(draft, backup); err != nil {
			return err
		}
		if err := verifyBackup(ctx, draft); err != nil {
			return fmt.Errorf("the backup cannot be used: %w", err)
		}
		return nil
	})
	return replaced, err
}

// replaceDatabase has write make a database, and puts that in the place of dir's. It sets replaced to
// the folder into which the one before has moved. The caller holds the lock on dir.
func replaceDatabase(dir string, replaced *string, write func(draft string) error) (err error) {
	drafts := filepath.Join(dir, ".restore")
	if err := errors.Join(os.RemoveAll(drafts), os.Mkdir(drafts, 0o700)); err != nil {
		return err
	}
	draft := filepath.Join(drafts, FileName)
	if err := write(draft); err != nil {
		return errors.Join(err, os.RemoveAll(drafts))
	}
	// After an error from here on the draft stays, since it may be the only copy.
	if err := giveToOwnerOf(dir, draft); err != nil {
		return err
	}
	if *replaced, err = moveAside(dir); err != nil {
		return err
	}
	if err := os.Rename(draft, filepath.Join(dir, FileName)); err != nil {
		return err
	}
	_ = os.RemoveAll(drafts) // the next call removes what is left
	// The new name must outlast a power cut. Not every system can sync a folder.
	if folder, err := os.Open(dir); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
	return nil
}

func writeSynced(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

func verifyBackup(ctx context.Context, path string) error {
	if err := inspectSQLite(ctx, path); err != nil {
		return err
	}
	look, err := connect(path, "mode=ro&"+readerPragmas, 1)
	if err != nil {
		return err
	}
	defer look.close()
	var pages, pageSize int64
	var verdict string
	err = look.db.QueryRowContext(ctx, "SELECT * FROM pragma_page_count, pragma_page_size, pragma_integrity_check").Scan(&pages, &pageSize, &verdict)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case pages == 0:
		return errors.New("it is empty")
	case info.Size() < pages*pageSize: // SQLite reads the missing end of a page as zeros
		return errors.New("it is cut short")
	case verdict != "ok":
		return fmt.Errorf("it is damaged: %s", verdict)
	}
	return nil
}

// moveAside takes the database's log along, which SQLite would otherwise apply to the backup.
func moveAside(dir string) (folder string, err error) {
	for _, suffix := range []string{"-shm", "-wal", "-journal", ""} {
		name := FileName + suffix
		if _, err := os.Lstat(filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if folder == "" {
			if folder, err = os.MkdirTemp(dir, time.Now().UTC().Format("replaced-20060102T150405Z-")); err != nil {
				return "", err
			}
		}
		if err := os.Rename(filepath.Join(dir, name), filepath.Join(folder, name)); err != nil {
			return "", err
		}
	}
	return folder, nil
}
