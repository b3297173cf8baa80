//go:build unix

package operators_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func playOneRound(t *testing.T, server *rig.Server) {
	t.Helper()
	plan := game(server.Dialer())
	plan.Options = &messages.SetOptions{Rounds: new(int32(1))}
	rig.Play(t, plan).Wait()
}

// inShell has a shell start the command, which is "$@" in the script.
func inShell(script string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) {
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh"}, cmd.Args...)
	}
}

func TestSIGHUPStopsNoService(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"serve", "worker", "loadnode"} {
		settings := rig.NewServer(t, rig.Settings{"REMOTE_ADDR": rig.FreeAddr(t), "AI_SHARED_SECRET": "long enough to be safe"}).Settings
		p := rig.Start(t, rig.Command(t, settings, command))
		rig.Eventually(t, command+" has started", func() bool { return p.Log() != "" })
		for sent := 1; sent <= 2; sent++ {
			must(t, p.Signal(syscall.SIGHUP))
			rig.Eventually(t, command+" logs the signal", func() bool {
				if p.Ended() {
					t.Fatalf("SIGHUP has ended %s", command)
				}
				return strings.Count(p.Log(), "SIGHUP is ignored") == sent
			})
		}
		must(t, p.Signal(syscall.SIGTERM))
		if status := p.Wait(); status != 0 {
			t.Errorf("%s then stops with status %d", command, status)
		}
	}
}

// As with "wizard serve 2>&1 | tee log", once the terminal has gone and taken tee with it.
func TestAServerOutlivesTheReaderOfItsLog(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	defer writer.Close()
	server := rig.NewServer(t, rig.Fast, rig.Roomy)
	server.Prepare = func(cmd *exec.Cmd) {
		cmd.ExtraFiles = []*os.File{writer}
		inShell(`exec "$@" 2>&3`)(cmd)
	}
	server.Start()
	playOneRound(t, server)
}

func TestFewOpenFilesAreAWarning(t *testing.T) {
	t.Parallel()
	for limit, warns := range map[string]bool{"1024": true, "2048": false} {
		server := rig.NewServer(t, rig.Fast, rig.Settings{"LOAD_FORCE_LEVEL": "normal"})
		server.Prepare = inShell(`ulimit -n ` + limit + ` && exec "$@"`)
		server.Start()
		playOneRound(t, server)
		awaitLine(t, server.Process, "listening")
		if warns {
			wantAll(t, server.Log(), `"limit":1024,"needed":2024`, "MAX_CONNECTIONS", "ulimit -n")
		} else if strings.Contains(server.Log(), "ulimit") {
			t.Errorf("%s files are enough, and yet:\n%s", limit, server.Log())
		}
	}
}

func TestGamesNeedNoAdminSocket(t *testing.T) {
	t.Parallel()
	server := rig.NewServer(t, rig.Fast, rig.Roomy)
	// With a folder in its place the socket cannot be made, as on a file system that has none.
	must(t, os.Mkdir(filepath.Join(server.Settings["DATA_DIR"], "admin.sock"), 0o700))
	server.Start()
	playOneRound(t, server)
	awaitLine(t, server.Process, "listening")
	wantAll(t, server.Log(), "wizard admin cannot reach this server", "cannot hold the admin socket")
	wantFailure(t, server.Settings, "admin status", 1, "why it has no admin socket")
}
