// Package docker_test runs both compose files on a real Docker engine, by the commands of the manual.
//
//	go test -timeout 25m -v ./tests/docker
//
// Its projects are named wizard-test-…, have networks of their own and publish on loopback, so a real
// site on the same engine is left alone. Docker's build cache stays, which spares the next run minutes.
package docker_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wizard/wizard/tests/internal/rig"
)

func needEngine(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("this test takes minutes, and -short leaves it out")
	}
	if out, err := exec.Command("sh", "-c", "docker version && docker compose version").CombinedOutput(); err != nil {
		rig.Missing(t, "this test needs a Docker engine and Compose: %v\n%s", err, out)
	}
}

// removeImages keeps "up" from taking an image that an earlier run has built from other sources. Their layers stay.
func removeImages(t *testing.T) {
	t.Helper()
	const script = `for image in $(docker images 'wizard-test-*' --format '{{.Repository}}'); do docker rmi --force --no-prune "$image"; done`
	if out, err := exec.Command("sh", "-ec", script).CombinedOutput(); err != nil {
		t.Fatalf("removing the images: %v\n%s", err, out)
	}
}

// commandTime only runs out on a failure. It allows for a cold build on a crowded machine.
const commandTime = 20 * time.Minute

// The two ways to call Compose.
const (
	single  = "docker compose"
	cluster = "docker compose -f deploy/compose.cluster.yaml --env-file .env"
)

// site is a clone of the repository, in which a test types commands.
type site struct {
	t            *testing.T
	dir, project string
	// addr is where Caddy speaks plain HTTP, and secureAddr where it speaks HTTPS.
	addr, secureAddr string
}

var sites atomic.Int32

// newSite starts nothing. Its .env lets bots move at once, and holds the settings.
func newSite(t *testing.T, settings ...rig.Settings) *site {
	number := sites.Add(1)
	s := &site{t: t, dir: rig.Clone(t), project: fmt.Sprint("wizard-test-", number), addr: rig.FreeAddr(t), secureAddr: rig.FreeAddr(t)}
	for _, file := range []string{"compose.yaml", "deploy/compose.cluster.yaml"} {
		s.write(file, s.replace(s.read(file), "\nname: wizard", "\nname: "+s.project))
	}
	own := rig.Settings{"HTTP_PORT": s.addr, "HTTPS_PORT": s.secureAddr,
		"PROXY_NET": fmt.Sprint("172.29.", 100+number), "CLUSTER_NET": fmt.Sprint("172.29.", 150+number)}
	var lines []string
	for name, value := range own.With(rig.Fast, rig.Roomy).With(settings...) {
		lines = append(lines, name+"="+value)
	}
	s.write(".env", strings.Join(lines, "\n"))

	s.remove() // what a run that was killed has left
	t.Cleanup(func() {
		if t.Failed() {
			out, _ := s.try(s.forBothFiles("ps -a") + s.forBothFiles("logs --tail 40"))
			t.Log(out)
		}
		s.remove()
	})
	return s
}

func (s *site) remove() { s.run(s.forBothFiles("down --volumes --timeout 0")) }

func (s *site) forBothFiles(arguments string) string {
	return fmt.Sprintf("%s %s\nPOSTGRES_PASSWORD=any %s %[2]s\n", single, arguments, cluster)
}

func (s *site) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(text)
}

func (s *site) write(name, text string) {
	s.t.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// replace fails if a file or a recipe no longer has the text that a test adapts.
func (s *site) replace(text, old, with string) string {
	s.t.Helper()
	if !strings.Contains(text, old) {
		s.t.Fatalf("%q is missing from:\n%s", old, text)
	}
	return strings.ReplaceAll(text, old, with)
}

// try runs shell commands until one fails, and returns all that they printed.
func (s *site) try(script string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-ec", script)
	cmd.Dir, cmd.WaitDelay = s.dir, time.Second
	// Compose prefers the environment to .env, so a developer's DOMAIN or COMPOSE_PROJECT_NAME must stay out.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.HasPrefix(name, "DOCKER_") && !slices.Contains([]string{"PATH", "HOME", "XDG_RUNTIME_DIR"}, name)
	})
	// As on a host without Buildx, whose builder understands less.
	cmd.Env = append(cmd.Env, "DOCKER_BUILDKIT=0")
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), errors.Join(err, ctx.Err())
}

func (s *site) run(script string) string {
	s.t.Helper()
	out, err := s.try(script)
	if err != nil {
		s.t.Fatalf("%s\n%v:\n%s", script, err, out)
	}
	return out
}

// inspect returns a word for each container of the services, or of all services.
func (s *site) inspect(compose, services, template string) []string {
	s.t.Helper()
	return strings.Fields(s.run(fmt.Sprintf("docker inspect -f '%s' $(%s ps -aq %s)", template, compose, services)))
}

// wantHealthy waits for the containers' own health checks.
func (s *site) wantHealthy(compose string, containers int) {
	s.t.Helper()
	s.eventually(fmt.Sprint(containers, " containers are healthy"), func() bool {
		return slices.Equal(s.inspect(compose, "", "{{.State.Health.Status}}"), slices.Repeat([]string{"healthy"}, containers))
	})
}

// eventually is for conditions that start a process or wait for a capped container, so it asks seldom and waits long.
func (s *site) eventually(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(4 * rig.Patience); !holds(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain until %s", what)
		}
	}
}

// up starts the single server over plain HTTP.
func (s *site) up() {
	s.t.Helper()
	s.run(rig.Recipe(s.t, "docs/deploying.md", "docker compose up -d"))
	s.awaitHealth("the server answers", func(h rig.Health) bool { return h.AcceptingGames })
}

func (s *site) dialer() rig.Dialer { return (&rig.Site{Addr: s.addr}).Dialer() }

func (s *site) awaitHealth(what string, holds func(rig.Health) bool) {
	s.t.Helper()
	s.eventually(what, func() bool {
		health, err := (&rig.Site{Addr: s.addr}).TryHealth()
		return err == nil && holds(health)
	})
}

// overHTTPS returns the way to the site "localhost", whose certificate is from Caddy's own authority.
func (s *site) overHTTPS() rig.Dialer {
	roots := x509.NewCertPool()
	dialer := &tls.Dialer{Config: &tls.Config{RootCAs: roots, ServerName: "localhost"}}
	s.eventually("Caddy has a certificate", func() bool {
		root, _ := s.try(single + " exec -T wizard_website cat /data/caddy/pki/authorities/local/root.crt")
		roots.AppendCertsFromPEM([]byte(root))
		conn, err := dialer.Dial("tcp", s.secureAddr)
		return err == nil && conn.Close() == nil
	})
	_, port, _ := net.SplitHostPort(rig.Tunnel(s.t, dialer, s.secureAddr))
	return (&rig.Site{Addr: "localhost:" + port}).Dialer()
}
