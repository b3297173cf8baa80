// Package storage measures how much room a finished game takes in each database.
//
//	go test ./tests/bench/storage -run '^$' -bench . -benchtime 1x -timeout 30m
package storage

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/tests/internal/rig"
)

// The first waves are not counted. They take the room that running games need, which later ones use again.
const warmUpWaves, waves, gamesInAWave = 4, 6, 20

// playWave plays whole games of four people, each at a table of its own.
func playWave(b *testing.B, server *rig.Server) {
	var tables []*rig.Table
	for i := range gamesInAWave {
		// Joining counts as a guess, and one address has only a few.
		d := server.Dialer()
		d.From = fmt.Sprint("127.1.0.", 1+i)
		tables = append(tables, rig.Play(b, rig.Plan{Humans: []rig.Dialer{d, d, d, d}}))
	}
	for _, table := range tables {
		table.Wait()
		table.Abandon()
	}
}

func reportPerGame(b *testing.B, bytes int64, unit string) {
	b.ReportMetric(float64(bytes)/1000/(waves*gamesInAWave), unit)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkPostgres reports how much all tables and indexes grow with each game, while PostgreSQL's
// ordinary vacuum keeps up. That includes the room that is free inside them.
func BenchmarkPostgres(b *testing.B) {
	url := storetest.StartPostgres(b).NewURL(b)
	server := rig.Serve(b, rig.Fast, rig.Roomy, rig.Settings{"DATABASE_URL": url})
	ask := func(query string) (answer int64) {
		check(b, storetest.Exec(url, query, &answer))
		return answer
	}
	const (
		all     = "SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace"
		results = "SELECT pg_total_relation_size('results')"
	)
	var allBefore, resultsBefore int64
	for wave := range warmUpWaves + waves {
		if wave == warmUpWaves {
			allBefore, resultsBefore = ask(all), ask(results)
		}
		playWave(b, server)
		rig.Eventually(b, "the games are folded", func() bool { return ask("SELECT count(*) FROM events WHERE first > 0") == 0 })
		check(b, storetest.Exec(url, "VACUUM"))
	}
	reportPerGame(b, ask(all)-allBefore, "KB/game")
	reportPerGame(b, ask(results)-resultsBefore, "KB/result")
}

// BenchmarkSQLite reports the pages in use, after a stop has emptied the tail.
func BenchmarkSQLite(b *testing.B) {
	server := rig.Serve(b, rig.Fast, rig.Roomy)
	for range waves {
		playWave(b, server)
	}
	check(b, server.Signal(os.Interrupt))
	server.Wait()

	db, err := sql.Open("sqlite", filepath.Join(server.Settings["DATA_DIR"], store.FileName))
	check(b, err)
	defer db.Close()
	var all, results int64
	check(b, db.QueryRow("SELECT sum(pgsize), sum(pgsize) FILTER (WHERE name LIKE '%results%') FROM dbstat").Scan(&all, &results))
	reportPerGame(b, all, "KB/game")
	reportPerGame(b, results, "KB/result")
}
