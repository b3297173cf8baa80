package docker_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestDocker(t *testing.T) {
	needEngine(t)
	removeImages(t)
	t.Cleanup(func() { removeImages(t) })
	// This one compiles. All later builds find its layers in Docker's cache.
	if !t.Run("the image builds once", theImageBuildsOnce) {
		return
	}
	for _, c := range []struct {
		name string
		test func(*testing.T)
	}{
		{"an upgrade in mid-game over HTTPS", upgradeInMidGame},
		{"the cluster loses a node", clusterLosesANode},
		{"the CPU cap leads to overloaded and back", cpuCap},
		{"a server moves into the cluster", moveIntoTheCluster},
		{"a kill for memory", killForMemory},
		{"backup and restore", backupAndRestore},
		{"scaled workers", scaledWorkers},
		{"a small host", smallHost},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.test(t)
		})
	}
}

func theImageBuildsOnce(t *testing.T) {
	s := newSite(t)
	out := s.run(single + " up -d")
	if builds := strings.Count(out, "Step 1/"); builds != 1 {
		t.Errorf("the image is built %d times:\n%s", builds, out)
	}
	if images := s.inspect(single, "wizard_server wizard_ai", "{{.Image}}"); len(images) != 2 || images[0] != images[1] {
		t.Errorf("server and worker run the images %v", images)
	}
}

func upgradeInMidGame(t *testing.T) {
	s := newSite(t)
	// As it is pasted from a browser. For any name but localhost, Caddy would ask a public authority.
	s.run(s.replace(rig.Recipe(t, "README.md", "docker compose up"), "wizard.example.org", "https://localhost/"))
	s.wantHealthy(single, 3)
	dialer, caddy := s.overHTTPS(), s.inspect(single, "wizard_website", "{{.Id}}")

	// This stands for "git pull". Building it early keeps the game from waiting for the compiler.
	s.write("cmd/wizard/main.go", s.replace(s.read("cmd/wizard/main.go"), "Print the version.", "Print the new version."))
	if out := s.run(single + " build"); !regexp.MustCompile(`xargs go build.*\n.*Using cache`).MatchString(out) {
		t.Errorf("a change in the source compiles the libraries again:\n%s", out)
	}

	g := playing(t, dialer)
	s.run(s.replace(rig.Recipe(t, "docs/upgrading.md", "docker compose build"), "git pull\n", ""))
	finish(g)
	for _, service := range []string{"wizard_server", "wizard_ai"} {
		if help := s.run(single + " exec -T " + service + " wizard --help"); !strings.Contains(help, "the new version") {
			t.Errorf("%s still runs the old version", service)
		}
	}
	if !slices.Equal(s.inspect(single, "wizard_website", "{{.Id}}"), caddy) {
		t.Error("Caddy was replaced too")
	}
	if log := s.run(single + " logs wizard_server"); strings.Contains(log, "untrusted proxy") {
		t.Errorf("the server does not trust Caddy:\n%s", log)
	}
}

// No authority can reach this engine, so the server stays without a certificate. tests/https goes on from there.
func smallHost(t *testing.T) {
	s := newSite(t, rig.Settings{"TLS_ACME_URL": "https://127.0.0.1:8443/no-authority"})
	s.run(rig.Recipe(t, "docs/deploying.md", "compose.small.yaml"))
	s.write("legal.txt", "Ada, Example Street 1")
	s.run(rig.Recipe(t, "docs/deploying.md", "LEGAL_FILE=")) // a server that cannot read it does not start
	s.wantHealthy(single, 1)
	s.awaitHealth("the bots are inside", func(h rig.Health) bool { return h.AcceptingGames && h.AIAvailable })
	for addr, want := range map[string]string{s.addr: "https://wizard.example.org/", s.secureAddr: "https://" + s.secureAddr + "/"} {
		request, _ := http.NewRequest(http.MethodGet, "http://"+addr, nil)
		response, err := new(http.Transport).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if got := response.Header.Get("Location"); got != want {
			t.Errorf("%s leads to %q, want %q", addr, got, want)
		}
	}
}

func killForMemory(t *testing.T) {
	// Without its garbage collector the server leaks all that it allocates.
	s := newSite(t, rig.Settings{"SERVER_MEMORY": "64M", "GOGC": "off", "GOMEMLIMIT": "off"})
	s.up()
	g := playing(t, s.dialer())
	s.eventually("Docker has restarted the server", func() bool {
		finish(deal(t, s.dialer(), 0, atOnce), deal(t, s.dialer(), 0, atOnce))
		return s.inspect(single, "wizard_server", "{{.RestartCount}}")[0] != "0"
	})
	container := s.inspect(single, "wizard_server", "{{.Id}}")[0]
	if s.run("docker events --since 1h --until 0s --filter event=oom --filter container="+container) == "" {
		t.Error("it was not for memory that the server ended")
	}
	finish(g)
}

