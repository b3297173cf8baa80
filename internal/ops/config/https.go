package config

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// HTTPS says where the server's own certificate comes from.
type HTTPS struct {
	// TLSDomain holds lower-case ASCII names, each with the port that visitors use unless that is 443.
	TLSDomain       []string `setting:"TLS_DOMAIN" unset:"no HTTPS" form:"site" help:"Serve HTTPS under this name, or several, with a certificate from TLS_ACME_URL, whose terms you thereby accept. LISTEN_ADDR then defaults to :443. Add :port if visitors use another port than 443."`
	TLSACMEURL      string   `setting:"TLS_ACME_URL" default:"https://acme-v02.api.letsencrypt.org/directory" form:"url" help:"The directory of the ACME authority for TLS_DOMAIN."`
	TLSRedirectAddr string   `setting:"TLS_REDIRECT_ADDR" default:":80" form:"address or off" help:"With TLS_DOMAIN, where plain HTTP is redirected to HTTPS, or off."`
	TLSCertFile     string   `setting:"TLS_CERT_FILE" unset:"no HTTPS" placeholder:"FILE" help:"Serve HTTPS on LISTEN_ADDR with this PEM certificate, followed by its chain. It is read again when it changes."`
	TLSKeyFile      string   `setting:"TLS_KEY_FILE" unset:"none" placeholder:"FILE" help:"The PEM key of that certificate."`
}

// TLSNames returns the names of TLSDomain without ports, each once.
func (h HTTPS) TLSNames() (names []string) {
	for _, site := range h.TLSDomain {
		if name, _, _ := strings.Cut(site, ":"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// DefaultListenAddr is where a server listens without LISTEN_ADDR.
func DefaultListenAddr(tlsDomain []string) string {
	if len(tlsDomain) == 0 {
		return ":8080"
	}
	_, port, _ := strings.Cut(tlsDomain[0], ":")
	return ":" + cmp.Or(port, "443")
}

func (s *Serve) checkHTTPS() error {
	switch acme := len(s.TLSDomain) > 0; {
	case (s.TLSCertFile == "") != (s.TLSKeyFile == ""):
		return &Error{"TLS_CERT_FILE", " and TLS_KEY_FILE go together: set both or neither"}
	case acme && s.TLSCertFile != "":
		return &Error{"TLS_DOMAIN", " gets a certificate, and TLS_CERT_FILE brings one: set only one of them"}
	case acme && samePort(s.TLSRedirectAddr, s.ListenAddr):
		return &Error{"TLS_REDIRECT_ADDR", " is the address for HTTPS, LISTEN_ADDR: use another port for one of them"}
	}
	return nil
}

func (s *Serve) httpsWarnings() (w warnings) {
	acme := len(s.TLSDomain) > 0
	w.when(acme && isLoopback(s.ListenAddr), "LISTEN_ADDR (%s) is on loopback, where no visitor of TLS_DOMAIN arrives: set LISTEN_ADDR=:443", s.ListenAddr)
	w.when(acme && s.ClusterName != "", "each node gets its own certificate for TLS_DOMAIN, which fails for a name that leads to several: use TLS_CERT_FILE or a proxy for that")
	return w
}

var siteName = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)*$`)

// parseSite takes a name, also as a part of a pasted address.
func parseSite(text string) (string, bool) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.User != nil {
		return "", false
	}
	name, err := idna.Lookup.ToASCII(strings.TrimSuffix(u.Hostname(), "."))
	if _, notIP := netip.ParseAddr(name); err != nil || notIP == nil || !siteName.MatchString(name) {
		return "", false
	}
	if u.Port() == "" || u.Port() == "443" {
		return name, true
	}
	return parsePeer(net.JoinHostPort(name, u.Port()))
}

func parseHTTPSURL(text string) (string, bool) {
	u, err := url.Parse(text)
	return text, err == nil && u.Scheme == "https" && u.Host != ""
}

func parseAddrOrOff(text string) (string, bool) {
	if isOff(text) {
		return "", true
	}
	return parseListenAddr(text)
}
