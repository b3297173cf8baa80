package server

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/skip2/go-qrcode"

	"github.com/wizard/wizard/internal/network/lan"
	"github.com/wizard/wizard/internal/ops/config"
)

// inviteURL is the page as friends open it, or "" if that is not known. It is looked up each time, since a
// laptop changes networks.
func (s *Server) inviteURL() string {
	cfg := s.Env.Config
	switch {
	case cfg.InviteURL == "off":
		return ""
	case cfg.InviteURL != config.InviteAuto:
		return cfg.InviteURL
	case s.entrance.certificate != nil || len(cfg.TrustedProxies) > 0 || len(cfg.AllowedOrigins) > 0 || cfg.ClusterName != "":
		return "" // a site, whose visitors know it by a name
	}
	own, err := netip.ParseAddrPort(s.entrance.listener.Addr().String())
	ip, reachable := own.Addr(), err == nil && !own.Addr().IsLoopback()
	if ip.IsUnspecified() {
		ip, reachable = lan.Address()
	}
	if !reachable {
		return ""
	}
	return "http://" + netip.AddrPortFrom(ip, own.Port()).String() + cfg.BasePath
}

// inviteURLFor tells only a browser that has opened localhost. An address that the server has found by
// itself is private, so the browser must also be on this machine, and not be a proxy's client.
func (s *Server) inviteURLFor(r *http.Request) string {
	peer, _, _ := net.SplitHostPort(r.RemoteAddr)
	relayed := slices.ContainsFunc([]string{"X-Forwarded-For", "X-Real-IP", "Forwarded", "Via"}, func(name string) bool { return r.Header.Get(name) != "" })
	if !isThisMachine((&url.URL{Host: r.Host}).Hostname()) || s.Env.Config.InviteURL == config.InviteAuto && (relayed || !isThisMachine(peer)) {
		return ""
	}
	return s.inviteURL()
}

func isThisMachine(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || ip.IsUnspecified() || strings.EqualFold(host, "localhost")
}

// announceInvite also prints a QR code, where a person reads the output.
func (s *Server) announceInvite() {
	address := s.inviteURL()
	if address == "" {
		return
	}
	s.Env.Log.Info().Str("url", address).Msg("friends can open this")
	terminal := isatty.IsTerminal(os.Stdout.Fd())
	code, err := qrcode.New(address, qrcode.Low)
	if err != nil || !terminal && s.Env.Config.LogFormat != "console" {
		return
	}
	picture := code.ToSmallString(false)
	if terminal && os.Getenv("NO_COLOR") == "" {
		// White on black in any theme, since not every phone reads a code whose colours are swapped.
		const whiteOnBlack, reset = "\x1b[97;40m", "\x1b[0m"
		picture = whiteOnBlack + strings.ReplaceAll(picture, "\n", reset+"\n"+whiteOnBlack) + reset
	}
	fmt.Printf("\n%s\nYou open %s, and friends scan this or open %s\n\n", picture, s.pageURL(), address)
}
