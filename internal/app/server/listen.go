package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"path/filepath"
	"syscall"

	"github.com/wizard/wizard/gateway"
	"github.com/wizard/wizard/internal/network/certificate"
	"github.com/wizard/wizard/web"
)

// entrance is where players arrive.
type entrance struct {
	listener    net.Listener
	redirect    net.Listener       // plain HTTP beside TLS_DOMAIN, or nil
	certificate certificate.Source // nil without TLS
	page        web.Site
}

// openEntrance comes before any step that logs, so that a port or a file that cannot be used is the
// only line of a failed start.
func (s *Server) openEntrance(seams Seams) (err error) {
	cfg, e := s.Env.Config, &s.entrance
	e.page.InviteURL = s.inviteURLFor
	if e.page.Legal, err = readLegal(cfg.LegalFile); err != nil {
		return err
	}
	if e.listener = seams.Listener; e.listener == nil {
		if e.listener, err = listen("LISTEN_ADDR", cfg.ListenAddr); err != nil {
			return err
		}
	}
	s.onStop(func() { _ = e.listener.Close() })
	if len(cfg.TLSDomain) > 0 && cfg.TLSRedirectAddr != "" {
		if e.redirect, err = listen("TLS_REDIRECT_ADDR", cfg.TLSRedirectAddr); err != nil {
			return fmt.Errorf("%w, or to off", err)
		}
		s.onStop(func() { _ = e.redirect.Close() })
	}
	switch {
	case len(cfg.TLSDomain) > 0:
		e.certificate, err = certificate.FromACME(certificate.ACMEOptions{
			Names: cfg.TLSNames(), URL: cfg.TLSACMEURL, Dir: filepath.Join(cfg.DataDir, "certificates"), Log: s.Env.Log})
	case cfg.TLSCertFile != "":
		e.certificate, err = certificate.FromFiles(cfg.TLSCertFile, cfg.TLSKeyFile, s.Env.Log)
	default:
		s.Env.Metrics.WatchCertificate(nil)
		return nil
	}
	if err == nil {
		s.Env.Metrics.WatchCertificate(e.certificate.Expiry)
	}
	return err
}

func listen(setting, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%s: %w: allow ports below 1024 with `sudo setcap cap_net_bind_service=+ep` on this program, or set %[1]s to a higher port", setting, err)
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s: %w: stop the program that has this port, or set %[1]s to another", setting, err)
	}
	return nil, fmt.Errorf("%s: %w: set %[1]s to a free port at an address of this host", setting, err)
}

// secure adds what a gateway needs for HTTPS, if the server has that.
func (e *entrance) secure(options *gateway.Options) {
	if e.certificate != nil {
		options.TLS = e.certificate.TLSConfig()
	}
	if acme, ok := e.certificate.(*certificate.ACME); ok {
		options.AnswerChallenge = acme.AnswerChallenge
	}
}

// serveEntrance lets players in, and then sees to the certificate: its authority comes the same way.
func (s *Server) serveEntrance(g *gateway.Gateway) {
	e := s.entrance
	serve := func(on func(net.Listener) error, listener net.Listener) {
		if err := on(listener); err != nil {
			s.fail(err)
		}
	}
	if e.certificate == nil {
		go serve(g.Serve, e.listener)
		return
	}
	go serve(g.ServeTLS, e.listener)
	if e.redirect != nil {
		go serve(g.Serve, e.redirect)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go e.certificate.Maintain(ctx)
	s.onStop(cancel)
}

// pageURL is where a browser on this machine finds the page.
func (s *Server) pageURL() string {
	cfg := s.Env.Config
	if len(cfg.TLSDomain) > 0 {
		return "https://" + cfg.TLSDomain[0] + cfg.BasePath
	}
	host, port, _ := net.SplitHostPort(s.entrance.listener.Addr().String())
	if ip := net.ParseIP(host); ip == nil || ip.IsUnspecified() {
		host = "localhost"
	}
	scheme := "http://"
	if s.entrance.certificate != nil {
		scheme = "https://"
	}
	return scheme + net.JoinHostPort(host, port) + cfg.BasePath
}
