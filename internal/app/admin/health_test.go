package admin

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestAnOpenPortIsNotASignOfLife(t *testing.T) {
	frozen, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer frozen.Close()
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer stranger.Close()
	soon := func() context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		t.Cleanup(cancel)
		return ctx
	}

	wantError(t, CheckServer(soon(), frozen.Addr().String(), "/"), "no server answers")
	wantError(t, CheckWorker(soon(), frozen.Addr().String(), false), "no worker answers")
	wantError(t, CheckWorker(soon(), frozen.Addr().String(), true), "no worker answers")
	wantError(t, CheckServer(t.Context(), stranger.Listener.Addr().String(), "/"), "not as a Wizard server does")
	wantError(t, CheckWorker(t.Context(), stranger.Listener.Addr().String(), false), "something else listens")
}

func TestWorkerBehindTLS(t *testing.T) {
	endpoint := httptest.NewUnstartedServer(nil)
	endpoint.EnableHTTP2 = true
	endpoint.StartTLS()
	defer endpoint.Close()
	must(t, CheckWorker(t.Context(), endpoint.Listener.Addr().String(), true))
}

func TestEveryInterfaceIsReachedByLoopback(t *testing.T) {
	for listen, want := range map[string]string{
		":80": "127.0.0.1:80", "0.0.0.0:80": "127.0.0.1:80", "[::]:80": "127.0.0.1:80", "[::1]:80": "[::1]:80", "host:80": "host:80",
	} {
		if got := reachable(listen); got != want {
			t.Errorf("%s is reached at %s, want %s", listen, got, want)
		}
	}
}
