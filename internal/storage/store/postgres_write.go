package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wizard/wizard/messages"
)

// writeEvents is all that a batch of moves needs. The lock on a lobby's row makes a claim wait for the
// commit, so the new owner either reads these events or has fenced them. Nothing is stored unless the
// mark moves, so no write lands behind a gap.
const writeEvents = `
WITH marked AS (
	UPDATE secrets SET value = $9 WHERE name = $7 AND value >= $8 AND value < $9 RETURNING name
), held AS MATERIALIZED (
	SELECT code, written FROM unnest($1::text[], $2::bigint[]) AS c (code, epoch),
		LATERAL (SELECT written FROM lobbies l WHERE l.code = c.code AND l.epoch = c.epoch FOR SHARE) AS owner
	WHERE EXISTS (SELECT FROM marked)
), stored AS (
	INSERT INTO events SELECT * FROM unnest($3::text[], $4::bigint[], $5::integer[], $6::bytea[]) AS e (code, game, first, body)
	WHERE code IN (SELECT code FROM held)
	ON CONFLICT (code, game, first) DO UPDATE SET body = excluded.body WHERE length(excluded.body) >= length(events.body)
)`

// A write that was given up may still arrive, after later ones. Its number, $23, keeps it from undoing them.
const writeRest = `, rewritten AS (
	UPDATE lobbies l SET written = $23, expires_ms = r.expires_ms, record = r.record, players = string_to_array(r.players, ' ')
	FROM unnest($10::text[], $11::bigint[], $12::bytea[], $13::text[]) AS r (code, expires_ms, record, players)
	WHERE l.code = r.code AND l.written < $23 AND r.code IN (SELECT code FROM held)
), kept AS (
	INSERT INTO games SELECT * FROM unnest($14::text[], $15::bigint[], $16::bigint[]) AS g (code, game, expires_ms)
	WHERE code IN (SELECT code FROM held WHERE written < $23)
	ON CONFLICT (code, game) DO UPDATE SET expires_ms = excluded.expires_ms
), adopted AS (
	INSERT INTO games SELECT code, game, $19::bigint FROM unnest($17::text[], $18::bigint[]) AS g (code, game)
	WHERE code IN (SELECT code FROM held)
	ON CONFLICT DO NOTHING
), spent AS (
	INSERT INTO quotas SELECT * FROM unnest($20::text[], $21::bigint[]) AS q (address, full_ms)
	WHERE EXISTS (SELECT FROM marked)
	ON CONFLICT (address) DO UPDATE
	SET full_ms = greatest(excluded.full_ms, quotas.full_ms + ($22::bigint[])[array_position($20, excluded.address)])
)`

const writeFinished = `, finished AS (
	SELECT * FROM unnest($24::text[], $25::bigint[], $26::bigint[], $27::integer[], $28::text[], $29::bytea[])
		AS f (code, game, finished_ms, origin, id, record)
	WHERE code IN (SELECT code FROM held)
), recorded AS (
	INSERT INTO results SELECT finished_ms, origin, id, record FROM finished ON CONFLICT DO NOTHING
), listed AS (
	INSERT INTO unfolded SELECT code, game FROM finished ON CONFLICT DO NOTHING
)`

const writeOutcome = `
SELECT EXISTS (SELECT FROM marked), ARRAY (SELECT code FROM unnest($1) AS c (code) WHERE code NOT IN (SELECT code FROM held))`

// release is a statement by itself, since one may not change a row twice.
const release = `UPDATE lobbies l SET node = NULL FROM unnest($1::text[], $2::bigint[]) AS r (code, epoch) WHERE l.code = r.code AND l.epoch = r.epoch`

// A row without a record stays this long, for its owner's next commit.
const emptyRowTTL = time.Minute

// columns is a batch as the arrays that those statements take.
type columns struct {
	held, released struct {
		codes  []string
		epochs []int64
	}
	events struct {
		codes  []string
		games  []int64
		firsts []int32
		bodies [][]byte
	}
	rows struct {
		codes, players []string
		expiries       []int64
		records        [][]byte
	}
	// Those adopted have begun, and get a row in case their lobby never names them.
	kept, adopted struct {
		codes           []string
		games, expiries []int64
	}
	quotas struct {
		addresses   []string
		full, spent []int64
	}
	results struct {
		codes, ids  []string
		games, ends []int64
		origins     []int32
		records     [][]byte
	}
}