func cpuCap(t *testing.T) {
	// The cap is so low that even a crowded host has more to give.
	s := newSite(t, rig.Settings{"SERVER_CPUS": "0.05", "LOAD_FORCE_LEVEL": "",
		"LOAD_LAG_BUSY": "1m", "LOAD_LAG_OVERLOAD": "1m", "LOAD_LAG_SEVERE": "1m", // so a crowded host cannot be the cause
		"LOAD_RECOVER_SAMPLES": "3", "ADMISSION_RAMP": "3s"}) // these only shorten the wait at the end
	s.up()
	calm := func(h rig.Health) bool { return h.Load == "normal" && h.Admission == "serving" }
	var games []*game
	for range 6 {
		games = append(games, deal(t, s.dialer(), 0, atOnce))
	}
	s.awaitHealth("the server is calm", calm)

	for _, g := range games {
		g.release()
	}
	s.awaitHealth("it is overloaded by its cap", func(h rig.Health) bool {
		return h.Load == "overloaded" && !h.AcceptingGames && (h.CPU >= 0.9 || h.Throttled >= 0.5)
	})
	newcomer := s.dialer().Hello(t, "")
	newcomer.Send(&messages.CreateLobby{Name: "Ada"})
	rig.ExpectError(t, newcomer, messages.ErrorCode_ERROR_CODE_BUSY)

	finish(games...)
	s.awaitHealth("the server is calm again", calm)
	deal(t, s.dialer(), 0, atOnce)
}

func scaledWorkers(t *testing.T) {
	s := newSite(t, rig.Settings{"LOG_LEVEL": "debug", "AI_DECISION_TIMEOUT": "60"})
	s.up()
	server := s.inspect(single, "wizard_server", "{{.State.StartedAt}}")
	s.run(rig.Recipe(t, "docs/deploying.md", "--scale wizard_ai=3"))
	s.awaitHealth("three workers answer", func(h rig.Health) bool { return h.AI.Connections == 3 })
	decision := regexp.MustCompile(`"worker":"([^"]+)".*"outcome":"ok".*bot move decided`)
	s.eventually("each worker has moved for a bot", func() bool {
		finish(deal(t, s.dialer(), 0, atOnce), deal(t, s.dialer(), 0, atOnce), deal(t, s.dialer(), 0, atOnce))
		workers := map[string]bool{}
		for _, line := range decision.FindAllStringSubmatch(s.run(single+" logs wizard_server"), -1) {
			workers[line[1]] = true
		}
		return len(workers) == 3
	})

	g := playing(t, s.dialer())
	s.run(single + " up -d --scale wizard_ai=1")
	s.awaitHealth("one worker is left", func(h rig.Health) bool { return h.AI.Connections == 1 })
	finish(g)
	if !slices.Equal(s.inspect(single, "wizard_server", "{{.State.StartedAt}}"), server) {
		t.Error("scaling has restarted the server")
	}
}

func backupAndRestore(t *testing.T) {
	s := newSite(t)
	s.up()
	g := standing(t, s.dialer())
	backup := regexp.MustCompile(`.*docker compose.*`).FindString(rig.Recipe(t, "docs/backup.md", "wizard_server wizard admin backup"))
	s.run(backup)
	later := deal(t, s.dialer(), 0, atOnce)

	restore := func() {
		s.run(rig.Recipe(t, "docs/backup.md", "wizard_server admin restore"))
		s.awaitHealth("the server answers", func(h rig.Health) bool { return h.AcceptingGames })
		if list := s.run(single + " exec -T wizard_server wizard admin list"); !strings.Contains(list, g.Code()) || strings.Contains(list, later.Code()) {
			t.Fatalf("the backup holds %s and not %s, and the server now:\n%s", g.Code(), later.Code(), list)
		}
	}
	restore()
	s.run(single + " down -v") // as on a new host
	restore()
	finish(g)
}

// The cluster's file has three servers, two workers, PostgreSQL and Caddy.
const clusterContainers = 7

func clusterLosesANode(t *testing.T) {
	s := newSite(t)
	s.run(rig.Recipe(t, "docs/cluster.md", "POSTGRES_PASSWORD="))
	s.wantHealthy(cluster, clusterContainers)
	games := []*game{playing(t, s.dialer()), playing(t, s.dialer()), playing(t, s.dialer())}

	var tables []struct{ Code, Node string }
	if err := json.Unmarshal([]byte(s.run(cluster+" exec -T wizard_1 wizard admin list --json")), &tables); err != nil || len(tables) != len(games) {
		t.Fatalf("the cluster lists %v: %v", tables, err)
	}
	owner, _, _ := strings.Cut(tables[0].Node, ":")
	s.run(cluster + " kill " + owner)
	finish(games...)
	if state := s.inspect(cluster, owner, "{{.State.Status}}"); state[0] != "exited" {
		t.Errorf("the games were to end without %s, which is %v", owner, state)
	}

	s.run(cluster + " up -d --wait")
	g, before := playing(t, s.dialer()), s.inspect(cluster, "wizard_1 wizard_2 wizard_3", "{{.Id}}")
	s.run(s.replace(rig.Recipe(t, "docs/cluster.md", "--force-recreate"), "git pull && ", ""))
	finish(g)
	for _, container := range s.inspect(cluster, "wizard_1 wizard_2 wizard_3", "{{.Id}}") {
		if slices.Contains(before, container) {
			t.Error("the upgrade node by node has left one out")
		}
	}
}

func moveIntoTheCluster(t *testing.T) {
	s := newSite(t)
	s.up()
	games := []*game{playing(t, s.dialer()), standing(t, s.dialer())}
	out := s.run(s.replace(rig.Recipe(t, "docs/cluster.md", "copy-database"), "wizard_data", s.project+"_data"))
	if !strings.Contains(out, "Lobbies: 2. Games: 2.") {
		t.Errorf("two games were to be copied:\n%s", out)
	}
	s.wantHealthy(cluster, clusterContainers)
	finish(games...)
}
