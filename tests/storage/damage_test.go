package storage

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func databaseOf(server *rig.Server) string {
	return filepath.Join(server.Settings["DATA_DIR"], store.FileName)
}

// withDamaged returns a running server with one game, and with a table or index that is noise.
func withDamaged(t *testing.T, name string) (*rig.Server, *solo) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t)})
	player := deal(t, &server.Site)
	stop(t, server)
	pages := storetest.Pages(t, databaseOf(server))
	pages[slices.IndexFunc(pages, func(p storetest.Page) bool { return p.Owner == name })].Damage(t, databaseOf(server))
	server.Start()
	player.comeBack(&server.Site)
	return server, player
}

// wantDegraded asks everything that reports on storage, and expects the cause in the admin's status.
func wantDegraded(t *testing.T, server *rig.Server, cause string, ready int) {
	t.Helper()
	awaitStorage(&server.Site, "degraded")
	awaitLine(t, server, "storage is degraded")
	if health := server.Health(); health.Status != "ok" {
		t.Errorf("the status of /health is %q", health.Status)
	}
	if status, _ := get(t, server.URL("ready")); status != ready {
		t.Errorf("/ready says %d", status)
	}
	if _, metrics := get(t, "http://"+server.Settings["METRICS_ADDR"]+"/metrics"); !strings.Contains(metrics, "\nwizard_storage_degraded 1\n") {
		t.Error("the metric says that storage is ok")
	}
	rig.Eventually(t, "the admin's status names the cause", func() bool {
		status, _, _ := rig.Run(t, server.Settings, "admin", "status")
		return strings.Contains(status, "degraded") && strings.Contains(status, cause)
	})
}

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	response, err := http.Get(url)
	check(t, err)
	defer response.Body.Close()
	var text bytes.Buffer
	_, err = text.ReadFrom(response.Body)
	check(t, err)
	return response.StatusCode, text.String()
}

func TestAChangeThatCannotBeWrittenCostsNoOtherTableAMove(t *testing.T) {
	server, healthy := withDamaged(t, "games_by_expiry")
	second := deal(t, &server.Site)
	healthy.play(20)
	second.play(5)
	awaitStorage(&server.Site, "degraded")
	before := *server
	killAndReturn(server, healthy, second)
	awaitLine(t, &before, "set aside", second.Code)
	wantDegraded(t, server, "wizard admin repair", http.StatusServiceUnavailable)

	// A start and a stop fold the tail, and the game that cannot be folded must stay in it.
	second.play(2)
	check(t, server.Signal(os.Interrupt))
	server.Wait()
	server.Start()
	second.comeBack(&server.Site)
}

func TestDamagedQuotasStartAfresh(t *testing.T) {
	server, first := withDamaged(t, "quotas")
	second := deal(t, &server.Site)
	awaitLine(t, server, "quotas", "start afresh", "malformed")
	second.play(3)
	awaitStorage(&server.Site, "ok")
	killAndReturn(server, first, second)
}

func TestAServerThatLosesItsFolderSaysSoAndSavesItsGames(t *testing.T) {
	t.Parallel()
	lose := map[string]func(t *testing.T, dir string){
		"deleted": func(t *testing.T, dir string) {
			// In one step, since the server may write into it at any moment.
			check(t, os.Rename(dir, dir+".gone"))
			check(t, os.RemoveAll(dir+".gone"))
		},
		"replaced": func(t *testing.T, dir string) {
			other := rig.Serve(t)
			stop(t, other)
			check(t, os.Rename(databaseOf(other), filepath.Join(dir, store.FileName)))
		},
	}
	save := map[string]func(t *testing.T, server *rig.Server){
		"repair": func(t *testing.T, server *rig.Server) {
			run(t, server.Settings, "admin", "repair")
			awaitStorage(&server.Site, "ok")
		},
		"backup": func(t *testing.T, server *rig.Server) {
			backup := filepath.Join(t.TempDir(), "backup.db")
			run(t, server.Settings, "admin", "backup", backup)
			server.Kill()
			run(t, server.Settings, "admin", "restore", backup)
		},
		"stop": func(t *testing.T, server *rig.Server) {
			stop(t, server)
			copies, _ := filepath.Glob(filepath.Join(server.Settings["DATA_DIR"], "rescued-*.db"))
			if len(copies) != 1 {
				t.Fatalf("the copies are %v", copies)
			}
			awaitLine(t, server, "a copy was saved", copies[0])
			run(t, server.Settings, "admin", "restore", copies[0])
		},
	}
	for _, name := range []string{"deleted repair", "deleted backup", "deleted stop", "replaced repair"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			how, cure, _ := strings.Cut(name, " ")
			server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"DATA_DIR": filepath.Join(t.TempDir(), "data"), "METRICS_ADDR": rig.FreeAddr(t)})
			player := deal(t, &server.Site)
			lose[how](t, server.Settings["DATA_DIR"])
			wantDegraded(t, server, "deleted, moved or replaced", http.StatusServiceUnavailable)
			player.play(4)
			if save[cure](t, server); !server.Ended() {
				player.play(2)
			}
			killAndReturn(server, player)
		})
	}
}

