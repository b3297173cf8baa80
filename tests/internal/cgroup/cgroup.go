// Package cgroup puts a test's own processes under a real CPU quota, with cgroup v1 or v2.
package cgroup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	mounts = "/sys/fs/cgroup"
	// period is the kernel's default, and what Docker's --cpus uses.
	period = 100 * time.Millisecond
)

// Group is a cgroup that one test has made.
type Group struct {
	t   testing.TB
	dir string
	v1  bool
}

// New makes a cgroup that may use that many cores, such as 0.15, and removes it when the test ends.
// Where it may not make one, the test is skipped with the reason, or fails if CI is true.
func New(t testing.TB, cores float64) *Group {
	t.Helper()
	g, err := create(t)
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("CI must be able to make a cgroup: %v", err)
		}
		t.Skipf("this test needs Linux and the right to make a cgroup, which root has: %v", err)
	}
	t.Cleanup(g.remove)
	g.SetQuota(cores)
	return g
}

func create(t testing.TB) (*Group, error) {
	g, parent := &Group{t: t}, mounts
	if _, err := os.Stat(filepath.Join(mounts, "cpu", "cpu.cfs_quota_us")); err == nil {
		g.v1, parent = true, filepath.Join(mounts, "cpu")
	} else if enabled, _ := os.ReadFile(filepath.Join(mounts, "cgroup.subtree_control")); !strings.Contains(" "+strings.TrimSpace(string(enabled))+" ", " cpu ") {
		return nil, errors.New("no CPU controller is enabled under " + mounts)
	}
	var err error
	g.dir, err = os.MkdirTemp(parent, "wizard-test-")
	return g, err
}

// SetQuota changes how many cores the group may use.
func (g *Group) SetQuota(cores float64) {
	g.t.Helper()
	allowed := int64(cores * float64(period.Microseconds()))
	if g.v1 {
		g.write("cpu.cfs_period_us", strconv.FormatInt(period.Microseconds(), 10))
		g.write("cpu.cfs_quota_us", strconv.FormatInt(allowed, 10))
	} else {
		g.write("cpu.max", fmt.Sprint(allowed, period.Microseconds()))
	}
}

// Add moves a running process, with all its threads, into the group.
func (g *Group) Add(pid int) {
	g.t.Helper()
	g.write("cgroup.procs", strconv.Itoa(pid))
}

// Wrap makes a command that has not been started begin inside the group, as it would in a container.
func (g *Group) Wrap(cmd *exec.Cmd) {
	cmd.Args = append([]string{"sh", "-c", `echo $$ > "$0" && exec "$@"`, filepath.Join(g.dir, "cgroup.procs"), cmd.Path}, cmd.Args[1:]...)
	cmd.Path = "/bin/sh"
}

func (g *Group) write(file, text string) {
	g.t.Helper()
	if err := os.WriteFile(filepath.Join(g.dir, file), []byte(text), 0o600); err != nil {
		g.t.Fatal(err)
	}
}

// remove first lets out whatever still runs, so that the order of a test's clean-ups does not matter.
func (g *Group) remove() {
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		inside, _ := os.ReadFile(filepath.Join(g.dir, "cgroup.procs"))
		for pid := range strings.FieldsSeq(string(inside)) {
			// It fails for a process that has just ended, which is as good.
			_ = os.WriteFile(filepath.Join(filepath.Dir(g.dir), "cgroup.procs"), []byte(pid), 0o600)
		}
		err := os.Remove(g.dir)
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			return
		}
		if time.Now().After(deadline) {
			g.t.Errorf("removing the cgroup: %v", err)
			return
		}
	}
}
