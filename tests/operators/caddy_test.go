package operators_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

// onlyCaddy starts the Caddy of a compose file before a server at that address.
func onlyCaddy(t *testing.T, file, dotEnv, upstream string) *stack {
	t.Helper()
	s := newStack(t, composeFile(t, file, databasePassword+dotEnv).Services["wizard_website"])
	s.caddy.settings = s.caddy.settings.With(rig.Settings{"UPSTREAM_HOST": "127.0.0.1", "UPSTREAM_ADDR": upstream, "UPSTREAMS": upstream})
	s.startCaddy()
	return s
}

func TestDomainAsPeopleWriteIt(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Roomy)
	for dotEnv, names := range map[string][]string{
		"DOMAIN=https://wizard.example/":                               {"wizard.example"},
		"DOMAIN=HTTPS://Wizard.Example./play?x#join=CDFHJK":            {"wizard.example"},
		"DOMAIN=wizard.example,www.wizard.example":                     {"wizard.example", "www.wizard.example"},
		`DOMAIN=" wizard.example, www.wizard.example; wizard.example"`: {"wizard.example", "www.wizard.example"},
		"domain=wizard.example":                                        {"wizard.example"},
	} {
		for _, file := range composeFiles {
			t.Run(file+" "+dotEnv, func(t *testing.T) {
				s := onlyCaddy(t, file, dotEnv, server.Addr)
				for _, name := range names {
					health, _ := tryGetFrom(name, "http://"+s.tunnel(name)+"/health")
					wantAll(t, health, `"status":"ok"`)
				}
			})
		}
	}
}

func TestADomainThatCannotWorkIsNamed(t *testing.T) {
	t.Parallel()
	for _, domain := range []string{"<wizard.example>", "DOMAIN=wizard.example", "ada@wizard.example", "https:/wizard.example", "/wizard"} {
		caddy := onlyCaddy(t, "compose.yaml", "DOMAIN="+domain, rig.FreeAddr(t)).caddy
		if status := caddy.Wait(); status != 2 {
			t.Errorf("with %s Caddy ends with status %d", domain, status)
		}
		wantAll(t, caddy.Log(), "DOMAIN holds", "no host name")
	}
	caddy := onlyCaddy(t, "compose.yaml", "DOMAIN=wizard.example:"+port(rig.FreeAddr(t)), rig.FreeAddr(t)).caddy
	rig.Eventually(t, "the log says where a port belongs", func() bool { return strings.Contains(caddy.Log(), "set HTTPS_PORT") })
}

func TestCaddyLogsNoToken(t *testing.T) {
	t.Parallel()
	for _, file := range composeFiles {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			s := onlyCaddy(t, file, "", rig.FreeAddr(t))
			rig.Eventually(t, "Caddy has started", func() bool { return strings.Contains(s.caddy.Log(), "serving initial configuration") })
			wantNoTokenLogged(t, "ws://"+s.addr+"/ws", s.caddy.Log, `"uri":"/ws"`)
			wantNoTokenLogged(t, "ws://"+s.addr+"/%23seat=sesame", s.caddy.Log, `"uri":"/%23`)
		})
	}
}

// wantNoTokenLogged offers a token to a proxy whose server is away, and waits until the log has the marks of that failure.
func wantNoTokenLogged(t *testing.T, url string, log func() string, marks ...string) {
	t.Helper()
	dialer := rig.Dialer{URL: url, JSON: true, Header: http.Header{"Sec-Websocket-Protocol": {"wizard.v1.json, wizard.token.sesame"}}}
	if _, err := dialer.Try(); err == nil {
		t.Fatal("a socket has opened with no server")
	}
	rig.Eventually(t, "the failure is logged", func() bool {
		return !slices.ContainsFunc(marks, func(mark string) bool { return !strings.Contains(log(), mark) })
	})
	if strings.Contains(log(), "sesame") {
		t.Errorf("the token is in the log:\n%s", log())
	}
}
