package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// Membership is what a store that was opened with Options.Cluster also does.
//
// A lobby changes its owner only when that has released it or is no member any more. So a node has
// lost all its lobbies exactly when a Heartbeat misses it, and none before.
type Membership interface {
	// Join enters a node under an id that has never been used. It removes whoever had that address,
	// which can only be the same node before. Claims are made in the new name from then on.
	Join(ctx context.Context, self Member) error
	// Heartbeat renews the node's row if it is still there, and returns the members in the order of their
	// addresses.
	Heartbeat(ctx context.Context, self Member) ([]Member, error)
	// Evict removes a member, unless that has renewed its row since Heartbeat returned it, or the caller is
	// no member itself. So it does no harm if a stalled database runs it late.
	Evict(ctx context.Context, member Member) error
	// Leave removes a node.
	Leave(ctx context.Context, id string) error
	// Owner returns the address of a lobby's owner, or "" if there is no such lobby. One that has no
	// owner is given to the member whose id heir returns.
	Owner(ctx context.Context, code string, heir func() string) (address string, err error)
}

// Member is one node of a cluster.
type Member struct {
	ID, Address string
	// Draining says that it wants no lobbies, because it is drained or isolated, and Accepting that it would admit a new one.
	Draining, Accepting bool
	// Lobbies is how many it has in memory, and Capacity how many games it may run.
	Lobbies, Capacity int
	// Seen is the time of its last heartbeat and Silent the time since, both by the database's clock. Only
	// the store sets them.
	Seen   time.Time
	Silent time.Duration
	// FirstRelease marks a node that has yet to be upgraded. Once no member has it, none ever will again.
	FirstRelease bool
}

// ErrOtherCluster is why a node may not join.
var ErrOtherCluster = errors.New("the database belongs to another cluster")

func (p *postgres) Join(ctx context.Context, self Member) error {
	var other *string
	err := p.pool.QueryRow(ctx, `
		WITH other AS (
			SELECT min(cluster) AS name FROM members WHERE cluster <> $2 AND address <> $3 AND seen > now() - interval '10 seconds'
		), replaced AS (
			DELETE FROM members WHERE (address = $3 OR cluster <> $2) AND (SELECT name FROM other) IS NULL
		), joined AS (
			INSERT INTO members SELECT $1, $2, $3, now(), $4, $5, $6, $7, false FROM other WHERE name IS NULL
		)
		SELECT name FROM other`,
		self.ID, p.cluster, self.Address, self.Draining, self.Accepting, self.Lobbies, self.Capacity).Scan(&other)
	if err != nil {
		return err
	}
	if other != nil {
		return fmt.Errorf("%w, %q: give all nodes the same CLUSTER_NAME, or each cluster its own database", ErrOtherCluster, *other)
	}
	p.node.Store(&self.ID)
	return nil
}

func (p *postgres) Heartbeat(ctx context.Context, self Member) ([]Member, error) {
	rows, _ := p.pool.Query(ctx, `
		WITH renewed AS (
			UPDATE members SET seen = now(), draining = $2, accepting = $3, lobbies = $4, capacity = $5 WHERE id = $1 RETURNING *
		)
		SELECT id, address, draining, accepting, lobbies, capacity, seen, now() - seen, first_release FROM (
			SELECT * FROM renewed UNION ALL SELECT * FROM members WHERE id <> $1
		) AS everyone ORDER BY address`,
		self.ID, self.Draining, self.Accepting, self.Lobbies, self.Capacity)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Member])
}

func (p *postgres) Evict(ctx context.Context, member Member) error {
	// A locked row is being renewed or evicted at this moment, so there is nothing to wait for.
	_, err := p.pool.Exec(ctx, `
		DELETE FROM members WHERE id IN (SELECT id FROM members WHERE id = $1 AND seen = $2 FOR UPDATE SKIP LOCKED)
			AND EXISTS (SELECT FROM members WHERE id = $3)`,
		member.ID, member.Seen, p.node.Load())
	return err
}

func (p *postgres) Leave(ctx context.Context, id string) error {
	_, err := p.pool.Exec(ctx, "DELETE FROM members WHERE id = $1", id)
	return err
}

func (p *postgres) Owner(ctx context.Context, code string, heir func() string) (string, error) {
	for range takeTries {
		owner, err := p.ownership(ctx, code)
		if err != nil || owner.address != "" || !owner.exists {
			return owner.address, err
		}
		node := heir()
		if _, _, err := p.take(ctx, code, &node, owner.epoch); err != nil {
			return "", err
		}
	}
	return "", errors.New("no member can take the lobby")
}
