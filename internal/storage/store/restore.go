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

	drafts := filepath.Join(dir, ".restore")
	if err := errors.Join(os.RemoveAll(drafts), os.Mkdir(drafts, 0o700)); err != nil {
		return "", err
	}
	defer os.RemoveAll(drafts)
	draft := filepath.Join(drafts, FileName)
	if err := writeSynced(draft, backup); err != nil {
		return "", err
	}
	if err := verifyBackup(ctx, draft); err != nil {
		return "", fmt.Errorf("the backup cannot be used: %w", err)
	}
	if err := giveToOwnerOf(dir, draft); err != nil {
		return "", err
	}
	if replaced, err = moveAside(dir); err != nil {
		return "", err
	}
	return replaced, os.Rename(draft, filepath.Join(dir, FileName))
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
