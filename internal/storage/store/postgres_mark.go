package store

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"slices"
	"time"
)

// mark is how a process notices that the database has gone back, as after a failover to a standby
// that was behind. Each write raises a number in a row that belongs to this process, and does so only
// if the row has the number of the last write that was confirmed.
//
// The row is in the table secrets, which holds any name and value and which older versions leave alone.
type mark struct {
	name            string
	sent, confirmed int64
	lost            bool // the row was behind, and the caller of Write has not heard of it yet
}

const (
	markPrefix = "mark "
	// A node that has not written for this long has ended.
	markTTL = 7 * 24 * time.Hour
)

// advance follows the wall clock where it can, so that a mark also says how old it is.
func (m *mark) advance(now time.Time) int64 {
	m.sent = max(m.sent+1, now.UnixMicro())
	return m.sent
}

// markBytes sort as their numbers do.
func markBytes(number int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(number)) }

// firstMark also deletes the marks of processes that have ended. For a single server that is all of them.
func (p *postgres) firstMark(ctx context.Context) error {
	const forget = "DELETE FROM secrets WHERE starts_with(name, $1) AND ($2 OR value < $3)"
	if _, err := p.pool.Exec(ctx, forget, markPrefix, p.cluster == "", markBytes(p.clock.Cutoff().Add(-markTTL).UnixMicro())); err != nil {
		return err
	}
	p.mark.name = markPrefix + rand.Text()
	return p.renewMark(ctx)
}

// renewMark also puts back what belongs to no lobby: the key to the tokens, and the epochs that were given out.
func (p *postgres) renewMark(ctx context.Context) error {
	_, err := p.pool.Exec(ctx, `
		WITH marked AS (
			INSERT INTO secrets VALUES ($1, $2), ('token', $3) ON CONFLICT (name) DO UPDATE SET value = excluded.value
			WHERE secrets.name = 'token' OR secrets.value < excluded.value
		)
		SELECT setval('epochs', $4) FROM epochs WHERE last_value < $4`,
		p.mark.name, markBytes(p.mark.advance(p.clock.Now())), p.secret, p.lastEpoch.Load())
	if err == nil {
		p.mark.confirmed, p.mark.lost = p.mark.sent, false
	}
	return err
}

// reinstate gives lobbies back to the owner that the database has forgotten. Another node may have
// played on from the older state meanwhile. It is fenced, and the owner's game replaces all stored events:
// a run of the other's that begins within that game may reach past its end.
const reinstate = `
WITH restored AS (
	SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bytea[]) AS r (code, epoch, game, body)
), reinstated AS (
	INSERT INTO lobbies AS l (code, node, epoch, expires_ms) SELECT code, $5, epoch, $6 FROM restored ORDER BY code
	ON CONFLICT (code) DO UPDATE SET node = excluded.node, epoch = excluded.epoch, written = 0 WHERE l.epoch < excluded.epoch
	RETURNING code
), whole AS (
	SELECT code, game, body FROM restored JOIN reinstated USING (code) WHERE body IS NOT NULL
), replaced AS (
	INSERT INTO events SELECT code, game, 0, body FROM whole ON CONFLICT (code, game, first) DO UPDATE SET body = excluded.body
), dropped AS (
	DELETE FROM folded f USING whole w WHERE f.code = w.code AND f.game = w.game
)
DELETE FROM events e USING whole w WHERE e.code = w.code AND e.game = w.game AND e.first > 0`

func (p *postgres) reinstate(ctx context.Context, changes []*Change) error {
	var codes []string
	var epochs, games []int64
	var bodies [][]byte
	for _, change := range changes {
		if !change.Restore {
			continue
		}
		var game uint64
		var body []byte // nil unless the change holds a game from its start
		if i := slices.IndexFunc(change.Runs, func(run Run) bool { return run.First == 0 }); i >= 0 {
			game, body = change.Runs[i].Game, sealRun(change.Code, change.Runs[i])
		}
		codes, epochs = append(codes, change.Code), append(epochs, int64(change.Epoch))
		games, bodies = append(games, int64(game)), append(bodies, body)
	}
	if len(codes) == 0 {
		return nil
	}
	_, err := p.pool.Exec(ctx, reinstate, codes, epochs, games, bodies, p.node.Load(), p.clock.Now().Add(emptyRowTTL).UnixMilli())
	return err
}
