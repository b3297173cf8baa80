package admin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// BackupFile writes a backup that only its owner can read. The file appears whole or not at all. It
// never replaces one, which might be the last good backup, or the server's own database.
func (c *Client) BackupFile(ctx context.Context, name string) (size int64, err error) {
	if _, err := os.Lstat(name); err == nil {
		return 0, fmt.Errorf("%s exists already: give the backup a new name", name)
	}
	draft, err := os.CreateTemp(filepath.Dir(name), ".wizard-backup-*")
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return 0, fmt.Errorf("%s cannot be written: %w", name, err)
	}
	defer os.Remove(draft.Name())

	size, err = c.Backup(ctx, draft)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	return size, os.Rename(draft.Name(), name)
}
