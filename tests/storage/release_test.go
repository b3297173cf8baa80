package storage

import (
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

// releasedTables are tables in every state, which the release's binary has just stored.
type releasedTables struct {
	running, paused, parked, finished *solo
	// record is the finished game's export.
	record string
	// host is the token of a player whose lobby has yet to start its game.
	host string
}

// storeWithRelease returns the server after a crash. In SQLite the running game's older moves are then
// folded, and its newer ones are in the tail.
func storeWithRelease(t *testing.T, settings rig.Settings) (releasedTables, *rig.Server) {
	server := rig.NewServer(t, rig.Fast, rig.Roomy, settings)
	useRelease := release.Use(t)
	server.Prepare = useRelease
	server.Start()
	tables := releasedTables{running: deal(t, &server.Site), finished: deal(t, &server.Site)}
	tables.finished.finish()
	tables.running.play(10)
	stop(t, server)

	server.Start()
	tables.running.comeBack(&server.Site)
	tables.running.play(7)
	tables.paused, tables.parked = deal(t, &server.Site), deal(t, &server.Site)
	tables.parked.play(12)
	tables.parked.client.Drop()
	server.AwaitHealth("the game is parked", func(h rig.Health) bool { return h.ActiveGames == 2 })
	tables.paused.play(5)
	tables.paused.client.Send(&messages.PauseGame{})
	rig.Expect(t, tables.paused.client, (*messages.GameState).GetPaused)

	host := server.Dialer().Hello(t, "")
	host.Send(&messages.CreateLobby{Name: "Åke"})
	host.Send(&messages.AddBot{})
	host.Send(&messages.AddBot{Agent: new("random")})
	host.Send(&messages.SetOptions{Rounds: new(int32(3)), HiddenBids: new(true)})
	rig.Expect(t, host, func(lobby *messages.LobbyState) bool { return lobby.Options.GetHiddenBids() })
	tables.host = host.Welcome.Token

	export := rig.Command(t, server.Settings, "admin", "export", tables.finished.Code)
	useRelease(export)
	record, err := export.Output()
	check(t, err)
	tables.record = string(record)

	server.Kill()
	server.Prepare = nil
	return tables, server
}

func (r releasedTables) playToTheEnd(t *testing.T, server *rig.Server) {
	t.Helper()
	// The release's records do not name the house rules.
	record := strings.ReplaceAll(run(t, server.Settings, "admin", "export", r.finished.Code), `"options":{"rounds":8,"uneven_bids":true},`, "")
	if !strings.Contains(r.record, "\n") || record != r.record {
		t.Errorf("the finished game is\n%s\nand was\n%s", record, r.record)
	}
	if r.finished.comeBack(&server.Site); !r.finished.finished() || r.finished.state.Result != nil {
		t.Errorf("the game that the release has finished, and so has no result, is %v", r.finished.state)
	}
	for _, player := range []*solo{r.running, r.parked} {
		player.comeBack(&server.Site)
		player.finish()
		server.ResultOf(player.state)
	}

	p := r.paused
	p.client = server.Dialer().Hello(t, p.Token)
	if state := rig.Expect[*messages.GameState](t, p.client); !state.Paused || state.Seq != p.Seq || !slices.Equal(state.Hand, p.Hand) {
		t.Fatalf("the game was paused at seq %d with %v, and is now %v", p.Seq, p.Hand, state)
	}
	p.client.Send(&messages.ResumeGame{})
	p.awaitTurn(p.Seq)
	p.finish()

	host := &solo{t: t, client: server.Dialer().Hello(t, r.host)}
	if lobby := rig.Expect[*messages.LobbyState](t, host.client); len(lobby.Seats) != 3 || lobby.Seats[0].Name != "Åke" || !lobby.Options.HiddenBids {
		t.Fatalf("the lobby is now %v", lobby)
	}
	host.client.Send(&messages.StartGame{})
	host.awaitTurn(0)
	if host.finish(); host.state.Rounds != 3 {
		t.Errorf("the lobby was set to 3 rounds, and played %d", host.state.Rounds)
	}
}

// upgradeAndTryToGoBack leaves this version running, after the release has refused what it has migrated.
func upgradeAndTryToGoBack(t *testing.T, server *rig.Server) {
	t.Helper()
	server.Start()
	server.Kill()
	old := rig.Command(t, server.Settings, "serve")
	release.Use(t)(old)
	if refused := rig.Start(t, old); refused.Wait() != 1 || !strings.Contains(refused.Log(), "written by a newer version") {
		t.Errorf("the release says %s", refused.Log())
	}
	server.Start()
}

func TestWhatTheReleaseStoredInSQLiteIsPlayedToTheEnd(t *testing.T) {
	t.Parallel()
	tables, server := storeWithRelease(t, nil)
	upgradeAndTryToGoBack(t, server)
	tables.playToTheEnd(t, server)
}

func TestWhatTheReleaseStoredInPostgresIsPlayedToTheEnd(t *testing.T) {
	t.Parallel()
	tables, server := storeWithRelease(t, rig.Settings{"DATABASE_URL": storetest.StartPostgres(t).NewURL(t)})
	upgradeAndTryToGoBack(t, server)
	tables.playToTheEnd(t, server)
}

func TestWhatTheReleaseStoredInSQLiteGoesOnInPostgresAfterTheCopy(t *testing.T) {
	t.Parallel()
	tables, old := storeWithRelease(t, nil)
	database := rig.Settings{"DATABASE_URL": storetest.StartPostgres(t).NewURL(t)}
	if said := run(t, database, "copy-database", "--data-dir", old.Settings["DATA_DIR"]); !strings.Contains(said, "Lobbies: 5. Games: 4.") {
		t.Errorf("it says %q", said)
	}
	server := rig.Serve(t, rig.Fast, rig.Roomy, database)
	wantRefusal(t, database.With(rig.Settings{"DATA_DIR": t.TempDir()}), "in use by another server", "CLUSTER_NAME")

	tables.running.comeBack(&server.Site)
	tables.running.play(3)
	server.Kill()
	server.Start()
	tables.playToTheEnd(t, server)
}
