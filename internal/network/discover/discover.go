// Package discover follows the addresses behind a list of names.
package discover

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/rs/zerolog"
)

const (
	interval = 2 * time.Second
	timeout  = 3 * time.Second
	// mostPerName bounds what a name server can make this node dial.
	mostPerName = 256
)

// Resolver is the part of a net.Resolver that Watch needs.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Watch calls found with every ip:port behind the host:port pairs, sorted, at the start and on each
// change, until ctx ends. A name that does not exist has no address. One whose lookup fails keeps
// those it had, since trouble with the name server says nothing about the hosts.
func Watch(ctx context.Context, hostPorts []string, resolver Resolver, log zerolog.Logger, found func([]string)) {
	known, failing := make([][]string, len(hostPorts)), make([]bool, len(hostPorts))
	var reported []string
	for {
		for i, hostPort := range hostPorts {
			addresses, err := lookUp(ctx, resolver, hostPort)
			if ctx.Err() != nil {
				return
			}
			if err != nil && !failing[i] {
				log.Warn().Err(err).Str("name", hostPort).Msg("cannot look up a name; trying again")
			}
			failing[i] = err != nil
			if dns, ok := errors.AsType[*net.DNSError](err); err == nil || ok && dns.IsNotFound {
				known[i] = addresses
			}
			all := slices.Concat(known...)
			slices.Sort(all)
			if all = slices.Compact(all); !slices.Equal(all, reported) {
				reported = all
				found(all)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
}

func lookUp(ctx context.Context, resolver Resolver, hostPort string) ([]string, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	if _, err := netip.ParseAddr(host); err == nil {
		return []string{hostPort}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ips, err := resolver.LookupNetIP(ctx, "ip", host)
	slices.SortFunc(ips, netip.Addr.Compare)
	var addresses []string
	for _, ip := range ips[:min(len(ips), mostPerName)] {
		addresses = append(addresses, net.JoinHostPort(ip.Unmap().String(), port))
	}
	return addresses, err
}
