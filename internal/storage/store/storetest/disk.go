package storetest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Disk is a small file system of its own.
type Disk struct {
	Dir string
	t   testing.TB
}

// NewDisk mounts 16 MiB of tmpfs until the test ends.
func NewDisk(t testing.TB) *Disk {
	t.Helper()
	d := &Disk{Dir: t.TempDir(), t: t}
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", d.Dir).CombinedOutput(); err != nil {
		lack(t, "the right to mount a tmpfs, as root on Linux has: "+strings.TrimSpace(string(output)))
	}
	t.Cleanup(func() {
		if output, err := exec.Command("umount", "--lazy", d.Dir).CombinedOutput(); err != nil {
			t.Errorf("umount: %v: %s", err, output)
		}
	})
	return d
}

// Fill takes all the room that is left.
func (d *Disk) Fill() {
	d.t.Helper()
	file, err := os.OpenFile(filepath.Join(d.Dir, "filler"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		d.t.Fatal(err)
	}
	defer file.Close()
	for block := make([]byte, 64<<10); err == nil; {
		_, err = file.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatal(err)
	}
}

// Free gives back what Fill took.
func (d *Disk) Free() {
	d.t.Helper()
	if err := os.Remove(filepath.Join(d.Dir, "filler")); err != nil {
		d.t.Fatal(err)
	}
}
