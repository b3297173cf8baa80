// Package web serves the browser client from a bundle that is embedded in the binary.
//
// Every URL in the bundle is relative, so it works under any base path. The page may load nothing from
// another host and run no inline code. Files under assets/ carry a hash in their name and are cached for
// good; everything else is revalidated, so a reload always gets the running server's client.
package web

import (
	"bytes"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Handler serves the client as a Site that adds nothing.
func Handler() http.Handler {
	return Site{}
}

// Build is a short hash of the bundle. The page knows its own, and reloads when the server announces another.
func Build() string {
	return embedded().build
}

func (s Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	setSecurityHeaders(header, r.Host)
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = indexPage
	}
	f, ok := embedded().files[name]
	if name == legalPage && s.Legal != "" {
		f, ok = s.legalFile(r), true
	}
	if !ok || name == legalFrame {
		http.NotFound(w, r)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
		return
	}

	switch name {
	case indexPage:
		f = withPageURL(s.fillIn(f, r), r)
	case legalPage:
		header.Set("Vary", "Accept")
	case previewImage:
		header.Set("Cross-Origin-Resource-Policy", "cross-origin")
	}
	header.Set("Content-Type", f.contentType)
	header.Add("Vary", "Accept-Encoding")
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, "assets/") {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	body, tag := f.plain, f.hash
	if len(f.gzipped) < len(f.plain) && acceptsGzip(r.Header.Get("Accept-Encoding")) {
		body, tag = f.gzipped, f.hash+"-gzip"
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("ETag", `"`+tag+`"`)
	// The files are small, and a request for many ranges would multiply the answer.
	r = r.Clone(r.Context())
	r.Header.Del("Range")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// plainHost matches what can be named in a policy without changing the policy's meaning.
var plainHost = regexp.MustCompile(`^[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?$`)

func setSecurityHeaders(header http.Header, host string) {
	connect := "'self'"
	// Safari before 15.4 does not count a websocket to the page's own host as 'self'.
	if plainHost.MatchString(host) {
		connect += " ws://" + host + " wss://" + host
	}
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "+
		"font-src 'self'; manifest-src 'self'; connect-src "+connect+"; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Permissions-Policy", "camera=(), geolocation=(), microphone=()")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
}

func acceptsGzip(acceptEncoding string) bool {
	for entry := range strings.SplitSeq(acceptEncoding, ",") {
		coding, weight, _ := strings.Cut(entry, ";")
		if strings.EqualFold(strings.TrimSpace(coding), "gzip") {
			q, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(weight), "q="), 64)
			return err != nil || q > 0
		}
	}
	return false
}
