package rig

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Balancer starts Caddy on loopback with the cluster's Caddyfile, and returns when it leads to a server.
// The settings name the UPSTREAMS.
func Balancer(t testing.TB, settings Settings) (*Site, *Process) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Root(t), "deploy", "Caddyfile.cluster"))
	if err != nil {
		t.Fatal(err)
	}
	site := &Site{Addr: FreeAddr(t), t: t}
	_, healthPort, _ := net.SplitHostPort(FreeAddr(t))
	cmd := exec.Command(Program(t, "caddy"), "run", "--config", "-", "--adapter", "caddyfile")
	cmd.Stdin = strings.NewReader(strings.Replace(string(text), "admin off", "admin off\n\tdefault_bind 127.0.0.1", 1))
	for name, value := range settings.With(Settings{"SITE": "http://" + site.Addr, "HEALTH_PORT": healthPort, "HOME": t.TempDir()}) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	caddy := Start(t, cmd)
	site.AwaitHealth("Caddy leads to a server", func(Health) bool { return true })
	return site, caddy
}
