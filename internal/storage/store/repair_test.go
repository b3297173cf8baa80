package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
)

func TestARepairLosesOnlyWhatWasOnTheDamagedPage(t *testing.T) {
	s := start(t, onSQLite(t))
	events := map[string]int{}
	var changes, deletions []*Change
	for i := range 200 {
		code := fmt.Sprintf("C%03d", i)
		change := &Change{Code: code, Lobby: lobbyOf(code, "player"+code), Keep: map[uint64]int64{1: inAnHour()}}
		change.Lobby.Game, change.Lobby.GameExpiresMs, change.Lobby.Stage = 1, inAnHour(), messages.Stage_STAGE_RUNNING
		if changes = append(changes, change); i >= 100 {
			deletions = append(deletions, &Change{Code: code, Delete: true})
			continue
		}
		events[code] = 10 + 600*(i%50/49) // the long ones have overflow pages
		change.Runs = bids(1, 0, uint32(events[code]))
	}
	s.write(changes...)
	s.write(deletions...)
	secret := s.Secret()
	s.stop()
	content := s.file(FileName)

	// Of each kind of page in each table, one.
	tried := map[string]bool{}
	for _, page := range storetest.Pages(t, filepath.Join(s.options.Dir, FileName)) {
		name := page.Owner + " " + page.Kind
		if tried[name] {
			continue
		}
		tried[name] = true
		t.Run(name, func(t *testing.T) {
			options := onSQLite(t)
			path := filepath.Join(options.Dir, FileName)
			s.check(os.WriteFile(path, content, 0o600))
			page.Damage(t, path)
			repaired, err := Repair(t.Context(), options.Dir)
			s.check(err)

			after := start(t, options)
			reported := slices.Concat(repaired.Lost, repaired.Broken)
			for code, count := range events {
				if !slices.Contains(reported, code) {
					after.wantSeats("player"+code, code)
					after.wantEvents(code, 1, count)
				} else if page.Owner != "lobbies" && page.Owner != "events" || page.Kind != "overflow" && !bytes.Contains(page.Content, []byte(code)) {
					t.Errorf("%s is lost, and was not on the page", code)
				}
			}
			if lost := page.Owner == "secrets"; repaired.NewKey != lost || bytes.Equal(after.Secret(), secret) == lost {
				t.Errorf("NewKey is %v", repaired.NewKey)
			}
			// The first page leads to the list of free pages, which tells deleted rows from others.
			if page.Number != 1 && page.Owner != "" && repaired.Lobbies+len(repaired.Lost) != len(events) {
				t.Errorf("%d lobbies are kept and %d are lost", repaired.Lobbies, len(repaired.Lost))
			}
			if _, err := os.Stat(filepath.Join(repaired.Replaced, FileName)); err != nil {
				t.Error(err)
			}
		})
	}
	if !tried["events internal"] || !tried["events overflow"] || !tried["lobbies internal"] {
		t.Errorf("the database has only %v", tried)
	}
}

func TestARepairReadsTheLog(t *testing.T) {
	s := start(t, onSQLite(t))
	s.write(&Change{Code: "AAAA", Epoch: s.deal("AAAA", 3, "ann"), Runs: bids(1, 3, 600)})
	options := s.killed()
	storetest.Page{Number: 1}.Damage(t, filepath.Join(options.Dir, FileName))
	_, err := Repair(t.Context(), options.Dir)
	s.check(err)
	after := start(t, options)
	after.wantEvents("AAAA", 1, 603)
	after.wantSeats("ann", "AAAA")
}

func TestARepairRefusesWhatItWouldHarm(t *testing.T) {
	s := start(t, onSQLite(t))
	if _, err := Repair(t.Context(), s.options.Dir); !errors.Is(err, ErrInUse) {
		t.Errorf("under a server: %v", err)
	}
	s.stop()
	s.exec("INSERT INTO " + versionTable + " (version_id, is_applied) VALUES (9999, true)")
	if _, err := Repair(t.Context(), s.options.Dir); !errors.Is(err, ErrNewer) {
		t.Errorf("from a newer version: %v", err)
	}
	if _, err := Repair(t.Context(), t.TempDir()); err == nil || !strings.Contains(err.Error(), "no database") {
		t.Errorf("in an empty folder: %v", err)
	}
}

// A repair would drop a new table or column without a word.
func TestRebuildKnowsEveryTableAndIndex(t *testing.T) {
	var schema string
	s := start(t, onSQLite(t))
	s.check(s.Store.(*sqlite).read(func(rows *sql.Rows) error { return rows.Scan(&schema) }, `
		SELECT group_concat(name || ':' || (SELECT count(*) FROM pragma_table_info(s.name)), ' ' ORDER BY name)
		FROM sqlite_schema s WHERE name NOT LIKE 'sqlite%' AND name <> ?`, versionTable))
	const known = "bans:4 events:4 games:3 games_by_expiry:0 lobbies:3 lobbies_by_expiry:0 quotas:2 " +
		"results:4 results_by_age:0 results_by_origin:0 reviews:3 reviews_go_with_their_result:0 seats:3 seats_by_player:0 secrets:2 tail:2"
	if schema != known {
		t.Errorf("teach rebuild.go the schema %s", schema)
	}
}
