package web

import (
	"bytes"
	"html"
	"net/http"
	"net/url"
	"strings"
)

const (
	// pageURLMark stands in the page where its own address belongs. The programs that draw link previews
	// run no script, and take no relative address for the image.
	pageURLMark  = "__PAGE_URL__"
	previewImage = "preview.jpg"
)

// withPageURL fills in the address under which the page was asked for. The result is not compressed:
// it fits in two packets, and compressing it for each request would cost more than it saves.
func withPageURL(page file, r *http.Request) file {
	page.plain = bytes.ReplaceAll(page.plain, []byte(pageURLMark), []byte(html.EscapeString(pageURL(r))))
	page.gzipped = page.plain
	return page
}

// pageURL ends in a slash. It is empty, which leaves the image's address relative, if the host is unfit for a URL.
func pageURL(r *http.Request) string {
	// r.URL has lost the base path.
	asked, err := url.ParseRequestURI(r.RequestURI)
	if err != nil || !plainHost.MatchString(r.Host) {
		return ""
	}
	page := url.URL{Scheme: "http", Host: r.Host, Path: strings.TrimSuffix(asked.Path, indexPage)}
	// Any sender is believed: a lie changes only the answer that the liar gets.
	if r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https") {
		page.Scheme = "https"
	}
	return page.String()
}
