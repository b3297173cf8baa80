package storage

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestABackupOnScheduleRestoresARunningGame(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "new folder #1?")
	server := rig.Serve(t, rig.Fast, rig.Settings{"BACKUP_DIR": dir, "BACKUP_EVERY": "1s", "BACKUP_KEEP": "2", "LOAD_FORCE_LEVEL": "normal"})
	player := deal(t, &server.Site)
	player.play(5)
	run(t, server.Settings, "admin", "ban", "203.0.113.7")
	made := strings.Count(server.Log(), "backup made")
	rig.Eventually(t, "more backups are made than kept", func() bool { return strings.Count(server.Log(), "backup made") >= made+3 })
	if status := run(t, server.Settings, "admin", "status"); !strings.Contains(status, "the newest is of "+time.Now().Format("2006")) {
		t.Errorf("got:\n%s", status)
	}
	stop(t, server)

	// The stop may have cut a backup short, before or after it got its name.
	files, err := os.ReadDir(dir)
	if err != nil || len(files) < 2 || len(files) > 3 {
		t.Fatalf("got %v, %v", files, err)
	}
	newest := files[len(files)-1]
	if info, _ := newest.Info(); info.Mode().Perm()&0o077 != 0 {
		t.Errorf("others can read a backup: %v", info.Mode())
	}
	restored := rig.NewServer(t, rig.Fast)
	run(t, restored.Settings, "admin", "restore", filepath.Join(dir, newest.Name()))
	restored.Start()
	player.comeBack(&restored.Site)
	player.finish()
	if !strings.Contains(run(t, restored.Settings, "admin", "bans"), "203.0.113.7") {
		t.Error("the ban is gone")
	}
}

func TestABackupFolderThatCannotBeWrittenGetsOneLine(t *testing.T) {
	t.Parallel()
	obstacle := filepath.Join(t.TempDir(), "a file") // which stops root too
	if err := os.WriteFile(obstacle, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	server := rig.Serve(t, rig.Fast, rig.Settings{"BACKUP_DIR": filepath.Join(obstacle, "backups"), "BACKUP_EVERY": "1s",
		"LOAD_FORCE_LEVEL": "normal", "METRICS_ADDR": rig.FreeAddr(t)})
	const line = "cannot be written: not a directory: name a folder"
	rig.Eventually(t, "the status has the cause", func() bool { return strings.Contains(run(t, server.Settings, "admin", "status"), line) })
	deal(t, &server.Site).finish()
	wantMetric(t, server, "wizard_backup_interval_seconds 1\n", "wizard_backup_last_success_timestamp_seconds 0\n")

	if err := os.Remove(obstacle); err != nil {
		t.Fatal(err)
	}
	rig.Eventually(t, "the cure needs no restart", func() bool { return !strings.Contains(run(t, server.Settings, "admin", "status"), line) })
	wantMetric(t, server, "wizard_backup_last_success_timestamp_seconds 1.")
	if count := strings.Count(server.Log(), line); count != 1 {
		t.Errorf("%d lines in:\n%s", count, server.Log())
	}
}

func wantMetric(t *testing.T, server *rig.Server, lines ...string) {
	t.Helper()
	response, err := http.Get("http://" + server.Settings["METRICS_ADDR"] + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	scrape, _ := io.ReadAll(response.Body)
	for _, line := range lines {
		if !strings.Contains(string(scrape), line) {
			t.Errorf("the metrics lack %q", line)
		}
	}
}

func TestTheManualsRecipeBacksPostgresUpAndRestoresIt(t *testing.T) {
	t.Parallel()
	// As the manual has it: a user who owns one database, and may do nothing else.
	postgres := storetest.StartPostgres(t)
	for _, sql := range []string{"CREATE USER host", "CREATE DATABASE wizard OWNER host", "CREATE DATABASE elsewhere OWNER host"} {
		if err := storetest.Exec(postgres.NewURL(t), sql); err != nil {
			t.Fatal(err)
		}
	}
	server := rig.Serve(t, rig.Fast, rig.Settings{"DATABASE_URL": "postgres://host@" + postgres.Addr + "/wizard?sslmode=disable"})
	dir := t.TempDir()
	follow := func(words string) error {
		cmd := exec.Command(rig.Program(t, "sh"), "-ec", rig.Recipe(t, "docs/backup.md", words))
		cmd.Dir, cmd.Stderr = dir, t.Output()
		cmd.Env = append(os.Environ(), "DATABASE_URL="+server.Settings["DATABASE_URL"], "PATH="+postgres.Programs()+":"+os.Getenv("PATH"))
		return cmd.Run()
	}
	player := deal(t, &server.Site)
	player.play(5)
	if err := follow("pg_dump"); err != nil {
		t.Fatal(err)
	}
	atBackup := *player

	// Once over the database that has moved on, and once into an empty one.
	for _, database := range []string{"/wizard?", "/elsewhere?"} {
		player.finish()
		stop(t, server)
		server.Settings["DATABASE_URL"] = strings.Replace(server.Settings["DATABASE_URL"], "/wizard?", database, 1)
		if err := follow("pg_restore"); err != nil {
			t.Fatal(err)
		}
		server.Start()
		*player = atBackup
		player.comeBack(&server.Site)
	}

	// A dump that is cut short must cost nothing.
	player.play(3)
	stop(t, server)
	dump := filepath.Join(dir, "wizard.dump")
	if info, err := os.Stat(dump); err != nil || os.Truncate(dump, info.Size()-200) != nil || follow("pg_restore") == nil {
		t.Fatalf("a dump that is cut short is restored: %v", err)
	}
	server.Start()
	player.comeBack(&server.Site)
	player.finish()
}
