package operators_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestFailedStartIsOneLineThatNamesTheCause(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	taken, file := listener.Addr().String(), filepath.Join(t.TempDir(), "file")
	write(t, file, "")
	running := rig.Serve(t)

	for _, c := range []struct {
		command, setting, value string
		status                  int
		says                    string
	}{
		{"serve", "MAX_ACTIVE_GAMES", "lots", 2, `="lots" is not allowed: use a whole number`},
		{"serve", "TRICK_PAUSE", "-1", 2, "such as 0.8, 800ms"},
		{"serve", "LOAD_FORCE_LEVEL", "TRUE", 2, "one of normal, busy, overloaded"},
		{"serve", "AI_SHARED_SECRET", "", 2, "is needed"},
		{"serve", "LISTEN_ADDR", taken, 1, taken},
		{"serve", "METRICS_ADDR", taken, 1, taken},
		{"serve", "REMOTE_ADDR", taken, 1, taken},
		{"serve", "DATA_DIR", filepath.Join(file, "data"), 1, "cannot be created"},
		{"serve", "DATA_DIR", running.Settings["DATA_DIR"], 1, "in use by another server"},
		{"serve", "DATABASE_URL", "postgres://wizard:sesame@" + rig.FreeAddr(t) + "/wizard", 1, "refused"},
		{"worker", "AI_AGENT", "genius", 2, "one of random, heuristic, search"},
		{"worker", "REMOTE_ADDR", taken, 1, taken},
		{"worker", "METRICS_ADDR", taken, 1, taken},
	} {
		settings := rig.NewServer(t, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t), "REMOTE_ADDR": rig.FreeAddr(t),
			"AI_SHARED_SECRET": "long enough to be safe"}, rig.Settings{c.setting: c.value}).Settings
		wantFailure(t, settings, c.command, c.status, c.setting, c.says)
	}
	runAdmin(t, running.Settings, "status") // the second server has left the first one's socket alone
}

func TestStartLogsWhatWasChangedAndNoSecret(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"MAX_ACTIVE_GAMES": "\"100\"\r", "AI_MOVE_DELAY": "0,5", "MAX_LOBBIES": "1000",
		"CREATE_PASSWORD": "open sesame", "AI_SHARED_SECRETS": "open sesame"})
	awaitLine(t, server.Process, "listening")
	log := server.Log()
	wantAll(t, log, `"MAX_ACTIVE_GAMES":"100"`, `"AI_MOVE_DELAY":"500ms"`, `"CREATE_PASSWORD":"(set)"`,
		"did you mean AI_SHARED_SECRET?", "AI_MAX_INFLIGHT (64) is below MAX_ACTIVE_GAMES (100)")
	if strings.Contains(log, "sesame") || strings.Contains(log, "MAX_LOBBIES") {
		t.Errorf("the log holds a secret or a default:\n%s", log)
	}
}

func TestHelpAndVersion(t *testing.T) {
	t.Parallel()
	help, _, _ := rig.Run(t, nil, "serve", "--help")
	for _, setting := range config.List(&config.Serve{}) {
		wantAll(t, help, "($"+setting.Name+")")
	}
	if _, usage, status := rig.Run(t, nil); status != 2 || !strings.Contains(usage, `Start with "wizard serve"`) {
		t.Errorf("without a command: status %d and\n%s", status, usage)
	}
	version, _, _ := rig.Run(t, nil, "version")
	wantAll(t, version, "wizard ", runtime.GOOS+"/"+runtime.GOARCH)
}

func TestInstalledBinaryNeedsNoClone(t *testing.T) {
	t.Parallel()
	clone, bin, empty := rig.Clone(t), t.TempDir(), t.TempDir()
	install := exec.Command("go", "install", "-buildvcs=false", "./cmd/wizard")
	install.Dir, install.Env, install.Stderr = clone, append(os.Environ(), "GOBIN="+bin), t.Output()
	must(t, install.Run())
	must(t, os.RemoveAll(clone))

	server := rig.NewServer(t, rig.Fast, rig.Roomy, rig.Settings{"DATA_DIR": ""})
	server.Prepare = func(cmd *exec.Cmd) { cmd.Path, cmd.Dir = filepath.Join(bin, filepath.Base(cmd.Path)), empty }
	server.Start()
	wantPage(t, "http://"+server.Addr+"/")
	rig.Play(t, game(server.Dialer())).Wait()
	// The lobby's row is stored after the last move.
	rig.Eventually(t, "the game is listed as finished", func() bool {
		return strings.Contains(runAdmin(t, nil, "list", "--data-dir", filepath.Join(empty, "wizard-data")), "finished")
	})
}
