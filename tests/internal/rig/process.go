package rig

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/wizard/wizard/internal/ops/config"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := findRoot()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

var findRoot = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(out))), err
})

// Binary returns the path of `wizard`, built as it ships.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// build shares one file among all test packages. Go leaves it alone while it is up to date.
var build = sync.OnceValues(func() (string, error) {
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(root))
	dir := filepath.Join(cache, "wizard-tests", fmt.Sprintf("%x", sum[:6]))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", dir+string(filepath.Separator), "./cmd/wizard")
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building wizard: %w\n%s", err, out)
	}
	return exec.LookPath(filepath.Join(dir, "wizard"))
})

// Command returns `wizard args…` with these settings, and none from the test's own environment.
func Command(t testing.TB, settings Settings, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Binary(t), args...)
	known := config.List(&config.Serve{})
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc(known, func(s config.Setting) bool { return strings.HasPrefix(entry, s.Name+"=") })
	})
	for name, value := range settings {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// Run runs `wizard args…` to its end.
func Run(t testing.TB, settings Settings, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	p := Start(t, Command(t, settings, args...))
	status = p.Wait()
	return p.Stdout.String(), p.Log(), status
}

// Process is a running program. The end of the test kills it.
type Process struct {
	*os.Process
	Stdout Output

	t      testing.TB
	cmd    *exec.Cmd
	stderr Output
	ended  chan struct{}
}

// Start starts any command.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.Stdout, &p.stderr, time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	p.Process = cmd.Process
	go func() {
		_ = cmd.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.Kill()
		showOnFailure(t, strings.Join(cmd.Args, " "), &p.stderr)
	})
	return p
}

// Log returns all that it has written to standard error.
func (p *Process) Log() string { return p.stderr.String() }

// Kill sends SIGKILL, and returns when the process has gone.
func (p *Process) Kill() {
	_ = p.Process.Kill()
	<-p.ended
}

// Ended reports whether the process has gone.
func (p *Process) Ended() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Wait returns the exit status, and fails the test if that takes twice Patience.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(2 * Patience):
		p.t.Fatalf("%v did not end", p.cmd.Args)
	}
	return p.cmd.ProcessState.ExitCode()
}
