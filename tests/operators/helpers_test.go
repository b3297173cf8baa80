package operators_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

const repository = "../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

func write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.WriteFile(name, []byte(content), 0o600))
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// replace fails if a file no longer has the text that a test adapts.
func replace(t *testing.T, text, old, with string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("%q is missing from:\n%s", old, text)
	}
	return strings.ReplaceAll(text, old, with)
}

func needLinux(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		rig.Missing(t, "this test needs Linux, for its many loopback addresses and /proc")
	}
}

func tryGet(url string) (string, bool) { return tryGetFrom("", url) }

// tryGetFrom names another host than the URL's, unless that is empty.
func tryGetFrom(host, url string) (string, bool) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return err.Error(), false
	}
	request.Host = host
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: rig.Patience}
	response, err := client.Do(request)
	if err != nil {
		return err.Error(), false
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err == nil && response.StatusCode == http.StatusOK
}

func get(t *testing.T, url string) string {
	t.Helper()
	body, ok := tryGet(url)
	if !ok {
		t.Fatalf("%s: %s", url, body)
	}
	return body
}

// runAdmin returns what a command that must succeed has printed.
func runAdmin(t *testing.T, settings rig.Settings, args ...string) string {
	t.Helper()
	stdout, stderr, status := rig.Run(t, settings, append([]string{"admin"}, args...)...)
	if status != 0 {
		t.Fatalf("admin %v ended with status %d: %s", args, status, stderr)
	}
	return stdout
}

func adminJSON[T any](t *testing.T, settings rig.Settings, args ...string) (value T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(runAdmin(t, settings, append(args, "--json")...)), &value))
	return value
}

func listed(t *testing.T, settings rig.Settings, code string) admin.Table {
	t.Helper()
	for _, table := range adminJSON[[]admin.Table](t, settings, "list") {
		if table.Code == code {
			return table
		}
	}
	return admin.Table{}
}

// wantFailure runs a command that must end with that status, and with one line that holds the parts.
// The password in these tests is "sesame".
func wantFailure(t *testing.T, settings rig.Settings, args string, status int, parts ...string) {
	t.Helper()
	stdout, stderr, got := rig.Run(t, settings, strings.Fields(args)...)
	if got != status || stdout != "" || strings.Count(stderr, "\n") != 1 {
		t.Errorf("wizard %s: want status %d and one line, got status %d and:\n%s%s", args, status, got, stdout, stderr)
	}
	if strings.Contains(stderr, "sesame") {
		t.Errorf("wizard %s shows a password: %s", args, stderr)
	}
	wantAll(t, stderr, parts...)
}

func createLobby(t *testing.T, dialer rig.Dialer, name string) (*rig.Client, string) {
	t.Helper()
	c := dialer.Hello(t, "")
	c.Send(&messages.CreateLobby{Name: name})
	return c, rig.Expect[*messages.LobbyState](t, c).Code
}

// game is one player and three bots, for all 15 rounds.
func game(dialer rig.Dialer) rig.Plan { return rig.Plan{Humans: []rig.Dialer{dialer}, Bots: 3} }
