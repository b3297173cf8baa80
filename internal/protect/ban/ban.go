// Package ban reads the addresses that an operator bans, and finds a client's among them.
package ban

import (
	"net/netip"
	"slices"
	"time"
)

// Set is banned ranges. Its zero value is empty. Any number of goroutines may read one to which nothing is added any more.
type Set struct {
	until map[netip.Prefix]time.Time
	// lengths are those of the ranges, so that a look-up costs the same however many bans there are.
	lengths []int
}

// Add bans a range until that time. The zero time is for good.
func (s *Set) Add(network netip.Prefix, until time.Time) {
	if s.until == nil {
		s.until = map[netip.Prefix]time.Time{}
	}
	s.until[network.Masked()] = until
	if !slices.Contains(s.lengths, network.Bits()) {
		s.lengths = append(s.lengths, network.Bits())
	}
}

// Contains reports whether an address is banned at that time.
func (s *Set) Contains(address netip.Addr, now time.Time) bool {
	return slices.ContainsFunc(s.lengths, func(bits int) bool {
		network, _ := address.Prefix(bits) // too many bits give the zero Prefix, which is never banned
		until, found := s.until[network]
		return found && (until.IsZero() || now.Before(until))
	})
}
