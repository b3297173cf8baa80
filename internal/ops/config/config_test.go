package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/alecthomas/kong"
)

type values = map[string]string

func mustServe(t *testing.T, v values) Serve {
	t.Helper()
	settings, err := ParseServe(v)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

// valueOf prints a setting as Go holds it.
func valueOf(settings *Serve, name string) string {
	for _, s := range List(settings) {
		if s.Name == name {
			return fmt.Sprint(s.field.Interface())
		}
	}
	return "no such setting"
}

// pairs reads "A=1 B=2".
func pairs(text string) values {
	v := values{}
	for pair := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(pair, "=")
		v[name] = value
	}
	return v
}

func TestDefaults(t *testing.T) {
	for _, c := range []struct{ given, want string }{
		{"", `LISTEN_ADDR=:8080 BASE_PATH=/ DATA_DIR=./wizard-data METRICS_ADDR= TRUSTED_PROXIES=[] LOG_LEVEL=info
			AI_MOVE_DELAY=800ms TRICK_PAUSE=1.5s STAND_IN_AFTER=30s SESSION_TTL=30m0s GAME_TTL=24h0m0s
			MAX_CONNECTIONS=500 MAX_CONNECTIONS_PER_IP=10 CONNECT_RATE=2 MESSAGE_RATE=10 MESSAGE_BURST=30
			MAX_RATE_VIOLATIONS=50 LOBBY_CREATE_RATE=10 MAX_LOBBIES=1000 MAX_LOBBIES_PER_IP=20 MAX_GAMES_PER_IP=5
			LOAD_SAMPLE_INTERVAL=1s LOAD_LAG_BUSY=100ms LOAD_LAG_OVERLOAD=250ms LOAD_LAG_SEVERE=1s LOAD_CPU_BUSY=0.7
			LOAD_CPU_OVERLOAD=0.9 LOAD_THROTTLE_OVERLOAD=0.5 LOAD_MEMORY_OVERLOAD=0.9 LOAD_RECOVER_SAMPLES=10
			LOAD_OVERLOAD_SAMPLES=3 MAX_ACTIVE_GAMES=50 GAME_START_RATE=10 ADMISSION_RAMP=10s
			AI_DECISION_TIMEOUT=5s AI_MAX_INFLIGHT=64 AI_BREAKER_FAILURES=5 AI_BREAKER_COOLDOWN=30s
			AI_AGENT=search AI_WORKERS=1 AI_MAX_QUEUE=64 AI_DEGRADE_QUEUE=8 REMOTE_ADDR=`},
		{"MAX_CONNECTIONS_PER_IP=1", "CONNECT_RATE=0.2 MAX_LOBBIES_PER_IP=2 MAX_GAMES_PER_IP=1"},
		{"MAX_CONNECTIONS_PER_IP=100 MAX_GAMES_PER_IP=3", "CONNECT_RATE=20 MAX_LOBBIES_PER_IP=200 MAX_GAMES_PER_IP=3"},
		{"MAX_ACTIVE_GAMES=10000", "GAME_START_RATE=200"},
		{"AI_WORKER_ADDRS=localhost:1 AI_SHARED_SECRET=x", "REMOTE_ADDR=127.0.0.1:0"},
		{"AI_WORKER_ADDRS=localhost:1,ai:1 AI_SHARED_SECRET=x", "REMOTE_ADDR=:0"},
	} {
		settings := mustServe(t, pairs(c.given))
		for name, want := range pairs(c.want) {
			if got := valueOf(&settings, name); got != want {
				t.Errorf("with %q, %s is %s, want %s", c.given, name, got, want)
			}
		}
	}
	small, large := mustServe(t, nil), mustServe(t, pairs("MAX_ACTIVE_GAMES=10000"))
	if got := [...]int{small.ConnectBurst(), small.GameStartBurst(), large.GameStartBurst()}; got != [...]int{30, 50, 200} {
		t.Errorf("bursts are %v", got)
	}
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"TRICK_PAUSE", "0.8", "800ms"},
		{"TRICK_PAUSE", "0,8", "800ms"},
		{"TRICK_PAUSE", "0,125", "125ms"},
		{"TRICK_PAUSE", "0", "0s"},
		{"TRICK_PAUSE", "30 s\r", "30s"},
		{"TRICK_PAUSE", "\"800MS\"\r", "800ms"},
		{"TRICK_PAUSE", "30\u00a0s", "30s"},
		{"TRICK_PAUSE", " '' ", "1.5s"},
		{"GAME_TTL", "1h 30min", "1h30m0s"},
		{"GAME_TTL", "7 days", "168h0m0s"},
		{"LOAD_CPU_BUSY", "70 %", "0.7"},
		{"MAX_ACTIVE_GAMES", " 1000000000 ", "1000000000"},
		{"LOG_LEVEL", "WARNING", "warn"},
		{"LOAD_FORCE_LEVEL", "Overloaded", "overloaded"},
		{"METRICS_ADDR", "OFF", ""},
		{"LISTEN_ADDR", "9000", ":9000"},
		{"LISTEN_ADDR", "[::1]:0", "[::1]:0"},
		{"BASE_PATH", "games/wizard", "/games/wizard/"},
		{"CREATE_PASSWORD", "None", "None"},
		{"CREATE_PASSWORD", "'it's \"ok\"'", "it's \"ok\""},
		{"TRUSTED_PROXIES", "none", "[]"},
		{"TRUSTED_PROXIES", "10.1.2.3/8, ::1 ::ffff:192.0.2.1,", "[10.0.0.0/8 ::1/128 192.0.2.1/32]"},
		{"ALLOWED_ORIGINS", "HTTPS://Example.org:443/, http://localhost:5173", "[https://example.org http://localhost:5173]"},
	} {
		settings := mustServe(t, values{c.name: c.text})
		if got := valueOf(&settings, c.name); got != c.want {
			t.Errorf("%s=%q gives %s, want %s", c.name, c.text, got, c.want)
		}
	}
}

