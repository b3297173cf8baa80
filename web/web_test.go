package web_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/wizard/wizard/web"
)

func request(t *testing.T, method, target string, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	r := httptest.NewRequestWithContext(t.Context(), method, target, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	web.Handler().ServeHTTP(w, r)
	return w
}

func TestThePageNamesItsBuildAndIsNeverCachedBlindly(t *testing.T) {
	page := request(t, http.MethodGet, "/")
	if want := `<meta name="build" content="` + web.Build() + `"`; !strings.Contains(page.Body.String(), want) {
		t.Errorf("the page lacks %s", want)
	}
	if got := page.Header().Get("Cache-Control"); got != "no-cache" {
		t.Errorf("Cache-Control is %q", got)
	}
	if again := request(t, http.MethodGet, "/", "If-None-Match", page.Header().Get("ETag")); again.Code != http.StatusNotModified {
		t.Errorf("a request with the page's ETag got %d", again.Code)
	}
}

func TestAllThatThePageLoadsIsRelativeAndServed(t *testing.T) {
	links := regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(request(t, http.MethodGet, "/").Body.String(), -1)
	if len(links) < 2 {
		t.Fatalf("the page loads only %v", links)
	}
	for _, link := range links {
		path, relative := strings.CutPrefix(link[1], "./")
		got := request(t, http.MethodGet, "/"+path)
		if !relative || got.Code != http.StatusOK {
			t.Errorf("%s: relative %v, status %d", link[1], relative, got.Code)
		}
		if cached := strings.Contains(got.Header().Get("Cache-Control"), "immutable"); cached != strings.HasPrefix(path, "assets/") {
			t.Errorf("%s: cached for good is %v", path, cached)
		}
	}
}

func TestGzipGoesToThoseWhoAcceptIt(t *testing.T) {
	plain := request(t, http.MethodGet, "/licences.txt").Body.String()
	for accept, want := range map[string]bool{"": false, "br": false, "gzip;q=0": false, "gzip": true, "br, GZIP; q=0.5": true} {
		got := request(t, http.MethodGet, "/licences.txt", "Accept-Encoding", accept)
		if gzipped := got.Header().Get("Content-Encoding") == "gzip"; gzipped != want {
			t.Fatalf("Accept-Encoding %q: gzipped is %v", accept, gzipped)
		}
		var body io.Reader = got.Body
		if want {
			var err error
			if body, err = gzip.NewReader(body); err != nil {
				t.Fatal(err)
			}
		}
		if text, err := io.ReadAll(body); err != nil || string(text) != plain {
			t.Errorf("Accept-Encoding %q gave another file (%v)", accept, err)
		}
	}
}

func TestThePolicyAllowsOnlyThePagesOwnHost(t *testing.T) {
	for target, connect := range map[string]string{
		"http://cards.test:8080/": "connect-src 'self' ws://cards.test:8080 wss://cards.test:8080;",
		"http://a;script-src*/":   "connect-src 'self';",
	} {
		policy := request(t, http.MethodGet, target).Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none';") || !strings.Contains(policy, connect) ||
			strings.Contains(policy, "unsafe") || strings.Contains(policy, "*") {
			t.Errorf("%s has the policy %q", target, policy)
		}
	}
}

func TestOtherRequests(t *testing.T) {
	for _, c := range []struct {
		method, target string
		want           int
	}{
		{http.MethodHead, "/", http.StatusOK},
		{http.MethodPost, "/", http.StatusMethodNotAllowed},
		{http.MethodGet, "/assets/", http.StatusNotFound},
		{http.MethodGet, "/../web.go", http.StatusNotFound},
	} {
		if got := request(t, c.method, c.target).Code; got != c.want {
			t.Errorf("%s %s got %d, want %d", c.method, c.target, got, c.want)
		}
	}
	if got := request(t, http.MethodGet, "/", "Range", "bytes=0-1,0-1").Code; got != http.StatusOK {
		t.Errorf("a request for ranges got %d, want the whole file", got)
	}
}
