// Package release gives tests the source and the binary of the last release, from Git's history.
//
// In a clone that lacks that commit, such as a shallow one, the test is skipped. In CI it fails.
package release

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"github.com/wizard/wizard/tests/internal/rig"
)

// Commit is the release with which Wizard stays compatible.
const Commit = "b73debb60747319e9cf0edb3c5b15352eebc80a8"

// Source returns a folder with the release's files. All test packages share it, so they must not change it.
func Source(t testing.TB) string {
	t.Helper()
	if out, err := exec.Command("git", "-C", rig.Root(t), "cat-file", "-e", Commit).CombinedOutput(); err != nil {
		rig.Missing(t, "this test needs Git and the release's commit %.7s: run `git fetch --unshallow` (%v) %s", Commit, err, out)
	}
	return cached(t, "source", func(dir string) error {
		archive, err := exec.Command("git", "-C", rig.Root(t), "archive", "--format=zip", Commit).Output()
		if err != nil {
			return err
		}
		files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		if err != nil {
			return err
		}
		return os.CopyFS(dir, files)
	})
}

// Use returns a function that makes a command from rig run the release's binary. It fits rig.Server.Prepare.
func Use(t testing.TB) func(*exec.Cmd) {
	t.Helper()
	source := Source(t)
	dir := cached(t, "bin", func(dir string) error {
		build := exec.Command("go", "build", "-buildvcs=false", "-o", dir+string(filepath.Separator), "./cmd/wizard")
		build.Dir = source
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, out)
		}
		return nil
	})
	binary, err := exec.LookPath(filepath.Join(dir, "wizard"))
	if err != nil {
		t.Fatal(err)
	}
	return func(cmd *exec.Cmd) { cmd.Path, cmd.Args[0] = binary, binary }
}

// cached returns a folder in the user's cache, which fill has filled, in this process or an earlier one.
func cached(t testing.TB, name string, fill func(dir string) error) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("making the release's %s: %v", name, err)
		}
	}
	cache, err := os.UserCacheDir()
	check(err)
	dir := filepath.Join(cache, "wizard-tests", Commit, name)
	check(os.MkdirAll(filepath.Dir(dir), 0o755))
	lock := flock.New(dir + ".lock")
	check(lock.Lock())
	defer func() { _ = lock.Unlock() }()
	if _, err := os.Stat(dir); err != nil {
		// It gets its name last, so that an interrupted run leaves nothing that looks whole.
		check(os.RemoveAll(dir + ".partial"))
		check(fill(dir + ".partial"))
		check(os.Rename(dir+".partial", dir))
	}
	return dir
}
