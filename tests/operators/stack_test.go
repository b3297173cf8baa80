package operators_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

// stack is the services of compose.yaml as processes, with their own commands and environment. Only
// what Docker would supply is translated: a volume is a temporary folder, a name or port is a loopback
// address, and Caddy's address is 127.0.0.1.
type stack struct {
	server, caddy *container
	workers       []*container
	// addr is where Caddy speaks plain HTTP, and secureAddr where it speaks HTTPS.
	addr, secureAddr string

	t       *testing.T
	volumes map[string]string
}

type container struct {
	service
	*rig.Process
	settings rig.Settings
}

// clientIP is neither Caddy's address nor one that a test claims.
const clientIP = "127.0.0.2"

// newStack has only Caddy, which has not started yet.
func newStack(t *testing.T, website service) *stack {
	t.Helper()
	needLinux(t)
	rig.Program(t, "caddy")
	s := &stack{t: t, volumes: map[string]string{}, addr: rig.FreeAddr(t), secureAddr: rig.FreeAddr(t)}
	s.caddy = s.create(website)
	return s
}

func up(t *testing.T, dotEnv string, workers int) *stack {
	t.Helper()
	services := compose(t, dotEnv).Services
	s := newStack(t, services["wizard_website"])
	s.server = s.create(services["wizard_server"])
	server, listen := s.server.settings, rig.FreeAddr(t)

	var replicas []string
	for range workers {
		worker := s.create(services["wizard_ai"])
		worker.settings["REMOTE_ADDR"] = rig.FreeAddr(t)
		s.workers, replicas = append(s.workers, worker), append(replicas, worker.settings["REMOTE_ADDR"])
	}
	// Each of these fails unless the services agree on the name and the port.
	server["AI_WORKER_ADDRS"] = replace(t, server["AI_WORKER_ADDRS"], "wizard_ai"+services["wizard_ai"].Environment["REMOTE_ADDR"], strings.Join(replicas, ","))
	server["REMOTE_ADVERTISE"] = replace(t, server["REMOTE_ADVERTISE"], "wizard_server"+server["REMOTE_ADDR"], rig.FreeAddr(t))
	server["TRUSTED_PROXIES"] = replace(t, server["TRUSTED_PROXIES"], s.caddy.Networks["proxy"].Address, "127.0.0.1")
	s.caddy.settings["UPSTREAM_HOST"] = replace(t, s.caddy.settings["UPSTREAM_HOST"], "wizard_server", "127.0.0.1")
	s.caddy.settings["UPSTREAM_ADDR"] = replace(t, s.caddy.settings["UPSTREAM_ADDR"], server["LISTEN_ADDR"], listen)
	server["LISTEN_ADDR"], server["REMOTE_ADDR"], server["METRICS_ADDR"] = listen, server["REMOTE_ADVERTISE"], rig.FreeAddr(t)

	// Together, as with Compose, so that they race to make the secret.
	for _, c := range append([]*container{s.server}, s.workers...) {
		s.start(c)
	}
	s.startCaddy()
	for _, c := range append([]*container{s.server, s.caddy}, s.workers...) {
		rig.Eventually(t, fmt.Sprint(c.Command, " is healthy"), func() bool { return s.healthy(c) })
	}
	return s
}

func (s *stack) create(from service) *container {
	c := &container{service: from, settings: rig.Settings(from.Environment).With()}
	for _, volume := range from.Volumes {
		if s.volumes[volume.Source] == "" {
			s.volumes[volume.Source] = s.t.TempDir()
		}
		for name, value := range c.settings {
			if rest, inside := strings.CutPrefix(value, volume.Target); inside {
				c.settings[name] = s.volumes[volume.Source] + rest
			}
		}
	}
	return c
}

func (s *stack) start(c *container) {
	cmd := rig.Command(s.t, c.settings, c.Command...)
	cmd.Dir = s.t.TempDir()
	c.Process = rig.Start(s.t, cmd)
}

func (s *stack) startCaddy() {
	t, c := s.t, s.caddy
	healthPort := port(rig.FreeAddr(t))
	c.Healthcheck.Test = strings.Fields(replace(t, strings.Join(c.Healthcheck.Test, " "), c.settings["HEALTH_PORT"], healthPort))
	c.settings["HEALTH_PORT"] = healthPort
	if c.settings["SITE"] == ":80" {
		c.settings["SITE"] = ":" + port(s.addr)
	}

	// With local_certs Caddy is its own authority, and asks no other.
	onLoopback := fmt.Sprintf("\tadmin off\n\tlocal_certs\n\tdefault_bind 127.0.0.1\n\thttp_port %s\n\thttps_port %s\n", port(s.addr), port(s.secureAddr))
	words := slices.Concat(c.Entrypoint, c.Command)
	for _, volume := range c.Volumes {
		if volume.Type != "bind" {
			continue
		}
		name := filepath.Base(volume.Source)
		file, text := filepath.Join(t.TempDir(), name), read(t, repository+"/deploy/"+name)
		if strings.HasPrefix(name, "Caddyfile") {
			text = replace(t, text, "\tadmin off\n", onLoopback)
		}
		write(t, file, text)
		words[slices.Index(words, volume.Target)] = file
	}
	cmd := exec.Command(words[0], words[1:]...)
	// The image sets the folders, and Caddy derives the rest from its cgroup.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "XDG_DATA_HOME=" + s.volumes["certificates"], "XDG_CONFIG_HOME=" + t.TempDir(),
		"GOMAXPROCS=2", fmt.Sprint("GOMEMLIMIT=", c.Memory*9/10)}
	for name, value := range c.settings {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	c.Process = rig.Start(t, cmd)
}

// healthy runs the service's health check. Caddy's is a GET by the image's wget.
func (s *stack) healthy(c *container) bool {
	check := c.Healthcheck.Test
	if check[1] == "wget" {
		_, ok := tryGet(check[len(check)-1])
		return ok
	}
	_, _, status := rig.Run(s.t, c.settings, check[2:]...)
	return status == 0
}

// tunnel returns a plain address that leads to Caddy's HTTPS for that name, checking its certificate.
func (s *stack) tunnel(name string) string {
	t, roots := s.t, x509.NewCertPool()
	dialer := tls.Dialer{
		NetDialer: &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(clientIP)}},
		Config:    &tls.Config{RootCAs: roots, ServerName: name},
	}
	rig.Eventually(t, "Caddy has a certificate", func() bool {
		if s.caddy.Ended() {
			t.Fatal("Caddy has ended")
		}
		root, _ := os.ReadFile(filepath.Join(s.volumes["certificates"], "caddy/pki/authorities/local/root.crt"))
		roots.AppendCertsFromPEM(root)
		conn, err := dialer.Dial("tcp", s.secureAddr)
		return err == nil && conn.Close() == nil
	})
	return rig.Tunnel(t, &dialer, s.secureAddr)
}

func port(addr string) string {
	_, port, _ := net.SplitHostPort(addr)
	return port
}