func TestBadValuesShowTheRightForm(t *testing.T) {
	for _, c := range []struct{ name, text, hint string }{
		{"TRICK_PAUSE", "-1", "800ms"},
		{"TRICK_PAUSE", "1,500", "800ms"},
		{"TRICK_PAUSE", "1m30", "800ms"},
		{"TRICK_PAUSE", "1 500 ms", "800ms"},
		{"TRICK_PAUSE", "2 # slower", "800ms"},
		{"GAME_TTL", "999999999d", "24h"},
		{"LOAD_SAMPLE_INTERVAL", "0", "above 0"},
		{"MESSAGE_RATE", "NaN", "above 0"},
		{"MAX_LOBBIES", "1.000", "whole number"},
		{"MAX_LOBBIES", "0", "from 1"},
		{"AI_WORKERS", "5000", "to 1024"},
		{"LOAD_FORCE_LEVEL", "TRUE", "normal, busy, overloaded"},
		{"METRICS_ADDR", "TRUE", ":8080"},
		{"LISTEN_ADDR", "http://localhost:80", "host:port"},
		{"LISTEN_ADDR", ":70000", "host:port"},
		{"BASE_PATH", "/a/{b}", "/wizard/"},
		{"TRUSTED_PROXIES", "caddy", "10.0.0.0/8"},
		{"ALLOWED_ORIGINS", "example.org", "https://example.org"},
		{"ALLOWED_ORIGINS", "https://example.org/wizard", "https://example.org"},
		{"AI_WORKER_ADDRS", "ai", "host:port"},
	} {
		_, err := ParseServe(values{c.name: c.text})
		if want := fmt.Sprintf("%s=%q", c.name, c.text); !errors.As(err, new(*Error)) ||
			!strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), c.hint) {
			t.Errorf("%s gives %v, want its name, its value and %q", want, err, c.hint)
		}
	}
}

