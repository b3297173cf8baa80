//go:build unix

package cluster

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/tests/internal/rig"
)

// composed returns each service's environment, as Compose reads the file beside this .env. It needs no engine.
func composed(t *testing.T, dotEnv string) (map[string]rig.Settings, error) {
	root := t.TempDir()
	if err := errors.Join(os.CopyFS(filepath.Join(root, "deploy"), os.DirFS(filepath.Join(rig.Root(t), "deploy"))),
		os.WriteFile(filepath.Join(root, ".env"), []byte(dotEnv), 0o600)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(rig.Program(t, "docker-compose"), "-f", "deploy/compose.cluster.yaml", "--env-file", ".env", "config", "--format", "json")
	cmd.Dir, cmd.Env = root, []string{"HOME=" + root, "DOCKER_HOST=unix://" + filepath.Join(root, "none")}
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	var project struct {
		Services map[string]struct{ Environment rig.Settings }
	}
	err = json.Unmarshal(out, &project)
	settings := map[string]rig.Settings{}
	for name, service := range project.Services {
		settings[name] = service.Environment
	}
	return settings, err
}

// The services run as processes with the file's own settings. Only its host names and folders give way to the test's.
func TestTheComposeFileSurvivesTheLossOfAServer(t *testing.T) {
	t.Parallel()
	if _, err := composed(t, ""); err == nil {
		t.Error("it starts without a password")
	}
	services, err := composed(t, "POSTGRES_PASSWORD='p@ss/word'\nAI_AGENT=heuristic\nAI_MOVE_DELAY=0\nTRICK_PAUSE=0\n")
	if err != nil {
		t.Fatal(err)
	}
	swap := func(settings rig.Settings, name, old, replacement string) {
		t.Helper()
		if !strings.Contains(settings[name], old) {
			t.Fatalf("%s is %q, without %q", name, settings[name], old)
		}
		settings[name] = strings.Replace(settings[name], old, replacement, 1)
	}
	c := &cluster{t: t, url: storetest.SharedPostgres(t).NewURL(t)}
	worker, website, database := services["wizard_ai"], services["wizard_website"], services["postgres"]
	secrets, workerName := t.TempDir(), "wizard_ai"+worker["REMOTE_ADDR"]
	worker["REMOTE_ADDR"] = rig.FreeAddr(t)
	swap(worker, "AI_SHARED_SECRET_FILE", "/secret", secrets)
	rig.Start(t, rig.Command(t, worker, "worker"))

	for _, name := range []string{"wizard_1", "wizard_2", "wizard_3"} {
		s, listen, remote := services[name], rig.FreeAddr(t), rig.FreeAddr(t)
		swap(website, "UPSTREAMS", name+s["LISTEN_ADDR"], listen)
		swap(s, "REMOTE_ADVERTISE", name+s["REMOTE_ADDR"], remote)
		swap(s, "AI_WORKER_ADDRS", workerName, worker["REMOTE_ADDR"])
		swap(s, "AI_SHARED_SECRET_FILE", "/secret", secrets)
		swap(s, "PGPASSWORD", database["POSTGRES_PASSWORD"], "")
		swap(s, "DATABASE_URL", "postgres://"+database["POSTGRES_USER"]+"@postgres/"+database["POSTGRES_USER"], c.url)
		s["LISTEN_ADDR"], s["REMOTE_ADDR"], s["DATA_DIR"] = listen, remote, t.TempDir()
		n := &node{name: remote, Server: rig.Serve(t, s, rig.Roomy, rig.Settings{"MESSAGE_RATE": "1000"})}
		n.AwaitHealth("it has the worker", func(h rig.Health) bool { return h.AI.Connections == 1 })
		c.nodes = append(c.nodes, n)
	}

	site, _ := rig.Balancer(t, website)
	front := site.Dialer()
	for range 4 {
		plan := c.plan()
		plan.Humans, plan.Bots, plan.Elsewhere = []rig.Dialer{front, front, front}, 1, nil
		c.play(plan)
	}
	owner := c.nodes[0].owners(t)[c.tables[0].Code()]
	c.nodes[slices.IndexFunc(c.nodes, func(n *node) bool { return n.name == owner })].Kill()
	c.wantMovingAgain(time.Now(), c.tables...)
	c.finish()
}