// Whichever page is damaged, the server refuses to start and says why, or says that it is degraded, or
// keeps every move of the tables whose own rows are intact. After the first two, a repair keeps them.
func TestEachPageIsDamagedInTurn(t *testing.T) {
	t.Parallel()
	original := rig.Serve(t, rig.Fast, rig.Roomy)
	players := []*solo{sit(t, &original.Site)}
	for range 6 {
		player := deal(t, &original.Site)
		player.play(24)
		players = append(players, player)
	}
	stop(t, original)
	content := read(t, original, store.FileName)

	for _, page := range storetest.Pages(t, databaseOf(original)) {
		for _, when := range []string{"before the start", "during play"} {
			t.Run(fmt.Sprintf("page %d of %s %s", page.Number, page.Owner, when), func(t *testing.T) {
				t.Parallel()
				server := rig.NewServer(t, rig.Fast, rig.Roomy)
				check(t, os.WriteFile(databaseOf(server), content, 0o600))
				var intact []*solo
				for _, player := range players {
					if !holds(page, player.Code) {
						intact = append(intact, new(*player))
						intact[len(intact)-1].t = t
					}
				}
				playOnDamage(t, server, page, when == "during play", intact)
			})
		}
	}
}

// holds reports whether a page may have something that the table cannot do without.
func holds(page storetest.Page, code string) bool {
	switch page.Owner {
	case "secrets":
		return true
	case "lobbies", "events", "tail":
		return page.Kind == "overflow" || bytes.Contains(page.Content, []byte(code))
	}
	return false
}

func playOnDamage(t *testing.T, server *rig.Server, page storetest.Page, live bool, players []*solo) {
	if !live {
		page.Damage(t, databaseOf(server))
	}
	startOrRepair(t, server)
	var waiting *solo
	players = slices.DeleteFunc(players, func(player *solo) bool {
		if player.state == nil {
			waiting = player
		} else {
			player.comeBack(&server.Site)
		}
		return player.state == nil
	})
	if live {
		page.Damage(t, databaseOf(server))
	}
	if waiting != nil && waiting.tryToStart(&server.Site) {
		players = append(players, waiting)
	}
	for _, player := range players {
		player.play(3)
	}
	if server.Health().Storage != "ok" {
		t.Log("degraded: ", run(t, server.Settings, "admin", "repair"))
	}
	server.Kill()
	startOrRepair(t, server)
	for _, player := range players {
		player.comeBack(&server.Site)
	}
}

// tryToStart reports false if the server is too degraded for a new game.
func (s *solo) tryToStart(site *rig.Site) bool {
	s.client = site.Dialer().Hello(s.t, s.Token)
	rig.Expect[*messages.LobbyState](s.t, s.client)
	s.client.Send(&messages.StartGame{})
	for {
		message, err := s.client.Next(rig.Patience)
		check(s.t, err)
		switch m := message.(type) {
		case *messages.Error:
			if site.Health().Storage == "ok" {
				s.t.Fatalf("storage is ok, and a start is refused: %v", m)
			}
			return false
		case *messages.GameState:
			if rig.AnyMove(m) != nil {
				s.state, s.Seq, s.Hand = m, m.Seq, m.Hand
				return true
			}
		}
	}
}

// startOrRepair starts the server. If that refuses, it must name the cause, and start after a repair.
func startOrRepair(t *testing.T, server *rig.Server) {
	t.Helper()
	server.Process = rig.Start(t, rig.Command(t, server.Settings, "serve"))
	rig.Eventually(t, "the server answers or ends", func() bool {
		_, err := server.TryHealth()
		return err == nil || server.Ended()
	})
	if !server.Ended() {
		return
	}
	refusal := server.Log()
	if !strings.Contains(refusal, store.FileName) || !strings.Contains(refusal, "malformed") && !strings.Contains(refusal, "not a database") {
		t.Fatalf("the server ends with %q", refusal)
	}
	t.Log("refused: ", run(t, server.Settings, "admin", "repair"))
	server.Start()
}
