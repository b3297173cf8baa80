package storage

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestMain(m *testing.M) {
	defer storetest.StopShared()
	m.Run()
}

// replicated is a primary and its standby behind one address.
type replicated struct {
	primary *storetest.Postgres
	standby *storetest.Standby
	address *storetest.Switch
	url     string
}

func replicate(t *testing.T) *replicated {
	t.Parallel()
	r := &replicated{primary: storetest.StartPostgres(t)}
	r.address = storetest.NewSwitch(t, r.primary)
	r.url = strings.Replace(r.primary.NewURL(t), r.primary.Addr, r.address.Addr, 1)
	r.standby = r.primary.Standby(t)
	return r
}

func (r *replicated) failOver() {
	r.primary.Stop()
	r.standby.Promote()
	r.address.LeadTo(r.standby.Postgres)
}

func TestAFailoverToAStandbyThatIsBehindLosesNothing(t *testing.T) {
	r := replicate(t)
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"DATABASE_URL": r.url, "LOBBY_CREATE_RATE": "5", "MAX_LOBBIES_PER_IP": "100"})
	moving, still, left, woken := deal(t, &server.Site), deal(t, &server.Site), deal(t, &server.Site), deal(t, &server.Site)
	killAndReturn(server, moving, still, left)

	r.standby.FallBehind()
	woken.comeBack(&server.Site) // under an epoch that the standby never hears of
	late := deal(t, &server.Site)
	for _, player := range []*solo{moving, still, left, woken, late} {
		player.play(4)
	}
	left.client.Send(&messages.LeaveLobby{})
	rig.Expect[*messages.Left](t, left.client)
	quota := func() (fullMs int64) {
		check(t, storetest.Exec(r.url, "SELECT full_ms FROM quotas", &fullMs))
		return fullMs
	}
	spent := quota()
	r.failOver()

	moving.play(4)
	awaitStorage(&server.Site, "ok")
	before := *server
	killAndReturn(server, moving, still, woken, late)
	if welcome := server.Dialer().Hello(t, left.Token).Welcome; welcome.Code != nil {
		t.Error("a player who had left has the seat again")
	}
	if got := quota(); got < spent-1000 {
		t.Errorf("the quota has gone back by %d ms", spent-got)
	}
	awaitLine(t, &before, "went back in time")
	moving.finish()
}

func TestAClusterRepairsAStandbyThatIsBehind(t *testing.T) {
	r := replicate(t)
	single := rig.Fast.With(rig.Roomy, rig.Settings{"DATABASE_URL": r.url, "STAND_IN_AFTER": "1h"})
	var nodes []*rig.Server
	var players []*solo
	for range 2 {
		node := rig.Serve(t, single, rig.Settings{"CLUSTER_NAME": "test", "REMOTE_ADDR": rig.FreeAddr(t), "AI_SHARED_SECRET": "a secret of the test, long enough"})
		nodes, players = append(nodes, node), append(players, deal(t, &node.Site))
	}
	table := rig.Play(t, rig.Plan{Humans: []rig.Dialer{nodes[0].Dialer(), nodes[1].Dialer()}, Bots: 1,
		Options: &messages.SetOptions{Rounds: new(int32(6))}, Think: 100 * time.Millisecond})
	table.AwaitSeq(2)

	r.standby.FallBehind()
	for _, node := range nodes {
		players = append(players, deal(t, &node.Site))
	}
	for _, player := range players {
		player.play(3)
	}
	r.failOver()

	table.Wait()
	for _, node := range nodes {
		awaitLine(t, node, "went back in time")
		awaitStorage(&node.Site, "ok")
	}
	for _, node := range nodes {
		node.Kill()
	}
	after := rig.Serve(t, single)
	for _, player := range players {
		player.comeBack(&after.Site)
	}
}

