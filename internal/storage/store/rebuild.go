package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/wizard/wizard/internal/storage/salvage"
	"github.com/wizard/wizard/messages"
)

// rebuild makes a new database at draft from all that can be read in the files, and from what add writes.
func rebuild(ctx context.Context, from openFiles, draft string, report *Repaired, add func(*connections) error) (err error) {
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	to, err := connectWriter(ctx, draft)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, to.close()) }()

	r := &rebuilder{to: to, mentioned: map[string]bool{}}
	err = to.transact(func() error {
		err := from.salvage("", func(row salvage.Row) error { return errors.Join(ctx.Err(), r.keep(row)) })
		if err == nil && add != nil {
			err = add(to)
		}
		if err == nil {
			err = r.complete(report)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("writing the new file failed, and nothing has changed: %w", err)
	}
	return nil
}

// salvage reads the rows on the pages that have the text, without SQLite. Nothing may write meanwhile.
func (f openFiles) salvage(text string, take func(salvage.Row) error) error {
	readers := []*io.SectionReader{nil, io.NewSectionReader(nil, 0, 0)}
	for i, file := range f.all() {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		readers[i] = io.NewSectionReader(file, 0, info.Size())
	}
	return salvage.Rows(readers[0], readers[1], text, take)
}

// salvageRuns is for a game that SQLite cannot read, often only because of a page beside or above its own.
func (s *sqlite) salvageRuns(code string, game uint64) (runs []Run, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	err = s.files.salvage(code, func(row salvage.Row) error {
		if shapeOf(row) == eventsShape && row[0] == code && row[1] == int64(game) {
			runs = append(runs, runOf(row))
		}
		return nil
	})
	return runs, err
}

const eventsShape = "tiib"

func runOf(row salvage.Row) Run {
	return unsealRun(row[0].(string), uint64(row[1].(int64)), uint32(row[2].(int64)), row[3].([]byte))
}

type rebuilder struct {
	to *connections
	// mentioned holds the codes in the indexes of the table lobbies.
	mentioned map[string]bool
}

// shapeOf has a letter for each column: n for null, i for an integer, t for text and b for a blob.
func shapeOf(row salvage.Row) string {
	shape := make([]byte, len(row))
	for i, value := range row {
		switch value.(type) {
		case int64:
			shape[i] = 'i'
		case string:
			shape[i] = 't'
		case []byte:
			shape[i] = 'b'
		default:
			shape[i] = 'n'
		}
	}
	return string(shape)
}

// keep knows a row's table by its shape, and trusts a record only if its checksum is right. Seats
// follow from the lobbies, reviews can be computed again, and quotas are not worth keeping without a checksum.
func (r *rebuilder) keep(row salvage.Row) (err error) {
	const keepGame = "INSERT INTO games VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET expires_ms = max(expires_ms, excluded.expires_ms)"
	switch shapeOf(row) {
	case "tb": // secrets
		return r.to.exec("REPLACE INTO secrets VALUES (?, ?)", row...)
	case "tib": // lobbies
		if lobby, _ := unsealLobby(row[0].(string), row[2].([]byte)); lobby != nil {
			return r.to.exec(`INSERT INTO lobbies VALUES (?, ?, ?) ON CONFLICT DO UPDATE
				SET expires_ms = excluded.expires_ms, record = excluded.record WHERE excluded.expires_ms > expires_ms`, row[0], lobby.ExpiresMs, row[2])
		}
	case "it": // lobbies_by_expiry
		r.mentioned[row[1].(string)] = true
	case "tii": // games, or the index of reviews, which has a result's id in place of a code
		if len(row[0].(string)) <= longestCode {
			return r.to.exec(keepGame, row...)
		}
	case "iitb": // results
		return r.keepResult(Result{ID: row[2].(string), record: row[3].([]byte)})
	case "ttii": // bans
		return r.to.exec("REPLACE INTO bans VALUES (?, ?, ?, ?)", row...)
	case "iti": // games_by_expiry
		return r.to.exec(keepGame, row[1], row[2], row[0])
	case eventsShape:
		return r.keepRun(row[0].(string), runOf(row))
	case "nb": // tail
		eachEntry(row[1].([]byte), func(code string, run Run) { err = errors.Join(err, r.keepRun(code, run)) })
	}
	return err
}

// longestCode lies between the length of a lobby's code and that of a result's id.
const longestCode = 16

// keepResult takes the other columns from the record, where the checksum covers them.
func (r *rebuilder) keepResult(found Result) error {
	if result, _ := found.Decode(); result != nil {
		found.finishedMs, found.origin = result.FinishedMs, int32(result.Origin)
		return insertResult(r.to, found)
	}
	return nil
}

func (r *rebuilder) keepRun(code string, run Run) error {
	if run.Damaged {
		return nil
	}
	return insertRun(r.to, code, run)
}

// complete writes what follows from the rows that were kept, and counts them.
func (r *rebuilder) complete(report *Repaired) error {
	var lobbies []*messages.LobbyRecord
	err := r.to.each(func(rows *sql.Rows) error {
		var code string
		var record []byte
		err := rows.Scan(&code, &record)
		lobbies = append(lobbies, storedTable(code, "", record).Lobby)
		return err
	}, "SELECT code, record FROM lobbies ORDER BY code")
	if err != nil {
		return err
	}
	report.Lobbies, report.Lost, report.Broken = len(lobbies), []string{}, []string{}
	for _, lobby := range lobbies {
		delete(r.mentioned, lobby.Code)
		if err := r.completeLobby(lobby, report); err != nil {
			return err
		}
	}
	for code := range r.mentioned {
		report.Lost = append(report.Lost, code)
	}
	slices.Sort(report.Lost)

	if err := r.to.exec("INSERT OR IGNORE INTO games SELECT DISTINCT code, game, ? FROM events", time.Now().Add(orphanTTL).UnixMilli()); err != nil {
		return err
	}
	return r.to.each(func(rows *sql.Rows) error { return rows.Scan(&report.Games, &report.NewKey) },
		"SELECT (SELECT count(*) FROM (SELECT DISTINCT code, game FROM events WHERE length(body) > 1)), NOT EXISTS (SELECT 1 FROM secrets WHERE name = 'token')")
}

func (r *rebuilder) completeLobby(lobby *messages.LobbyRecord, report *Repaired) error {
	if err := insertSeats(r.to, lobby.Code, indexed(lobby)); err != nil || lobby.Game == 0 {
		return err
	}
	if err := r.to.exec("REPLACE INTO games VALUES (?, ?, ?)", lobby.Code, int64(lobby.Game), lobby.GameExpiresMs); err != nil {
		return err
	}
	runs, err := queryRuns(r.to.each, lobby.Code, lobby.Game)
	if err != nil || lobby.Stage == messages.Stage_STAGE_GATHERING {
		return err
	}
	if events, _ := Events(runs); len(events) > 0 {
		return nil
	}
	report.Broken = append(report.Broken, lobby.Code)
	// With no event at all, the game would be dealt anew without a word to its players.
	return insertRun(r.to, lobby.Code, Run{Game: lobby.Game, Damaged: true})
}
