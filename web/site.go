package web

import (
	"bytes"
	"html"
	"net/http"
	"strconv"
	"strings"
)

// These stand in the page where a Site's facts belong.
const (
	legalMark     = "__LEGAL__"
	inviteURLMark = "__INVITE_URL__"
)

// legalPage is the operator's text, and legalFrame the file of the bundle that a browser gets around it.
const (
	legalPage  = "legal"
	legalFrame = "legal.html"
)

// Site serves the client, with what one server adds to it. The paths of its requests are relative to the base path.
type Site struct {
	// Legal is plain text, for /legal. Without any, the start page has no link to it.
	Legal string
	// InviteURL, if set, returns the address that this visitor's links to others begin with, or "" for the page's own.
	InviteURL func(*http.Request) string
}

// fillIn keeps the page's ETag true, so that a reload shows a changed setting or network.
func (s Site) fillIn(page file, r *http.Request) file {
	inviteURL, hasLegal := "", strconv.FormatBool(s.Legal != "")
	if s.InviteURL != nil {
		inviteURL = s.InviteURL(r)
	}
	page.plain = bytes.Replace(page.plain, []byte(legalMark), []byte(hasLegal), 1)
	page.plain = bytes.Replace(page.plain, []byte(inviteURLMark), []byte(html.EscapeString(inviteURL)), 1)
	page.hash = shortHash([]byte(page.hash + hasLegal + inviteURL))
	return page
}

// legalFile gives a browser the text inside a page, since a phone shows a text file in tiny letters.
func (s Site) legalFile(r *http.Request) file {
	f := file{contentType: contentTypes[".txt"], plain: []byte(s.Legal)}
	if strings.Contains(r.Header.Get("Accept"), "text/html") {
		frame := embedded().files[legalFrame]
		f = file{contentType: frame.contentType, plain: bytes.Replace(frame.plain, []byte(legalMark), []byte(html.EscapeString(s.Legal)), 1)}
	}
	f.gzipped, f.hash = f.plain, shortHash(f.plain)
	return f
}
