package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/wizard/wizard/messages"
)

// ownership is a lobby's row without its record.
type ownership struct {
	epoch  int64
	exists bool
	// node and address are empty unless the owner is a member.
	node, address string
}

func (p *postgres) ownership(ctx context.Context, code string) (ownership, error) {
	var o ownership
	err := p.pool.QueryRow(ctx, `
		SELECT epoch, record IS NOT NULL AND (expires_ms > $2 OR m.id IS NOT NULL AND m.id IS DISTINCT FROM $3), coalesce(m.id, ''), coalesce(m.address, '')
		FROM lobbies l LEFT JOIN members m ON m.id = l.node WHERE code = $1`,
		code, p.clock.Cutoff().UnixMilli(), p.node.Load()).Scan(&o.epoch, &o.exists, &o.node, &o.address)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return o, err
}

// take gives a lobby to a node, if its epoch is still the one that was seen and the node is a member.
// An expired record is cleared, since the code is being used again. The epoch rises even if the
// sequence has gone back with the database.
const take = `
INSERT INTO lobbies AS l (code, node, epoch, expires_ms)
SELECT $1, $2, nextval('epochs'), $5 WHERE $2::text IS NULL OR EXISTS (SELECT FROM members WHERE id = $2)
ON CONFLICT (code) DO UPDATE SET node = excluded.node, epoch = greatest(excluded.epoch, l.epoch + 1), written = 0,
	record     = CASE WHEN l.expires_ms > $4 THEN l.record END,
	players    = CASE WHEN l.expires_ms > $4 THEN l.players ELSE '{}' END,
	expires_ms = CASE WHEN l.expires_ms > $4 AND l.record IS NOT NULL THEN l.expires_ms ELSE $5 END
WHERE l.epoch = $3
RETURNING epoch, record`

// take returns epoch 0 if another was quicker.
func (p *postgres) take(ctx context.Context, code string, node *string, seen int64) (epoch int64, record []byte, err error) {
	err = p.pool.QueryRow(ctx, take, code, node, seen, p.clock.Cutoff().UnixMilli(), p.clock.Now().Add(emptyRowTTL).UnixMilli()).Scan(&epoch, &record)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	for last := p.lastEpoch.Load(); epoch > last && !p.lastEpoch.CompareAndSwap(last, epoch); {
		last = p.lastEpoch.Load()
	}
	return epoch, record, err
}

// Whoever loses the race for a lobby looks again, and then finds its owner.
const takeTries = 3

func (p *postgres) Claim(ctx context.Context, code string, create bool) (Claim, error) {
	node := p.node.Load()
	for range takeTries {
		owner, err := p.ownership(ctx, code)
		if err != nil || !owner.exists && !create {
			return Claim{}, err
		}
		if node != nil && owner.node != "" && owner.node != *node {
			break
		}
		epoch, record, err := p.take(ctx, code, node, owner.epoch)
		if err != nil {
			return Claim{}, err
		}
		if epoch != 0 {
			claim := Claim{Epoch: uint64(epoch), Previous: uint64(owner.epoch)}
			if record != nil {
				claim.Lobby, claim.Damage = unsealLobby(code, record)
			}
			return claim, nil
		}
	}
	return Claim{Fenced: true}, nil
}

func (p *postgres) Runs(ctx context.Context, code string, game uint64) ([]Run, error) {
	rows, _ := p.pool.Query(ctx, "SELECT first, body FROM events WHERE code = $1 AND game = $2", code, int64(game))
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Run, error) {
		var first int32
		var body []byte
		err := row.Scan(&first, &body)
		return unsealRun(code, game, uint32(first), body), err
	})
}

func (p *postgres) LatestGame(ctx context.Context, code string) (uint64, error) {
	var game int64
	err := p.pool.QueryRow(ctx, "SELECT coalesce(max(game), 0) FROM games WHERE code = $1 AND expires_ms + 0 > $2",
		code, p.clock.Cutoff().UnixMilli()).Scan(&game)
	return uint64(game), err
}

func (p *postgres) Seats(ctx context.Context, player string) ([]Seat, error) {
	// The sum keeps the planner from the index of expiries.
	rows, _ := p.pool.Query(ctx, `
		SELECT code, record FROM lobbies WHERE players @> ARRAY[$1::text]
		AND (expires_ms + 0 > $2 OR node IN (SELECT id FROM members WHERE id IS DISTINCT FROM $3))`,
		player, p.clock.Cutoff().UnixMilli(), p.node.Load())
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Seat, error) {
		var seat Seat
		var record []byte
		err := row.Scan(&seat.Code, &record)
		lobby, _ := unsealLobby(seat.Code, record)
		for _, stored := range SeatsIn(lobby, player) {
			seat.SinceMs = stored.SinceMs
		}
		return seat, err
	})
}

func (p *postgres) Tables(ctx context.Context, after string, limit int) ([]*messages.StoredTable, error) {
	rows, _ := p.pool.Query(ctx, `
		SELECT code, coalesce(m.address, ''), record FROM lobbies l LEFT JOIN members m ON m.id = l.node
		WHERE code > $1 AND record IS NOT NULL AND expires_ms + 0 > $2 ORDER BY code LIMIT $3`, after, p.clock.Cutoff().UnixMilli(), limit)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*messages.StoredTable, error) {
		var code, node string
		var record []byte
		err := row.Scan(&code, &node, &record)
		return storedTable(code, node, record), err
	})
}

func (p *postgres) Quotas(ctx context.Context) ([]*messages.Quota, error) {
	rows, _ := p.pool.Query(ctx, "SELECT address, full_ms FROM quotas WHERE full_ms > $1", p.clock.Cutoff().UnixMilli())
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*messages.Quota, error) {
		quota := &messages.Quota{}
		return quota, row.Scan(&quota.Address, &quota.FullMs)
	})
}
