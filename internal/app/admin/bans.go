package admin

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/protect/ban"
	"github.com/wizard/wizard/internal/storage/store"
)

const (
	// maxBans bounds what each node of a cluster reads every second. A longer list belongs in a firewall.
	maxBans = 2000
	// banTimeout bounds each wait for the database.
	banTimeout = 5 * time.Second
)

// BanKeeper keeps a gateway's bans equal to the stored ones. While the store cannot be read, those last read hold.
type BanKeeper struct {
	Store store.Bans
	// Enforce returns how many sockets it has closed.
	Enforce func(*ban.Set) int
	Log     zerolog.Logger

	mu       sync.Mutex // keeps an older list from being enforced after a newer one
	enforced []store.Ban
}

// Reload reads the bans, and enforces them if they have changed.
func (k *BanKeeper) Reload(ctx context.Context) (bans []store.Ban, closed int, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.reload(ctx)
}

// change stores something and enforces the result, before a Reload can.
func (k *BanKeeper) change(ctx context.Context, write func(context.Context) error) (bans []store.Ban, closed int, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	writing, cancel := context.WithTimeout(ctx, banTimeout)
	defer cancel()
	if err := write(writing); err != nil {
		return nil, 0, fmt.Errorf("the bans cannot be changed: %w", err)
	}
	// What is stored must take effect even if the operator has stopped waiting.
	return k.reload(context.WithoutCancel(ctx))
}

func (k *BanKeeper) reload(ctx context.Context) (bans []store.Ban, closed int, err error) {
	ctx, cancel := context.WithTimeout(ctx, banTimeout)
	defer cancel()
	if bans, err = k.Store.List(ctx); err != nil {
		return nil, 0, fmt.Errorf("the bans cannot be read: %w", err)
	}
	if slices.EqualFunc(bans, k.enforced, func(a, b store.Ban) bool { return a.Range == b.Range && a.Until.Equal(b.Until) }) {
		return bans, 0, nil
	}
	var set ban.Set
	for _, b := range bans {
		set.Add(b.Range, b.Until)
	}
	k.enforced, closed = bans, k.Enforce(&set)
	k.Log.Info().Int("bans", len(bans)).Int("closed", closed).Msg("bans in force")
	return bans, closed, nil
}

// Follow reloads at this interval until ctx ends. That is how a ban made on one node reaches the others.
func (k *BanKeeper) Follow(ctx context.Context, every time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
			_, _, _ = k.Reload(ctx) // the journal reports a database that is away
		}
	}
}

// Ban is one banned address or range.
type Ban struct {
	Address string    `json:"address"`
	Reason  string    `json:"reason,omitempty"`
	Since   time.Time `json:"since"`
	// Until is zero for a ban that does not expire.
	Until time.Time `json:"until,omitzero"`
}

func describeBan(b store.Ban) Ban {
	return Ban{Address: ban.Text(b.Range), Reason: b.Reason, Since: b.Since.UTC(), Until: b.Until.UTC()}
}

// End says in words how long the ban lasts.
func (b Ban) End() string {
	if b.Until.IsZero() {
		return "for good"
	}
	return "until " + b.Until.Local().Format(timeLayout)
}

// Banned is the result of a ban.
type Banned struct {
	Ban
	// Closed counts this node's sockets.
	Closed int `json:"closed"`
	// Shared says that the range holds a proxy's address, under which all its visitors may arrive.
	Shared bool `json:"shared"`
}

// Unbanned is the result of lifting one.
type Unbanned struct {
	Address string `json:"unbanned"`
	// Overlapping is the other bans that still hold some or all of the range.
	Overlapping []string `json:"overlapping"`
}

type banRequest struct {
	Range  netip.Prefix
	For    time.Duration
	Reason string
}

// Ban bans a range for that long, or for good if that is 0. It replaces a ban of the same range.
func (c *Client) Ban(ctx context.Context, network netip.Prefix, length time.Duration, reason string) (Banned, error) {
	return post[Banned](ctx, c, "/bans", banRequest{network, length, reason})
}

