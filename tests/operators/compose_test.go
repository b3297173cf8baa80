// Package operators_test uses the product as an operator does: the deployment files, the settings,
// the metrics and `wizard admin`. Everything listens on loopback.
package operators_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/tests/internal/rig"
)

type service struct {
	Image       string
	PullPolicy  string `json:"pull_policy"`
	Entrypoint  []string
	StopGrace   string `json:"stop_grace_period"`
	Command     []string
	Environment map[string]string
	Healthcheck struct{ Test []string }
	Build       struct{ Dockerfile string }
	Tmpfs       []string
	Restart     string
	ReadOnly    bool `json:"read_only"`
	CPUs        float64
	Memory      int64 `json:"mem_limit,string"`
	PIDs        int   `json:"pids_limit"`
	Logging     struct{ Options map[string]string }
	Ports       []struct{ Target int }
	Volumes     []struct{ Type, Source, Target string }
	Networks    map[string]struct {
		Address string `json:"ipv4_address"`
	}
	ContainerName string `json:"container_name"`
}

type project struct {
	Services map[string]service
	Networks map[string]struct {
		IPAM struct {
			Config []struct {
				Range string `json:"ip_range"`
			}
		}
	}
}

// compose returns compose.yaml as Compose itself reads it beside this .env, or beside none.
func compose(t *testing.T, dotEnv string) project {
	t.Helper()
	return composeFile(t, "compose.yaml", dotEnv)
}

var composeFiles = []string{"compose.yaml", "deploy/compose.cluster.yaml"}

// databasePassword is all that the cluster's file needs in .env.
const databasePassword = "POSTGRES_PASSWORD=ours\n"

// runsWizard tells the servers and workers from Caddy and PostgreSQL.
func (s service) runsWizard() bool {
	return slices.Equal(s.Command, []string{"serve"}) || slices.Equal(s.Command, []string{"worker"})
}

func composeFile(t *testing.T, file, dotEnv string) project {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "compose.yaml"), read(t, repository+"/"+file))
	if dotEnv != "" {
		write(t, filepath.Join(dir, ".env"), dotEnv)
	}
	cmd := exec.Command(rig.Program(t, "docker-compose"), "config", "--format", "json")
	cmd.Dir, cmd.Stderr = dir, t.Output()
	// No engine is needed, and a developer's is left alone.
	cmd.Env = []string{"HOME=" + dir, "DOCKER_HOST=unix://" + filepath.Join(dir, "none")}
	out, err := cmd.Output()
	must(t, err)
	var p project
	must(t, json.Unmarshal(out, &p))
	return p
}

func TestEveryServiceIsContained(t *testing.T) {
	t.Parallel()
	services := compose(t, "").Services
	for name, caps := range map[string]string{
		"wizard_server":  "1.0 CPUs, 512 MiB, 256 processes",
		"wizard_ai":      "1.0 CPUs, 1024 MiB, 256 processes",
		"wizard_website": "0.5 CPUs, 384 MiB, 64 processes",
	} {
		s := services[name]
		if got := fmt.Sprintf("%.1f CPUs, %d MiB, %d processes", s.CPUs, s.Memory>>20, s.PIDs); got != caps {
			t.Errorf("%s may take %s, want %s", name, got, caps)
		}
		if s.Restart != "unless-stopped" || !s.ReadOnly || len(s.Healthcheck.Test) == 0 || s.Logging.Options["max-size"] == "" {
			t.Errorf("%s must restart, be read-only, and have a health check and rotated logs: %+v", name, s)
		}
		if published := len(s.Ports) > 0; published != (name == "wizard_website") {
			t.Errorf("%s publishes the ports %v", name, s.Ports)
		}
	}
	if ai := services["wizard_ai"]; ai.ContainerName != "" || ai.Networks["backend"].Address != "" {
		t.Error("wizard_ai cannot be scaled with a fixed name or address")
	}
}

// Docker gives a tmpfs the mode of the folder under it. The image has none, so after a container's
// first start that is 0755, and only the owner can write.
func TestATmpfsStaysWritableAfterARestart(t *testing.T) {
	t.Parallel()
	user := regexp.MustCompile(`\nUSER (\d+):(\d+)\n`).FindStringSubmatch(read(t, repository+"/deploy/Dockerfile"))
	for _, file := range composeFiles {
		for name, s := range composeFile(t, file, databasePassword).Services {
			for _, mount := range s.Tmpfs {
				if s.runsWizard() && !strings.HasSuffix(mount, ",uid="+user[1]+",gid="+user[2]) {
					t.Errorf("%s: %s runs as %s, and does not own %s", file, name, user[1], mount)
				}
			}
		}
	}
}

func TestTheImageIsBuiltOnceAndNeverPulled(t *testing.T) {
	t.Parallel()
	for _, file := range composeFiles {
		var builders []string
		images := map[string]bool{}
		for name, s := range composeFile(t, file, databasePassword).Services {
			if s.Build.Dockerfile != "" {
				builders = append(builders, name)
			}
			if s.runsWizard() {
				images[s.Image] = true
				if s.PullPolicy != "never" {
					t.Errorf("%s: %s would ask a registry for %q", file, name, s.Image)
				}
			}
		}
		if len(builders) != 1 || len(images) != 1 {
			t.Errorf("%s: %v build, and the images are %v", file, builders, images)
		}
	}
}

// longestStop is what docs/architecture.md allows a server after SIGTERM.
const longestStop = 10 * time.Second

