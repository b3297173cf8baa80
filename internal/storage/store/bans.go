package store

import (
	"context"
	"net/netip"
	"time"
)

// Bans are the ranges of addresses that an operator keeps out. A change is synced before it returns.
type Bans interface {
	// Add replaces a ban of the same range.
	Add(ctx context.Context, ban Ban) error
	// Remove reports whether exactly that range was banned.
	Remove(ctx context.Context, network netip.Prefix) (found bool, err error)
	// List returns those that have not ended, oldest first.
	List(ctx context.Context) ([]Ban, error)
}

// Ban is one range. Its times are kept to the millisecond.
type Ban struct {
	Range  netip.Prefix
	Reason string
	// Until is zero for a ban without an end.
	Since, Until time.Time
}

type bans struct {
	db    database
	clock *Clock
}

func (b *bans) Add(ctx context.Context, ban Ban) error {
	var until int64
	if !ban.Until.IsZero() {
		until = ban.Until.UnixMilli()
	}
	_, err := b.db.change(ctx, `
		INSERT INTO bans VALUES ($1, $2, $3, $4)
		ON CONFLICT (network) DO UPDATE SET reason = excluded.reason, since_ms = excluded.since_ms, until_ms = excluded.until_ms`,
		ban.Range.Masked().String(), ban.Reason, ban.Since.UnixMilli(), until)
	return err
}

func (b *bans) Remove(ctx context.Context, network netip.Prefix) (bool, error) {
	removed, err := b.db.change(ctx, "DELETE FROM bans WHERE network = $1 AND (until_ms = 0 OR until_ms > $2) RETURNING 1",
		network.Masked().String(), b.clock.Cutoff().UnixMilli())
	return removed > 0, err
}

func (b *bans) List(ctx context.Context) (list []Ban, err error) {
	err = b.db.query(ctx, func(r row) error {
		var network, reason string
		var since, until int64
		if err := r.Scan(&network, &reason, &since, &until); err != nil {
			return err
		}
		// A damaged row must not lift the other bans.
		if parsed, err := netip.ParsePrefix(network); err == nil {
			ban := Ban{Range: parsed, Reason: reason, Since: time.UnixMilli(since)}
			if until != 0 {
				ban.Until = time.UnixMilli(until)
			}
			list = append(list, ban)
		}
		return nil
	}, "SELECT network, reason, since_ms, until_ms FROM bans WHERE until_ms = 0 OR until_ms > $1 ORDER BY since_ms, network", b.clock.Cutoff().UnixMilli())
	return list, err
}

func (b *bans) sweep(ctx context.Context, cutoff time.Time) error {
	_, err := b.db.change(ctx, "DELETE FROM bans WHERE until_ms <> 0 AND until_ms <= $1", cutoff.UnixMilli())
	return err
}