func (p *postgres) Write(ctx context.Context, batch Batch) (fenced []string, err error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if !p.mark.lost {
		fenced, err = p.write(ctx, batch)
	}
	if p.mark.lost {
		if err = p.renewMark(ctx); err == nil {
			return nil, ErrWentBack
		}
	}
	return fenced, p.classify(err)
}

// classify tells an error that the batch has caused from one that any batch would get.
func (p *postgres) classify(err error) error {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	if failure.Code == readOnlyTransaction {
		// The address may lead to the primary again soon, and these connections never will.
		p.pool.Reset()
	}
	if slices.ContainsFunc(rejections, func(class string) bool { return strings.HasPrefix(failure.Code, class) }) {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return err
}

const readOnlyTransaction = "25006"

// rejections are the beginnings of SQLSTATEs: a row written twice, bad data, a constraint, a value
// that is too large, a trigger's refusal, and a damaged table or index.
var rejections = []string{"21", "22", "23", "54", "P0", "XX001", "XX002"}

func (p *postgres) write(ctx context.Context, batch Batch) (fenced []string, err error) {
	if err := p.reinstate(ctx, batch.Changes); err != nil {
		return nil, err
	}
	var c columns
	now := p.clock.Now()
	for _, change := range batch.Changes {
		if err := c.add(change, now); err != nil {
			return nil, err
		}
	}
	// In one order on all nodes, or two could deadlock.
	for _, quota := range slices.SortedFunc(slices.Values(batch.Quotas), byAddress) {
		c.quotas.addresses = append(c.quotas.addresses, quota.Address)
		c.quotas.full, c.quotas.spent = append(c.quotas.full, quota.FullMs), append(c.quotas.spent, takeSpent(quota))
	}

	query := writeEvents
	args := []any{c.held.codes, c.held.epochs, c.events.codes, c.events.games, c.events.firsts, c.events.bodies,
		p.mark.name, markBytes(p.mark.confirmed), markBytes(p.mark.advance(now))}
	if len(c.rows.codes)+len(c.kept.codes)+len(c.adopted.codes)+len(c.quotas.addresses)+len(c.results.codes) > 0 {
		query += writeRest
		args = append(args, c.rows.codes, c.rows.expiries, c.rows.records, c.rows.players,
			c.kept.codes, c.kept.games, c.kept.expiries, c.adopted.codes, c.adopted.games, now.Add(orphanTTL).UnixMilli(),
			c.quotas.addresses, c.quotas.full, c.quotas.spent, p.writes.Add(1))
	}
	if r := &c.results; len(r.codes) > 0 {
		query += writeFinished
		args = append(args, r.codes, r.games, r.ends, r.origins, r.ids, r.records)
	}
	var marked bool
	if err := p.pool.QueryRow(ctx, query+writeOutcome, args...).Scan(&marked, &fenced); err != nil {
		return nil, err
	}
	if !marked {
		p.mark.lost = true
		return nil, nil
	}
	p.mark.confirmed = p.mark.sent
	if p.cluster != "" && len(c.released.codes) > 0 {
		_, err = p.pool.Exec(ctx, release, c.released.codes, c.released.epochs)
	}
	return fenced, err
}

func byAddress(a, b *messages.Quota) int { return strings.Compare(a.Address, b.Address) }

func (c *columns) add(change *Change, now time.Time) error {
	code := change.Code
	c.held.codes, c.held.epochs = append(c.held.codes, code), append(c.held.epochs, int64(change.Epoch))
	if change.Release {
		c.released.codes, c.released.epochs = append(c.released.codes, code), append(c.released.epochs, int64(change.Epoch))
	}
	for i, run := range change.Runs {
		if covered(change.Runs, i) {
			continue // one statement may not write a row twice
		}
		e := &c.events
		e.codes, e.games = append(e.codes, code), append(e.games, int64(run.Game))
		e.firsts, e.bodies = append(e.firsts, int32(run.First)), append(e.bodies, sealRun(code, run))
		if _, kept := change.Keep[run.Game]; run.First == 0 && !kept {
			c.adopted.codes, c.adopted.games = append(c.adopted.codes, code), append(c.adopted.games, int64(run.Game))
		}
	}
	for game, until := range change.Keep {
		k := &c.kept
		k.codes, k.games, k.expiries = append(k.codes, code), append(k.games, int64(game)), append(k.expiries, until)
	}
	for _, result := range change.Results {
		r := &c.results
		r.codes, r.games, r.ids = append(r.codes, code), append(r.games, int64(result.game)), append(r.ids, result.ID)
		r.ends, r.origins, r.records = append(r.ends, result.finishedMs), append(r.origins, result.origin), append(r.records, result.record)
	}
	switch {
	case change.Delete:
		c.addRow(code, now.Add(emptyRowTTL).UnixMilli(), nil, nil)
	case change.Lobby != nil:
		record, err := sealLobby(code, change.Lobby)
		if err != nil {
			return err
		}
		c.addRow(code, change.Lobby.ExpiresMs, record, playersOf(change.Lobby))
	}
	return nil
}

func (c *columns) addRow(code string, expires int64, record []byte, players []string) {
	r := &c.rows
	r.codes, r.expiries = append(r.codes, code), append(r.expiries, expires)
	r.records, r.players = append(r.records, record), append(r.players, strings.Join(players, " "))
}

// covered reports whether another run begins at the same event and is the better of the two.
func covered(runs []Run, i int) bool {
	for j, other := range runs {
		if other.Game == runs[i].Game && other.First == runs[i].First && (other.Count > runs[i].Count || other.Count == runs[i].Count && j < i) {
			return true
		}
	}
	return false
}

func playersOf(lobby *messages.LobbyRecord) []string {
	players := []string{}
	for _, seat := range indexed(lobby) {
		players = append(players, seat.Player)
	}
	return players
}

// Nodes that sweep at once skip each other's rows. None touches what another member owns, since
// their clocks may differ.
const sweepExpired = `
WITH others AS (
	SELECT ARRAY (SELECT id FROM members WHERE id <> $3) AS ids
), old_lobbies AS (
	DELETE FROM lobbies WHERE code = ANY (ARRAY (
		SELECT code FROM lobbies WHERE expires_ms <= $1 AND (node = ANY ((SELECT ids FROM others)::text[])) IS NOT TRUE
		LIMIT $2 FOR UPDATE SKIP LOCKED))
	RETURNING code
), old_games AS (
	DELETE FROM games WHERE (code, game) IN (
		SELECT code, game FROM games g WHERE expires_ms <= $1
		AND ((SELECT node FROM lobbies l WHERE l.code = g.code) = ANY ((SELECT ids FROM others)::text[])) IS NOT TRUE
		LIMIT $2 FOR UPDATE SKIP LOCKED)
	RETURNING code, game
), old_events AS (
	DELETE FROM events e USING old_games g WHERE e.code = g.code AND e.game = g.game
), old_quotas AS (
	DELETE FROM quotas WHERE address = ANY (ARRAY (SELECT address FROM quotas WHERE full_ms <= $1 FOR UPDATE SKIP LOCKED))
)
SELECT (SELECT count(*) FROM old_lobbies) = $2 OR (SELECT count(*) FROM old_games) = $2`

func (p *postgres) Sweep(ctx context.Context, cutoff time.Time) (more bool, err error) {
	// This is the one call that comes regularly, and a restart of PostgreSQL drops the lock.
	if err := p.holdServerLock(ctx); err != nil {
		return false, err
	}
	err = p.pool.QueryRow(ctx, sweepExpired, cutoff.UnixMilli(), sweepStep, p.node.Load()).Scan(&more)
	moreResults, resultsErr := p.sweep(ctx, cutoff)
	moreFolds, foldErr := p.foldFinished(ctx)
	return more || moreResults || moreFolds, errors.Join(err, resultsErr, foldErr)
}