// Unban lifts the ban of exactly that range.
func (c *Client) Unban(ctx context.Context, network netip.Prefix) (Unbanned, error) {
	return fetch[Unbanned](ctx, c, http.MethodDelete, "/bans?range="+url.QueryEscape(network.String()))
}

// Bans lists those in force, oldest first.
func (c *Client) Bans(ctx context.Context) ([]Ban, error) {
	return fetch[[]Ban](ctx, c, http.MethodGet, "/bans")
}

func (s *server) listBans(w http.ResponseWriter, r *http.Request) error {
	stored, _, err := s.Bans.Reload(r.Context())
	if err != nil {
		return err
	}
	bans := []Ban{}
	for _, b := range stored {
		bans = append(bans, describeBan(b))
	}
	return reply(w, bans)
}

func (s *server) ban(w http.ResponseWriter, r *http.Request) error {
	request, err := decode[banRequest](r)
	if err != nil {
		return err
	}
	before, _, err := s.Bans.Reload(r.Context())
	if err != nil {
		return err
	}
	if len(before) >= maxBans && !slices.ContainsFunc(before, func(b store.Ban) bool { return b.Range == request.Range }) {
		return fmt.Errorf("there are %d bans already: lift some, or ban a range in place of its addresses", maxBans)
	}
	added := store.Ban{Range: request.Range, Reason: request.Reason, Since: time.Now().Truncate(time.Millisecond)}
	if request.For > 0 {
		added.Until = added.Since.Add(request.For)
	}
	_, closed, err := s.Bans.change(r.Context(), func(ctx context.Context) error { return s.Bans.Store.Add(ctx, added) })
	if err != nil {
		return err
	}
	result := Banned{describeBan(added), closed, holdsProxy(request.Range, s.env.Config.TrustedProxies)}
	s.env.Log.Info().Str("address", result.Address).Str("lasts", result.End()).Msg("an operator banned an address")
	return reply(w, result)
}

// holdsProxy counts this host's own addresses too, from which a proxy comes that nobody has named.
func holdsProxy(network netip.Prefix, proxies []netip.Prefix) bool {
	return network.Contains(netip.AddrFrom4([4]byte{127, 0, 0, 1})) || network.Contains(netip.IPv6Loopback()) ||
		slices.ContainsFunc(proxies, network.Overlaps)
}

func (s *server) unban(w http.ResponseWriter, r *http.Request) error {
	network, err := netip.ParsePrefix(r.FormValue("range"))
	if err != nil {
		return err
	}
	var found bool
	left, _, err := s.Bans.change(r.Context(), func(ctx context.Context) (err error) {
		found, err = s.Bans.Store.Remove(ctx, network)
		return err
	})
	if err != nil {
		return err
	}
	result := Unbanned{Address: ban.Text(network), Overlapping: []string{}}
	for _, b := range left {
		if b.Range.Overlaps(network) {
			result.Overlapping = append(result.Overlapping, ban.Text(b.Range))
		}
	}
	switch {
	case !found && len(result.Overlapping) > 0:
		return fmt.Errorf("%s has no ban of its own, but overlaps that of %s: unban that", result.Address, result.Overlapping[0])
	case !found:
		return fmt.Errorf("%s is not banned", result.Address)
	}
	s.env.Log.Info().Str("address", result.Address).Msg("an operator lifted a ban")
	return reply(w, result)
}

// PrintBans writes one line for each ban.
func PrintBans(w io.Writer, bans []Ban) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "ADDRESS\tSINCE\tLASTS\tREASON")
	for _, b := range bans {
		reason := "-"
		if b.Reason != "" {
			reason = strconv.QuoteToGraphic(b.Reason) // it may well quote a player
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", b.Address, b.Since.Local().Format(timeLayout), b.End(), reason)
	}
	return out.Flush()
}