func TestCombinationsThatCannotWork(t *testing.T) {
	for given, blamed := range map[string]string{
		"CLUSTER_NAME=a REMOTE_ADDR=:1 AI_SHARED_SECRET=x": "CLUSTER_NAME",
		"METRICS_ADDR=127.0.0.1:8080":                      "METRICS_ADDR",
		"AI_WORKER_ADDRS=ai:1":                             "AI_SHARED_SECRET",
		"REMOTE_TLS_KEY=key.pem":                           "REMOTE_TLS_CERT",
		"MAX_GAMES=1":                                      "MAX_GAMES",
	} {
		_, err := ParseServe(pairs(given))
		if wrong, ok := errors.AsType[*Error](err); !ok || wrong.Setting != blamed {
			t.Errorf("%s gives %v, want an error about %s", given, err, blamed)
		}
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	for _, name := range []string{"CREATE_PASSWORD", "AI_SHARED_SECRET", "DATABASE_URL"} {
		if _, err := ParseServe(values{name: "postgres://hunter2\nx"}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
		settings := mustServe(t, values{name: "postgres://u:hunter2@db/wizard"})
		if got := Changed(&settings); !maps.Equal(got, values{name: "(set)"}) {
			t.Errorf("changed: %v", got)
		}
	}
}

func TestChangedLeavesOutDefaultsAndWhatFollowsFromOthers(t *testing.T) {
	settings := mustServe(t, pairs("MAX_CONNECTIONS_PER_IP=40 MAX_GAMES_PER_IP=5 TRICK_PAUSE=1500ms"))
	if got, want := Changed(&settings), pairs("MAX_CONNECTIONS_PER_IP=40 MAX_GAMES_PER_IP=5"); !maps.Equal(got, want) {
		t.Errorf("changed: %v, want %v", got, want)
	}
}

func TestWarnings(t *testing.T) {
	if defaults := mustServe(t, nil); len(defaults.Warnings()) > 0 {
		t.Errorf("the defaults contradict each other: %v", defaults.Warnings())
	}
	for _, given := range []string{
		"MAX_ACTIVE_GAMES=65", "MAX_CONNECTIONS=49", "MAX_LOBBIES=49", "MAX_GAMES_PER_IP=50", "MAX_LOBBIES_PER_IP=1000",
		"GAME_TTL=1m", "TRUSTED_PROXIES=0.0.0.0/0", "LOAD_LAG_BUSY=0.3", "LOAD_LAG_SEVERE=0.2", "LOAD_CPU_BUSY=0.95",
		"LOAD_CPU_OVERLOAD=90", "LOAD_FORCE_LEVEL=busy", "AI_DEGRADE_QUEUE=64", "AI_WORKERS=65", "AI_SHARED_SECRET=x REMOTE_ADDR=:1",
	} {
		settings := mustServe(t, pairs(given))
		name, _, _ := strings.Cut(given, "=")
		if got := settings.Warnings(); len(got) != 1 || !strings.Contains(got[0], name) {
			t.Errorf("%s warns %q, want one warning that names it", given, got)
		}
	}
}

func TestNodesThatStartTogetherShareOneNewSecret(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shared")
	secrets := make([]string, 8)
	var nodes sync.WaitGroup
	for i := range secrets {
		nodes.Go(func() {
			worker, err := ParseWorker(values{"AI_SHARED_SECRET_FILE": file})
			if err != nil {
				t.Error(err)
			}
			secrets[i] = worker.AISharedSecret
		})
	}
	nodes.Wait()
	for _, secret := range secrets {
		if secret != secrets[0] || len(secret) < 32 {
			t.Fatalf("secrets: %q", secrets)
		}
	}
	if info, err := os.Stat(file); err != nil || (runtime.GOOS != "windows" && info.Mode().Perm() != 0o600) {
		t.Errorf("the file is not private: %v, %v", info, err)
	}
	if other, _ := ParseWorker(values{"AI_SHARED_SECRET_FILE": file + "2"}); other.AISharedSecret == secrets[0] {
		t.Error("two installations got the same secret")
	}
}

func TestSecretFileFromAnEditor(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shared")
	for content, want := range map[string]string{"\ufeffopen sesame\r\n": "open sesame", "\n": ""} {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		worker, err := ParseWorker(values{"AI_SHARED_SECRET_FILE": file})
		if worker.AISharedSecret != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v", content, worker.AISharedSecret, err)
		}
	}
}

func TestEverySettingIsAFlagThatWinsOverTheEnvironment(t *testing.T) {
	for _, setting := range List(&Serve{}) {
		var cli struct {
			Serve struct{ Serve } `cmd:""`
		}
		var flags Flags
		ctx, err := kong.Must(&cli, flags.Option()).Parse([]string{"serve", "--" + setting.flagName() + "=" + setting.tag.Get("default")})
		if err != nil {
			t.Fatal(err)
		}
		env := values{"GAME_TTL": "48h", setting.Name: "not\nallowed"}
		if err := flags.Load(ctx, func(name string) string { return env[name] }); err != nil {
			t.Errorf("%s: %v", setting.Name, err)
		}
		if setting.Name != "GAME_TTL" && cli.Serve.GameTTL.Hours() != 48 {
			t.Errorf("the environment was not read beside --%s", setting.flagName())
		}
	}
}

func TestMisspeltNames(t *testing.T) {
	for name, meant := range map[string]string{
		"MAX_ACTIVE_GAME": "MAX_ACTIVE_GAMES", "create_password": "CREATE_PASSWORD", "LOGLEVEL": "LOG_LEVEL",
		"CREATE_PASSWROD": "CREATE_PASSWORD", "DATABASE_URI": "DATABASE_URL",
		"AI_WORKERS": "", "AI_CPUS": "", "XDG_DATA_DIRS": "", "PATH": "", "": "",
	} {
		got := strings.Join(Misspelt([]string{name + "=hush"}), "\n")
		if (got == "") != (meant == "") || !strings.Contains(got, meant) || strings.Contains(got, "hush") {
			t.Errorf("%s gives %q, want a hint at %q", name, got, meant)
		}
	}
}