func TestTablesMoveSoonAfterTheAddressLeadsToThePrimaryAgain(t *testing.T) {
	r := replicate(t)
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"DATABASE_URL": r.url})
	player := deal(t, &server.Site)

	r.address.LeadTo(r.standby.Postgres)
	r.address.Cut()
	player.client.Send(rig.AnyMove(player.state))
	rig.Expect(t, player.client, func(state *messages.GameState) bool { return state.Waiting })
	awaitStorage(&server.Site, "degraded")
	r.address.LeadTo(r.primary)
	player.awaitTurn(player.Seq + 1)

	// So it is too with connections that turn read-only, as those to a primary that is being demoted.
	setReadOnly := func(value string) {
		direct := strings.Replace(r.url, r.address.Addr, r.primary.Addr, 1)
		check(t, storetest.Exec(direct, "ALTER SYSTEM SET default_transaction_read_only = "+value))
		check(t, storetest.Exec(direct, "SELECT pg_reload_conf()"))
	}
	awaitStorage(&server.Site, "ok")
	r.standby.FallBehind()
	r.standby.Promote()
	setReadOnly("on")
	awaitStorage(&server.Site, "degraded")
	r.address.LeadTo(r.standby.Postgres)
	player.play(2)
	killAndReturn(server, player)
}

func TestAChangeThatPostgresRejectsHoldsUpOnlyItsTable(t *testing.T) {
	t.Parallel()
	url := storetest.SharedPostgres(t).NewURL(t)
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"DATABASE_URL": url, "METRICS_ADDR": rig.FreeAddr(t)})
	hit, healthy := deal(t, &server.Site), deal(t, &server.Site)
	check(t, storetest.Exec(url, "ALTER TABLE events ADD CONSTRAINT never CHECK (code <> '"+hit.Code+"') NOT VALID"))
	hit.client.Send(rig.AnyMove(hit.state))
	awaitStorage(&server.Site, "degraded")
	healthy.play(5)
	deal(t, &server.Site)
	awaitLine(t, server, "set aside", hit.Code)
	// The rejected move was not shown, and a load balancer must go on letting the other tables' players in.
	wantDegraded(t, server, hit.Code, http.StatusOK)

	check(t, storetest.Exec(url, "ALTER TABLE events DROP CONSTRAINT never"))
	hit.awaitTurn(hit.Seq + 1)
	awaitStorage(&server.Site, "ok")
	killAndReturn(server, hit, healthy)
}

func TestGamesThatWereLeftInSQLiteGetAWarning(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	player := deal(t, &server.Site)
	stop(t, server)

	server.Settings["DATABASE_URL"] = storetest.SharedPostgres(t).NewURL(t)
	server.Start()
	awaitLine(t, server, "copy-database", databaseOf(server))
	stop(t, server)

	run(t, server.Settings, "copy-database")
	server.Start()
	if player.comeBack(&server.Site); strings.Contains(server.Log(), "copy-database") {
		t.Error("the warning stays after the copy")
	}
}

func TestPgBouncer(t *testing.T) {
	t.Parallel()
	postgres := storetest.SharedPostgres(t)
	through := func(mode string) (direct string, settings rig.Settings) {
		direct, addr := postgres.NewURL(t), rig.FreeAddr(t)
		postgres.PgBouncer(t, addr, mode)
		return direct, rig.Settings{"DATABASE_URL": strings.Replace(direct, postgres.Addr, addr, 1), "DATA_DIR": t.TempDir()}
	}
	t.Run("in session mode it works, with search_path", func(t *testing.T) {
		direct, settings := through("session")
		server := rig.Serve(t, rig.Fast, rig.Roomy, settings)
		player := deal(t, &server.Site)
		player.play(3)
		server.Settings["DATABASE_URL"] = direct
		killAndReturn(server, player)
	})
	for _, mode := range []string{"transaction", "statement"} {
		t.Run(mode+" mode is refused", func(t *testing.T) {
			_, settings := through(mode)
			settings["DATABASE_URL"], _, _ = strings.Cut(settings["DATABASE_URL"], "&search_path")
			wantRefusal(t, settings, mode, "pool_mode")
		})
	}
}

func TestAPasswordWorksOrTheMessageSaysHowToWriteIt(t *testing.T) {
	t.Parallel()
	postgres := storetest.StartPostgres(t)
	url := postgres.NewURL(t)
	postgres.RequirePassword(t, "12#a/b@c")
	with := func(password string) rig.Settings {
		return rig.Settings{"DATABASE_URL": strings.Replace(url, "wizard@", "wizard:"+password+"@", 1), "DATA_DIR": t.TempDir()}
	}
	stop(t, rig.Serve(t, with("12#a%2Fb%40c")))
	wantRefusal(t, with("12#a%2Fb@c"), "@ as %40")
	wantRefusal(t, with("12#a/b%40c"), "/ as %2F")
	wantRefusal(t, with("wrong"), "password authentication failed")
}
