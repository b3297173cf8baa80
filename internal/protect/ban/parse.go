package ban

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode"
)

// homeBits is the IPv6 range that most providers give to one home. Every limit counts by it.
const homeBits = 56

// ParseRange reads an address or a range as people paste it from a log, `wizard admin show` or whois.
// A plain IPv6 address stands for its /56, since its owner can pick any other in there.
func ParseRange(pasted string) (netip.Prefix, error) {
	text := strings.TrimFunc(pasted, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark) || strings.ContainsRune(",;.()`", r)
	})
	var network netip.Prefix
	var err error
	if address, bits, found := strings.Cut(text, "/"); found {
		network, err = parsePrefix(address, bits)
	} else if first, last, found := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-"); found && !strings.Contains(first, "%") {
		network, err = parseSpan(first, last)
	} else {
		network, err = parseSingle(text)
	}
	if err != nil {
		return netip.Prefix{}, fmt.Errorf("%.80q %w", pasted, err)
	}
	return network, nil
}

var errNoAddress = errors.New("is no IP address or range: write it as 203.0.113.7, 203.0.113.0/24 or 2001:db8::/56")

// parseAddress drops a port, brackets and a zone.
func parseAddress(text string) (netip.Addr, error) {
	text = strings.TrimSpace(text)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().WithZone(""), nil
	}
	address, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		return address, errNoAddress
	}
	return address.WithZone(""), nil
}

func parseSingle(text string) (netip.Prefix, error) {
	address, err := parseAddress(text)
	if err != nil {
		return netip.Prefix{}, err
	}
	if address = address.Unmap(); address.Is4() {
		return address.Prefix(32)
	}
	return address.Prefix(homeBits)
}

func parsePrefix(text, bits string) (netip.Prefix, error) {
	address, err := parseAddress(text)
	if err != nil {
		return netip.Prefix{}, err
	}
	network, err := netip.ParsePrefix(address.String() + "/" + strings.Trim(bits, " ]"))
	switch {
	case err != nil:
		return network, fmt.Errorf("needs a length from 0 to %d after the slash", address.BitLen())
	case !address.Is4In6():
		return network.Masked(), nil
	case network.Bits() < 96:
		return network, errors.New("is an IPv4 address in IPv6 form, whose length counts from 96: leave out ::ffff: in front")
	}
	return address.Unmap().Prefix(network.Bits() - 96)
}

// parseSpan reads "192.0.2.0 - 192.0.2.255".
func parseSpan(from, to string) (netip.Prefix, error) {
	first, errFirst := parseAddress(from)
	last, errLast := parseAddress(to)
	first, last = first.Unmap(), last.Unmap()
	if errFirst != nil || errLast != nil || first.BitLen() != last.BitLen() {
		return netip.Prefix{}, errNoAddress
	}
	around, _ := first.Prefix(first.BitLen())
	for !around.Contains(last) {
		around, _ = first.Prefix(around.Bits() - 1)
	}
	if around.Addr() != first || around.Contains(last.Next()) {
		return around, fmt.Errorf("is not one whole network: the smallest that holds it is %s", around)
	}
	return around, nil
}

// Text writes a range as ParseRange reads it back, and one IPv4 address without its /32.
func Text(network netip.Prefix) string {
	if network.Addr().Is4() && network.IsSingleIP() {
		return network.Addr().String()
	}
	return network.String()
}
