//go:build unix

package operators_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

// As in the image: the server is user 65532, and can write to nothing but DATA_DIR.
func TestServerAsAUserOfItsOwn(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		rig.Missing(t, "this test needs root, to be other users")
	}
	const owner, stranger = 65532, 65531
	dir, err := os.MkdirTemp("", "wizard") // others cannot enter t.TempDir
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	binary, data := filepath.Join(dir, "wizard"), filepath.Join(dir, "data")
	// Copied by another process: a file that this one has open for writing may refuse to run.
	must(t, exec.Command("install", "-m", "755", rig.Binary(t), binary).Run())
	must(t, os.Chmod(dir, 0o755))
	must(t, os.Mkdir(data, 0o755))
	as := func(user uint32, cmd *exec.Cmd) *exec.Cmd {
		cmd.Path, cmd.Dir, cmd.Env = binary, dir, append(cmd.Env, "TMPDIR="+dir, "HOME="+dir)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
		return cmd
	}
	server := rig.NewServer(t, rig.Roomy, rig.Settings{"DATA_DIR": data})
	server.Prepare = func(cmd *exec.Cmd) { as(owner, cmd) }
	wantRefusal := func(user uint32, args, says string) {
		p := rig.Start(t, as(user, rig.Command(t, server.Settings, strings.Fields(args)...)))
		if p.Wait() != 1 || strings.Count(p.Log(), "\n") != 1 {
			t.Errorf("wizard %s: want status 1 and one line, got:\n%s", args, p.Log())
		}
		wantAll(t, p.Log(), "DATA_DIR", data, says)
	}

	wantRefusal(owner, "serve", "cannot be written")
	must(t, os.Chown(data, owner, owner))
	if lowest, _ := os.ReadFile("/proc/sys/net/ipv4/ip_unprivileged_port_start"); string(lowest) == "1024\n" {
		p := rig.Start(t, as(owner, rig.Command(t, server.Settings.With(rig.Settings{"LISTEN_ADDR": "127.0.0.1:443"}), "serve")))
		if p.Wait() != 1 || strings.Count(p.Log(), "\n") != 1 {
			t.Errorf("on port 443: want status 1 and one line, got:\n%s", p.Log())
		}
		wantAll(t, p.Log(), "LISTEN_ADDR", "permission denied", "setcap")
	}
	server.Start()
	_, code := createLobby(t, server.Dialer(), "Ada")
	wantRefusal(stranger, "admin status", "belongs to another user")

	// With systemd, it is root who backs up and restores.
	backup := filepath.Join(t.TempDir(), "backup.db")
	runAdmin(t, server.Settings, "backup", backup)
	server.Kill()
	runAdmin(t, server.Settings, "restore", backup)
	server.Start()
	if listed(t, server.Settings, code).Code != code {
		t.Error("the lobby is lost")
	}
}
