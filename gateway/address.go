package gateway

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// clientAddress is the key under which limits count the sender of a request.
func (g *Gateway) clientAddress(r *http.Request) string {
	_, key := g.client(r)
	return key
}

// client also returns the whole address, since a ban may be narrower than the key.
func (g *Gateway) client(r *http.Request) (ip netip.Addr, key string) {
	peer, ok := parseIP(r.RemoteAddr)
	if !ok {
		return netip.Addr{}, r.RemoteAddr // a listener without IP addresses
	}
	proxies := g.options.Config.TrustedProxies
	client := forwardedFor(proxies, peer, r.Header.Values("X-Forwarded-For"))
	switch {
	case !isTrusted(proxies, peer):
		g.hintAtUntrustedProxy(r, peer)
	case client == peer:
		g.hintAtUnnamedClient(r, peer)
	}
	return client, addressKey(client)
}

// peerOf is the key under which limits count a connection that has sent no request yet.
func peerOf(c net.Conn, proxies []netip.Prefix) (address string, isProxy bool) {
	address = c.RemoteAddr().String()
	if ip, ok := parseIP(address); ok {
		return addressKey(ip), isTrusted(proxies, ip)
	}
	return address, false
}

// forwardedFor walks the chain backwards for as long as a trusted proxy vouches for the next entry.
// All that stands before the first untrusted one was written by the client.
func forwardedFor(proxies []netip.Prefix, peer netip.Addr, header []string) netip.Addr {
	chain := strings.Join(header, ",")
	for chain != "" && isTrusted(proxies, peer) {
		comma := strings.LastIndexByte(chain, ',')
		next, ok := parseIP(strings.TrimSpace(chain[comma+1:]))
		if !ok {
			break
		}
		peer, chain = next, chain[:max(comma, 0)]
	}
	return peer
}

func isTrusted(proxies []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// parseIP reads an address with or without a port.
func parseIP(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap().WithZone(""), true
	}
	ip, err := netip.ParseAddr(strings.Trim(text, "[]"))
	return ip.Unmap().WithZone(""), err == nil
}

// addressKey counts IPv6 by /56, the range that most providers give to one home.
func addressKey(ip netip.Addr) string {
	if ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(ip, 56).Masked().String()
}

// allowsOrigin is checked before the upgrade, since gws has no such check. The scheme is no part of
// "the same origin", because behind a proxy that ends TLS the server cannot see it.
func allowsOrigin(allowed []string, r *http.Request) bool {
	header := strings.ToLower(r.Header.Get("Origin"))
	if header == "" || slices.Contains(allowed, "*") {
		return true
	}
	origin, err := url.Parse(header)
	if err != nil || origin.Host == "" {
		return false
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[origin.Scheme]
	host := strings.TrimSuffix(origin.Host, defaultPort)
	return host == strings.TrimSuffix(strings.ToLower(r.Host), defaultPort) ||
		slices.Contains(allowed, origin.Scheme+"://"+host)
}
