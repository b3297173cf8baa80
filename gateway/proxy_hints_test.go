package gateway

import (
	"strings"
	"testing"
	"testing/synctest"
)

func TestWhatHidesOrRefusesEverybodyIsExplainedOnce(t *testing.T) {
	for name, test := range map[string]struct {
		from, header string
		sockets      int
		want         []string
	}{
		"Docker's gateway as the peer":           {"172.17.0.1", "Accept: */*", 12, []string{`"172.17.0.1"`, "Docker Desktop", "MAX_CONNECTIONS_PER_IP"}},
		"Docker's gateway as the proxy's client": {"10.0.0.1", "X-Forwarded-For: 192.168.65.1", 12, []string{`"192.168.65.1"`, "rootless Docker"}},
		"only X-Real-IP":                         {"10.0.0.1", "X-Real-IP: 203.0.113.9", 2, []string{`"10.0.0.1"`, "X-Real-IP", "203.0.113.9", "set X-Forwarded-For"}},
		"only Forwarded":                         {"10.0.0.1", "Forwarded: for=203.0.113.9", 2, []string{"for=203.0.113.9", "set X-Forwarded-For"}},
		"no address in X-Forwarded-For":          {"10.0.0.1", "X-Forwarded-For: unknown", 2, []string{`"unknown"`, "set X-Forwarded-For"}},
		"a Host without its port": {"10.0.0.1", "Origin: https://wizard.example:8443", 2,
			[]string{`"origin":"https://wizard.example:8443"`, `"host":"wizard.example"`, "Host with its port"}},
		"another Host": {"10.0.0.1", "Origin: https://games.example", 2, []string{"https://games.example", `"host":"wizard.example"`, "ALLOWED_ORIGINS"}},
	} {
		t.Run(name, func(t *testing.T) {
			virtual(t, trustProxies, func(r *rig) {
				for range test.sockets {
					if c := r.request(test.from, handshake(test.header)); c.status == 101 {
						c.hello("").next()
					}
				}
				synctest.Wait()
				lines := 0
				for line := range strings.Lines(r.log.String()) {
					if containsAll(line, test.want) {
						lines++
					}
				}
				equal(r, "lines with the values and the cure in\n"+r.log.String(), lines, 1)
			})
		})
	}
}

func containsAll(text string, parts []string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

func TestAProxyThatIsSetUpWellGetsNoHint(t *testing.T) {
	virtual(t, trustProxies, func(r *rig) {
		r.enter("10.0.0.1", "")
		r.enter("10.0.0.1", "", "X-Forwarded-For: 10.0.0.1", "X-Real-IP: 10.0.0.1")
		r.enter("10.0.0.1", "", "X-Forwarded-For: 192.168.1.7", "X-Real-IP: 192.168.1.7", "Origin: https://wizard.example")
		equal(r, "log", r.log.String(), "")
	})
}
