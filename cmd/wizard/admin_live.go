package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/internal/protect/ban"
)

type adminShow struct {
	Code lobbyCode `arg:"" help:"The lobby's code."`
}

func (c *adminShow) Run(ctx context.Context, cmd *adminCmd) error {
	company, err := cmd.client().Show(ctx, string(c.Code))
	if err != nil {
		return err
	}
	return cmd.print(company, func() error { return company.Print(os.Stdout) })
}

// addressRange is an address or a range as an operator pastes it.
type addressRange netip.Prefix

func (r *addressRange) UnmarshalText(pasted []byte) error {
	network, err := ban.ParseRange(string(pasted))
	*r = addressRange(network)
	return err
}

type adminBan struct {
	Address addressRange `arg:"" help:"An address, or a range such as 203.0.113.0/24. An IPv6 address stands for its /56."`
	For     *duration    `placeholder:"TIME" help:"How long, such as 30m or 7d. Without it, for good."`
	Reason  string       `placeholder:"TEXT" help:"A note for \"wizard admin bans\". The player does not see it."`
}

func (c *adminBan) Run(ctx context.Context, cmd *adminCmd) (err error) {
	var length time.Duration
	if c.For != nil {
		if length = time.Duration(*c.For); length <= 0 {
			return usageError{errors.New("--for must be above 0: leave it out to ban for good")}
		}
	}
	if c.Reason != "" {
		if c.Reason, err = clean.Chat(c.Reason); err != nil {
			return usageError{fmt.Errorf("--reason: %w", err)}
		}
	}
	banned, err := cmd.client().Ban(ctx, netip.Prefix(c.Address), length, c.Reason)
	if err != nil {
		return err
	}
	warning := ""
	if banned.Shared {
		warning = "\nWarning: that covers a proxy or this host itself. It keeps out all visitors of a proxy that is not in TRUSTED_PROXIES " +
			"or sends no X-Forwarded-For. To undo it: wizard admin unban " + banned.Address
	}
	return cmd.say(banned, "Banned %s %s. Sockets closed here: %d.%s", banned.Address, banned.End(), banned.Closed, warning)
}

type adminUnban struct {
	Address addressRange `arg:"" help:"The address or range that was banned."`
}

func (c *adminUnban) Run(ctx context.Context, cmd *adminCmd) error {
	unbanned, err := cmd.client().Unban(ctx, netip.Prefix(c.Address))
	if err != nil {
		return err
	}
	note := ""
	if len(unbanned.Overlapping) > 0 {
		note = " Still banned: " + strings.Join(unbanned.Overlapping, ", ") + "."
	}
	return cmd.say(unbanned, "Lifted the ban of %s.%s", unbanned.Address, note)
}

type adminBans struct{}

func (adminBans) Run(ctx context.Context, cmd *adminCmd) error {
	bans, err := cmd.client().Bans(ctx)
	if err != nil {
		return err
	}
	return cmd.print(bans, func() error { return admin.PrintBans(os.Stdout, bans) })
}

type adminAnnounce struct {
	Text []string `arg:"" sep:"none" help:"Up to 300 characters."`
}

func (c *adminAnnounce) Run(ctx context.Context, cmd *adminCmd) error {
	text, err := clean.Chat(strings.Join(c.Text, " "))
	if err != nil {
		return usageError{err}
	}
	result, err := cmd.client().Announce(ctx, text)
	if err != nil {
		return err
	}
	errs := []error{cmd.say(result, "Announced. Clients: %d. Nodes: %d.", result.Clients, result.Nodes)}
	for _, node := range slices.Sorted(maps.Keys(result.Missed)) {
		errs = append(errs, fmt.Errorf("%s has not confirmed it: %q", node, result.Missed[node]))
	}
	return errors.Join(errs...)
}

type adminSet struct {
	Assignments []string `arg:"" name:"NAME=VALUE" sep:"none" help:"An empty value is the default."`
}

func (*adminSet) Help() string {
	return "These can change: " + strings.Join(config.Live(), ", ") + ". All other settings need a restart."
}

func (c *adminSet) Run(ctx context.Context, cmd *adminCmd) error {
	changed, err := cmd.client().Set(ctx, c.Assignments)
	if err != nil {
		return err
	}
	return cmd.print(changed, func() error { return changed.Print(os.Stdout) })
}

type adminNodes struct{}

func (adminNodes) Run(ctx context.Context, cmd *adminCmd) error {
	nodes, err := cmd.client().Nodes(ctx)
	if err != nil {
		return err
	}
	return cmd.print(nodes, func() error { return admin.PrintNodes(os.Stdout, nodes) })
}
