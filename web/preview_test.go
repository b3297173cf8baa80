package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/wizard/wizard/web"
)

func TestALinkPreviewHasAnAbsoluteImage(t *testing.T) {
	for _, c := range []struct{ name, basePath, target, forwardedProto, want string }{
		{"plain HTTP", "", "http://cards.test:8080/", "", "http://cards.test:8080/preview.jpg"},
		{"the server's own TLS", "", "https://cards.test/index.html", "", "https://cards.test/preview.jpg"},
		{"behind a proxy", "/games/wizard", "http://cards.test/games/wizard/?utm=1", "https", "https://cards.test/games/wizard/preview.jpg"},
		{"markup in the host", "", `http://a"><b/`, "", "preview.jpg"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, c.target, nil)
			r.Header.Set("X-Forwarded-Proto", c.forwardedProto)
			page := httptest.NewRecorder()
			http.StripPrefix(c.basePath, web.Handler()).ServeHTTP(page, r)
			if want := `<meta property="og:image" content="` + c.want + `"`; !strings.Contains(page.Body.String(), want) {
				t.Errorf("the page lacks %s:\n%s", want, page.Body)
			}
		})
	}
}

func TestOtherSitesMayShowThePreviewImage(t *testing.T) {
	header := request(t, http.MethodGet, "/preview.jpg").Header()
	if header.Get("Content-Type") != "image/jpeg" || header.Get("Cross-Origin-Resource-Policy") != "cross-origin" {
		t.Errorf("the image comes with %v", header)
	}
}