func TestNoStopIsCutShort(t *testing.T) {
	t.Parallel()
	graces := map[string]string{"the systemd unit": unitValue(t, "TimeoutStopSec") + "s"}
	for _, file := range composeFiles {
		for name, s := range composeFile(t, file, databasePassword).Services {
			graces[name+" in "+file] = s.StopGrace
		}
	}
	for name, text := range graces {
		if grace, _ := time.ParseDuration(text); grace <= longestStop {
			t.Errorf("%s allows %q for a stop, which can take %v", name, text, longestStop)
		}
	}
}

func TestTheManualKeepsWhatIsInDotEnv(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ page, words, name string }{
		{"README.md", `\nDOMAIN=`, "DOMAIN"}, {"docs/deploying.md", `\nDOMAIN=`, "DOMAIN"}, {"docs/cluster.md", "POSTGRES_PASSWORD=", "POSTGRES_PASSWORD"},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, ".env"), "CREATE_PASSWORD=sesame") // as many editors save it, with no end of line
		typeIn := func() string {
			cmd := exec.Command(rig.Program(t, "sh"), "-ec", "docker() { :; }\n"+rig.Recipe(t, c.page, c.words))
			cmd.Dir, cmd.Stderr = dir, t.Output()
			must(t, cmd.Run())
			settings := compose(t, read(t, filepath.Join(dir, ".env"))).Services["wizard_server"].Environment
			if settings["CREATE_PASSWORD"] != "sesame" || settings[c.name] == "" {
				t.Errorf("%s leaves CREATE_PASSWORD=%q and %s=%q", c.page, settings["CREATE_PASSWORD"], c.name, settings[c.name])
			}
			return settings[c.name]
		}
		// PostgreSQL keeps its first password, so a second one would lock the servers out.
		if first, second := typeIn(), typeIn(); first != second {
			t.Errorf("%s changes %s when it is followed again", c.page, c.name)
		}
	}
}

// The server gets all of .env, so it is the one that can tell.
func TestASlipInANameThatComposeReadsIsLogged(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"Domain": "a.example", "DOMIAN": "a.example", "ipv6": "true", "domain": "a.example", "HTTPS_PORT": "8443"})
	awaitLine(t, server.Process, "listening")
	wantAll(t, server.Log(), `\"Domain\" is not a setting, and has no effect: did you mean DOMAIN?`, "DOMIAN", "did you mean IPV6?")
	if hints := strings.Count(server.Log(), "did you mean"); hints != 3 {
		t.Errorf("three names are wrong, and %d are said to be:\n%s", hints, server.Log())
	}
}

func TestOnlyCaddyMayNameAClient(t *testing.T) {
	t.Parallel()
	for _, dotEnv := range []string{"", "PROXY_NET=10.9.8\n"} {
		p := compose(t, dotEnv)
		caddy := p.Services["wizard_website"].Networks["proxy"].Address
		if trusted := p.Services["wizard_server"].Environment["TRUSTED_PROXIES"]; trusted != caddy {
			t.Errorf("the server trusts %q, and Caddy is at %q", trusted, caddy)
		}
		if netip.MustParsePrefix(p.Networks["proxy"].IPAM.Config[0].Range).Contains(netip.MustParseAddr(caddy)) {
			t.Errorf("Docker may give %s to another container", caddy)
		}
	}
}

func TestEverySettingInDotEnvReachesItsService(t *testing.T) {
	t.Parallel()
	var dotEnv strings.Builder
	for _, setting := range config.List(&config.Serve{}) {
		fmt.Fprintf(&dotEnv, "%s=my-%[1]s\n", setting.Name)
	}
	services := compose(t, dotEnv.String()).Services
	for name, settings := range map[string]any{"wizard_server": &config.Serve{}, "wizard_ai": &config.Worker{}} {
		for _, setting := range config.List(settings) {
			want := "my-" + setting.Name
			if name == "wizard_ai" && setting.Name == "REMOTE_ADVERTISE" {
				want = "" // it names the server
			}
			if got := services[name].Environment[setting.Name]; got != want {
				t.Errorf("%s gets %s=%q, want %q", name, setting.Name, got, want)
			}
		}
	}
	if leaked := services["wizard_website"].Environment["AI_SHARED_SECRET"]; leaked != "" {
		t.Error("Caddy gets the shared secret")
	}
}

func TestDotEnvAsPeopleWriteIt(t *testing.T) {
	t.Parallel()
	lines := []string{
		"\ufeffAI_MOVE_DELAY=0,8", "STAND_IN_AFTER = 45 s", `LOG_LEVEL="DEBUG"`, "", "# a note",
		"export MAX_ACTIVE_GAMES=60 # more", "CREATE_PASSWORD='two words #1'", "TRICK_PAUSE=", "SERVER_MEMORY=1g", "AI_SHARED_SECRET=ours",
	}
	server := compose(t, strings.Join(lines, "\r\n")).Services["wizard_server"]
	delete(server.Environment, "SERVER_MEMORY")
	s, err := config.ParseServe(server.Environment)
	must(t, err)
	got := []any{s.AIMoveDelay, s.StandInAfter, s.LogLevel, s.MaxActiveGames, s.CreatePassword, s.TrickPause, server.Memory}
	want := []any{800 * time.Millisecond, 45 * time.Second, "debug", 60, "two words #1", 1500 * time.Millisecond, int64(1 << 30)}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
