package compat

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

// A binary turns a command from rig into one of its own.
type binary = func(*exec.Cmd)

// wantKept lists what each of the two binaries offers, and fails the test for all that only the release does.
// The examples show that the listing works.
func wantKept(t *testing.T, list func(*testing.T, binary) []string, examples ...string) {
	t.Helper()
	released, current := list(t, release.Use(t)), list(t, func(*exec.Cmd) {})
	for _, example := range examples {
		if !slices.Contains(released, example) {
			t.Errorf("%q is not among the release's %q", example, released)
		}
	}
	slices.Sort(released)
	for _, name := range slices.Compact(released) {
		if !slices.Contains(current, name) {
			t.Errorf("%s is gone", name)
		}
	}
}

func output(t *testing.T, use binary, settings rig.Settings, args ...string) string {
	t.Helper()
	cmd := rig.Command(t, settings, args...)
	use(cmd)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v", cmd.Args, err)
	}
	return string(out)
}

func TestEveryReleasedCommandFlagAndSettingIsStillThere(t *testing.T) {
	wantKept(t, func(t *testing.T, use binary) []string { return fromHelp(t, use, "") },
		"wizard admin drain", "wizard admin drain --wait", "wizard serve $MAX_ACTIVE_GAMES", "wizard worker $AI_WORKERS")
}

var (
	commandLine   = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*(?: [a-z-]+)*)(?:  |$)`)
	flagOrSetting = regexp.MustCompile(`(?m)^ {2,6}(?:-\w, )?(--[\w-]+)|\((\$\w+)\)`)
)

// fromHelp lists a command's flags and settings, and the commands below it with theirs.
func fromHelp(t *testing.T, use binary, command string) []string {
	args := strings.Fields(command)
	name := strings.Join(append([]string{"wizard"}, args...), " ")
	help, commands, _ := strings.Cut(output(t, use, nil, append(args, "--help")...), "\nCommands:\n")
	found := []string{name}
	for _, match := range flagOrSetting.FindAllStringSubmatch(help, -1) {
		found = append(found, name+" "+match[1]+match[2])
	}
	for _, match := range commandLine.FindAllStringSubmatch(commands, -1) {
		found = append(found, fromHelp(t, use, match[1])...)
	}
	return found
}

func TestEveryReleasedRouteMetricAndJSONFieldIsStillThere(t *testing.T) {
	wantKept(t, fromServer, "/ready answers 200", "/health .ai.breaker", "admin list [].code",
		"wizard_move_seconds histogram", "wizard_games_total{event}")
}

var (
	metricType = regexp.MustCompile(`(?m)^# TYPE (wizard_\w+ \w+)$`)
	series     = regexp.MustCompile(`(?m)^(wizard_\w+)\{(.*)\}`)
	label      = regexp.MustCompile(`(\w+)="`)
)

// fromServer plays a game first, since some metrics appear only with their first event.
func fromServer(t *testing.T, use binary) (found []string) {
	server := rig.NewServer(t, rig.Fast, rig.Roomy, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t)})
	server.Prepare = use
	server.Start()
	server.AwaitHealth("the pool answers", func(h rig.Health) bool { return h.AIAvailable })
	rig.Play(t, rig.Plan{Humans: []rig.Dialer{server.Dialer()}, Bots: 2, Options: &messages.SetOptions{Rounds: new(int32(2))}}).Wait()

	for _, route := range []string{"", "health", "ready"} {
		status, _ := get(t, server.URL(route))
		found = append(found, fmt.Sprintf("/%s answers %d", route, status))
	}
	_, health := get(t, server.URL("health"))
	found = append(found, fromJSON(t, "/health ", health)...)
	for _, command := range []string{"status", "list", "tree"} {
		found = append(found, fromJSON(t, "admin "+command+" ", output(t, use, server.Settings, "admin", command, "--json"))...)
	}

	_, scrape := get(t, "http://"+server.Settings["METRICS_ADDR"]+"/metrics")
	for _, match := range metricType.FindAllStringSubmatch(scrape, -1) {
		found = append(found, match[1])
	}
	for _, match := range series.FindAllStringSubmatch(scrape, -1) {
		for _, name := range label.FindAllStringSubmatch(match[2], -1) {
			found = append(found, match[1]+"{"+name[1]+"}")
		}
	}
	return found
}

// fromJSON lists the paths of a document's fields, such as ".ai.breaker".
func fromJSON(t *testing.T, prefix, text string) (paths []string) {
	var document any
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%s: %v", prefix, err)
	}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				walk(path+"."+name, field)
			}
		case []any:
			for _, item := range value {
				walk(path+"[]", item)
			}
		default:
			paths = append(paths, path)
		}
	}
	walk(prefix, document)
	return paths
}

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	response, err := (&http.Client{Timeout: rig.Patience}).Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(text)
}
