package storage

import (
	"bytes"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestGamesGoOnWithADiskThatIsReallyFull(t *testing.T) {
	t.Parallel()
	disk := storetest.NewDisk(t)
	var doomed atomic.Pointer[string]
	seams := server.Seams{Intercept: func(kind string, _ *actor.PID, _ any) {
		if next := doomed.Load(); next != nil && *next == kind && doomed.CompareAndSwap(next, nil) {
			panic("a crash that the test asked for")
		}
	}}
	s := rig.ServeInside(t, seams, rig.Fast, rig.Roomy, rig.Settings{"DATA_DIR": disk.Dir})
	long, short := deal(t, &s.Site), deal(t, &s.Site)
	long.play(5)

	disk.Fill()
	long.play(5)
	short.finish()
	s.AwaitHealth("storage is degraded", func(h rig.Health) bool { return h.Storage == "degraded" && !h.AcceptingGames })
	visitor := s.Dialer().Hello(t, "")
	visitor.Send(&messages.CreateLobby{Name: "Late"})
	rig.ExpectError(t, visitor, messages.ErrorCode_ERROR_CODE_BUSY)

	for _, kind := range []string{"game", "lobby", "journal"} {
		short.client.Drop()
		s.AwaitHealth("the other lobby has gone", func(h rig.Health) bool { return h.Lobbies == 1 })
		doomed.Store(&kind)
		rig.Eventually(t, "the "+kind+" has panicked", func() bool {
			long.comeBack(&s.Site)
			return doomed.Load() == nil
		})
		long.comeBack(&s.Site)
		long.play(3)
	}
	long.client.Drop()
	s.AwaitHealth("the game is parked", func(h rig.Health) bool { return h.Lobbies == 0 })
	long.comeBack(&s.Site)
	long.play(3)
	if s.Health().Storage != "degraded" {
		t.Fatal("the disk has not been full all along")
	}

	disk.Free()
	s.AwaitHealth("storage is back", func(h rig.Health) bool { return h.Storage == "ok" && h.AcceptingGames })
	// A copy of the files is what a kill would leave: no orderly stop may have to make it whole.
	after := rig.NewServer(t, rig.Fast, rig.Roomy)
	for _, name := range []string{store.FileName, store.FileName + "-wal"} {
		// By another process, since closing a file would take this one's locks on it away.
		check(t, exec.Command("cp", filepath.Join(disk.Dir, name), after.Settings["DATA_DIR"]).Run())
	}
	after.Start()
	short.comeBack(&after.Site)
	long.comeBack(&after.Site)
	long.finish()
}

func TestADamagedRecordCostsThatOneGameAndTheLogSaysWhich(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	hit, lost, spared := deal(t, &server.Site), deal(t, &server.Site), deal(t, &server.Site)
	hit.play(4)
	spared.play(4)
	stop(t, server)
	tamper(t, server, "UPDATE events SET body = substr(body, 1, 20) || x'7f' || substr(body, 22) WHERE code = ?", hit.Code)
	tamper(t, server, "UPDATE lobbies SET record = zeroblob(length(record)) WHERE code = ?", lost.Code)
	server.Start()

	for _, s := range []*solo{hit, lost} {
		s.client = server.Dialer().Hello(t, s.Token)
		rig.ExpectError(t, s.client, messages.ErrorCode_ERROR_CODE_GAME_FAILED)
		awaitLine(t, server, "record is damaged", s.Code)
	}
	hit.client.Send(&messages.StartGame{}) // the table itself is whole
	hit.awaitTurn(0)
	spared.comeBack(&server.Site)
	spared.finish()
}

func TestADatabaseInUseOrFromANewerVersionIsRefused(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	player := deal(t, &server.Site)
	wantRefusal(t, server.Settings, "in use by another server", server.Settings["DATA_DIR"])
	player.play(2)
	run(t, server.Settings, "admin", "status") // its socket is still there too
	stop(t, server)

	tamper(t, server, "INSERT INTO wizard_migrations (version_id, is_applied) VALUES (9999, true)")
	before := read(t, server, store.FileName)
	wantRefusal(t, server.Settings, "newer version")
	if !bytes.Equal(before, read(t, server, store.FileName)) {
		t.Error("the database has changed")
	}
}

func TestVisitorsCostNoDiskAndNoTokenIsStored(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	log := store.FileName + "-wal"
	before := read(t, server, log)
	for range 5 {
		visitor := server.Dialer().Hello(t, server.Dialer().Hello(t, "").Welcome.Token)
		visitor.Send(&messages.JoinLobby{Code: clean.NewCode(), Name: "Guess"})
		rig.ExpectError(t, visitor, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
	}
	if !bytes.Equal(before, read(t, server, log)) {
		t.Error("a visitor has caused a write")
	}

	player := deal(t, &server.Site)
	stored := append(read(t, server, store.FileName), read(t, server, log)...)
	if !bytes.Contains(stored, []byte(player.Code)) {
		t.Fatal("these are the wrong files")
	}
	for i := range len(player.Token) - 12 {
		if bytes.Contains(stored, []byte(player.Token[i:i+12])) {
			t.Fatal("a part of the token is stored")
		}
	}
}

func tamper(t *testing.T, server *rig.Server, statement string, args ...any) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(server.Settings["DATA_DIR"], store.FileName))
	check(t, err)
	_, err = db.Exec(statement, args...)
	check(t, err)
	check(t, db.Close())
}

func read(t *testing.T, server *rig.Server, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(server.Settings["DATA_DIR"], name))
	check(t, err)
	return content
}
