package storage

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/tests/internal/rig"
)

var newFixture = flag.String("new-fixture", "", "write a fixture with this name into testdata")

// fixture is what goes with a database in testdata. Neither is ever changed once it has been released.
type fixture struct {
	Running, Finished *solo
	// Record is the finished game's export.
	Record string
}

// TestWriteFixture has the real binary write a database with a finished game, and a running one whose
// older moves are folded and whose newer ones are in the tail.
func TestWriteFixture(t *testing.T) {
	if *newFixture == "" {
		t.Skip("this only runs with -new-fixture NAME")
	}
	// The most that a setting allows. With its players present, the fixture expires after fifteen years.
	const decade = "3650d"
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"GAME_TTL": decade, "SESSION_TTL": decade})
	f := fixture{Running: deal(t, &server.Site), Finished: deal(t, &server.Site)}
	f.Finished.finish()
	f.Running.play(10)
	stop(t, server)
	server.Start()
	f.Running.comeBack(&server.Site)
	f.Running.play(7)
	f.Record = run(t, server.Settings, "admin", "export", f.Finished.Code)

	dir := filepath.Join("testdata", *newFixture)
	check(t, os.Mkdir(dir, 0o755))
	run(t, server.Settings, "admin", "backup", filepath.Join(dir, store.FileName))
	text, err := json.MarshalIndent(f, "", "  ")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "expected.json"), append(text, '\n'), 0o644))
}

func eachFixture(t *testing.T, test func(t *testing.T, f fixture, dataDir string)) {
	found, err := filepath.Glob("testdata/*/expected.json")
	if err != nil || len(found) == 0 {
		t.Fatalf("there is no fixture: %v", err)
	}
	for _, path := range found {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			var f fixture
			text, err := os.ReadFile(path)
			check(t, err)
			check(t, json.Unmarshal(text, &f))
			f.Running.t, f.Finished.t = t, t
			dataDir := t.TempDir()
			check(t, os.CopyFS(dataDir, os.DirFS(filepath.Dir(path))))
			test(t, f, dataDir)
		})
	}
}

func (f fixture) resume(t *testing.T, server *rig.Server) {
	t.Helper()
	if record := run(t, server.Settings, "admin", "export", f.Finished.Code); !strings.Contains(f.Record, "\n") || record != f.Record {
		t.Errorf("the finished game is\n%s\nand was\n%s", record, f.Record)
	}
	f.Finished.comeBack(&server.Site)
	f.Running.comeBack(&server.Site)
	f.Running.finish()
}

func TestEveryReleasedDatabaseOpensAndItsGameGetsFinished(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixture, dataDir string) {
		f.resume(t, rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"DATA_DIR": dataDir}))
	})
}

func TestAGameGoesOnInPostgresAfterTheCopy(t *testing.T) {
	postgres := storetest.StartPostgres(t)
	eachFixture(t, func(t *testing.T, f fixture, dataDir string) {
		database := rig.Settings{"DATABASE_URL": postgres.NewURL(t)}
		if said := run(t, database, "copy-database", "--data-dir", dataDir); !strings.Contains(said, "Lobbies: 2. Games: 2.") {
			t.Errorf("it says %q", said)
		}
		server := rig.Serve(t, rig.Fast, rig.Roomy, database)
		wantRefusal(t, database.With(rig.Settings{"DATA_DIR": t.TempDir()}), "in use by another server", "CLUSTER_NAME")

		f.Running.comeBack(&server.Site)
		f.Running.play(3)
		server.Kill()
		server.Start()
		f.resume(t, server)
	})
}
