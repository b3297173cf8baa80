// Package lan finds the address at which others on the local network reach this machine. It sends nothing.
package lan

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
)

// Address returns the likeliest one, or false if the machine is on no network.
func Address() (netip.Addr, bool) {
	interfaces, _ := net.Interfaces() // a sandbox may forbid it, which is like having none
	var own []netip.Addr
	for _, i := range interfaces {
		// A VPN's tunnel has no broadcast.
		if i.Flags&net.FlagRunning == 0 || i.Flags&net.FlagBroadcast == 0 {
			continue
		}
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil {
				own = append(own, prefix.Addr())
			}
		}
	}
	return likeliest(own)
}

// likeliest takes IPv4 only, which is short enough to be typed.
func likeliest(own []netip.Addr) (netip.Addr, bool) {
	own = slices.DeleteFunc(own, func(a netip.Addr) bool { return !a.Is4() || !a.IsGlobalUnicast() })
	if len(own) == 0 {
		return netip.Addr{}, false
	}
	return slices.MinFunc(own, func(a, b netip.Addr) int { return cmp.Compare(rank(a), rank(b)) }), true
}

func rank(a netip.Addr) int {
	switch parts := a.As4(); {
	case parts[3] == 1: // this machine is the router, as it is for its containers and virtual machines
		return 3
	case !a.IsPrivate():
		return 2
	case parts[0] != 192: // 192.168 is what most homes have, while VPNs like the other ranges
		return 1
	}
	return 0
}
