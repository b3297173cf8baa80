package gateway

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/rs/zerolog"
)

// Whatever stands in front of the server can make all players look like one, or like a foreign page. Each
// such sign gets a line in the log with the values and the cure, at most once an hour.

// maxHintKinds is more than the kinds of hint in this file.
const maxHintKinds = 16

// hint returns nil, on which every method does nothing, unless a line of this kind is due.
func (g *Gateway) hint(kind string) *zerolog.Event {
	if due, _ := g.logs.hints.Take(kind, time.Now()); !due {
		return nil
	}
	return g.options.Log.Warn()
}

// hintAtUntrustedProxy counts public and private senders apart. Anybody can send these headers, and a
// stranger must not use up the hint about the operator's own proxy.
func (g *Gateway) hintAtUntrustedProxy(r *http.Request, peer netip.Addr) {
	if r.Header.Get("X-Forwarded-For") == "" && otherClientHeader(r) == "" {
		return
	}
	kind := "public proxy"
	if isLocal(peer) {
		kind = "private proxy"
	}
	g.hint(kind).Stringer("address", peer).Msg("an untrusted proxy seems to be in front: " +
		"if this address is your proxy, add it to TRUSTED_PROXIES, or all its clients share the limits of one address")
}

// hintAtUnnamedClient is for a request from a trusted proxy that has not named its client in a way that counts.
func (g *Gateway) hintAtUnnamedClient(r *http.Request, proxy netip.Addr) {
	header := otherClientHeader(r)
	if forwarded := r.Header.Get("X-Forwarded-For"); forwarded != "" {
		if _, readable := parseIP(strings.TrimSpace(forwarded[strings.LastIndexByte(forwarded, ',')+1:])); readable {
			return // a client on the proxy's own machine
		}
		header = "X-Forwarded-For"
	}
	if header != "" {
		g.hint("unnamed client").Stringer("address", proxy).Str("header", header).Str("value", clipped(r.Header.Get(header))).
			Msg("a trusted proxy sends no address in X-Forwarded-For, so all its clients share the limits of one address: " +
				"have it set X-Forwarded-For to the client's address, since no other header is read")
	}
}

// otherClientHeader returns the name of a header, other than X-Forwarded-For, by which the request names a client.
func otherClientHeader(r *http.Request) string {
	for _, name := range [...]string{"X-Real-IP", "Forwarded"} {
		if r.Header.Get(name) != "" {
			return name
		}
	}
	return ""
}

// hintAtSharedAddress is for an address that has met one of its limits.
func (g *Gateway) hintAtSharedAddress(address, reason string) {
	host, _, _ := strings.Cut(address, "/")
	if ip, ok := parseIP(host); ok && isLocal(ip) {
		g.hint("shared address").Str("address", address).Str("reason", reason).
			Int("max_connections_per_ip", g.limits.Load().MaxConnectionsPerIP).
			Msg("a private address has met its limit, and may stand for all players: Docker Desktop, rootless Docker and proxies " +
				"without X-Forwarded-For hide the true addresses. Have them passed on, or raise MAX_CONNECTIONS_PER_IP to MAX_CONNECTIONS")
	}
}

// hintAtChangedHost is for a request whose origin was refused.
func (g *Gateway) hintAtChangedHost(r *http.Request) {
	kind, text := "foreign origin", "a page of another origin was refused: if it is yours, "+
		"have the proxy pass on the Host header unchanged, or add the origin to ALLOWED_ORIGINS"
	origin, err := url.Parse(r.Header.Get("Origin"))
	if err == nil && strings.EqualFold(origin.Hostname(), (&url.URL{Host: r.Host}).Hostname()) {
		kind, text = "changed port", "a page was refused because its origin and the Host header differ only in the port: "+
			"have the proxy pass on Host with its port, or add the origin to ALLOWED_ORIGINS"
	}
	g.hint(kind).Str("origin", clipped(r.Header.Get("Origin"))).Str("host", clipped(r.Host)).Msg(text)
}

// hintAtProxyBeforeTLS is for a plain request that is about to be redirected. If it came through a proxy
// that ends TLS itself, the browser will go round in circles.
func (g *Gateway) hintAtProxyBeforeTLS(r *http.Request) {
	if peer, ok := parseIP(r.RemoteAddr); ok && isTrusted(g.options.Config.TrustedProxies, peer) && r.Header.Get("X-Forwarded-For") != "" {
		g.hint("proxy before TLS").Stringer("address", peer).Msg("a proxy speaks plain HTTP to this server, which serves HTTPS itself: " +
			"leave the proxy out, or remove TLS_DOMAIN and TLS_CERT_FILE. Caddy takes its name from DOMAIN")
	}
}

func isLocal(ip netip.Addr) bool { return ip.IsPrivate() || ip.IsLoopback() }

// clipped bounds a value that a client has chosen.
func clipped(value string) string { return fmt.Sprintf("%.200s", value) }
