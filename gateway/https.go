package gateway

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// ServeTLS is Serve for HTTPS. It needs Options.TLS. A request in plain HTTP, here or on a listener of
// Serve, is redirected, unless it is a health check or the certificate authority's.
//
// It offers HTTP/1.1 only. The game is one websocket, and the limits count connections.
func (g *Gateway) ServeTLS(listener net.Listener) error {
	return g.Serve(tlsListener{listener, g.handshakes})
}

type connKey struct{}

func rememberConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// routeHTTPS comes before route on a server with TLS.
func (g *Gateway) routeHTTPS(w http.ResponseWriter, r *http.Request) {
	conn, onTLSPort := r.Context().Value(connKey{}).(*tlsConn)
	if onTLSPort && conn.encrypted != nil {
		r.TLS = new(conn.encrypted.ConnectionState())
		g.route(w, r)
		return
	}
	// Health checks need neither a certificate nor a turn among the handshakes.
	if path, _ := strings.CutPrefix(r.URL.Path, g.options.Config.BasePath); path == "health" || path == "api/health" || path == "ready" {
		g.route(w, r)
		return
	}
	g.pace(r)
	if answer := g.options.AnswerChallenge; answer != nil && answer(w, r) {
		return
	}
	g.hintAtProxyBeforeTLS(r)
	host := r.Host // on the HTTPS port, only the scheme was wrong
	if !onTLSPort {
		host = g.publicHost(r.Host)
	}
	target := url.URL{Scheme: "https", Host: host, Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: r.URL.RawQuery}
	// Not a permanent redirect, which browsers would follow for good, even if this port served plain HTTP again.
	w.Header().Set("Location", target.String())
	w.Header().Set("Connection", "close")
	w.WriteHeader(http.StatusTemporaryRedirect)
}

// publicHost returns the entry of TLS_DOMAIN that was asked for, or else the first, with its port.
func (g *Gateway) publicHost(asked string) string {
	sites := g.options.Config.TLSDomain
	if len(sites) == 0 {
		return asked
	}
	name := func(host string) string { return (&url.URL{Host: host}).Hostname() }
	return sites[max(0, slices.IndexFunc(sites, func(site string) bool { return strings.EqualFold(name(site), name(asked)) }))]
}
