//go:build unix

package store

import (
	"os"
	"syscall"
)

// giveToOwnerOf lets the server open a file that root has restored into its folder.
func giveToOwnerOf(dir, file string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	return os.Lchown(file, int(owner.Uid), int(owner.Gid))
}
