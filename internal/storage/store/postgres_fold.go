package store

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
)

// A running game has a row for each move, because that is the cheapest to commit. A row's header and index
// entry are many times the move, so once the game has finished, any node folds them into one row of the table folded.
//
// A fold changes no event, so it needs no epoch. It locks only rows of a finished game, so no commit waits for it.

// foldsPerSweep keeps a Sweep well within its time limit.
const foldsPerSweep = 16

// The game is taken off the list first. So a fold that is cut short, or a game that cannot be folded,
// costs only room, and only until the game expires.
const takeUnfolded = `
DELETE FROM unfolded WHERE (code, game) IN (SELECT code, game FROM unfolded LIMIT $1 FOR UPDATE SKIP LOCKED) RETURNING code, game`

// The first row must be as it was read. It is not if an owner has stored the game again meanwhile, which
// may be another line of play: see reinstate.
const foldEvents = `
WITH beginning AS (
	DELETE FROM ONLY events WHERE code = $1 AND game = $2 AND first = 0 AND body = $3 RETURNING code, game
), whole AS (
	INSERT INTO folded SELECT code, game, 0, $4 FROM beginning ON CONFLICT (code, game) DO UPDATE SET body = excluded.body
)
DELETE FROM ONLY events WHERE code = $1 AND game = $2 AND first = ANY ($5) AND EXISTS (SELECT FROM beginning)`

func (p *postgres) foldFinished(ctx context.Context) (more bool, err error) {
	rows, _ := p.pool.Query(ctx, takeUnfolded, foldsPerSweep)
	games, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (key gameKey, err error) {
		err = row.Scan(&key.code, &key.game)
		return key, err
	})
	for _, key := range games {
		runs, failure := p.Runs(ctx, key.code, key.game)
		if failure == nil {
			failure = p.fold(ctx, key.code, runs)
		}
		err = errors.Join(err, failure)
	}
	return err == nil && len(games) == foldsPerSweep, err
}

// fold leaves a game with a gap or a damaged row as it is, for the bug report.
func (p *postgres) fold(ctx context.Context, code string, runs []Run) error {
	slices.SortFunc(runs, func(a, b Run) int { return int(a.First) - int(b.First) })
	var joined []Run
	var firsts []int32
	for _, run := range runs {
		joined, firsts = Extend(joined, run), append(firsts, int32(run.First))
	}
	if len(runs) < 2 || len(joined) > 1 || firsts[0] != 0 {
		return nil
	}
	_, err := p.pool.Exec(ctx, foldEvents, code, int64(runs[0].Game), sealRun(code, runs[0]), sealRun(code, joined[0]), firsts[1:])
	return err
}
