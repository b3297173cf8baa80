package admin

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// serve opens a socket in dataDir. The actor behind it stands for the journal. The commands are tested
// against the whole server in tests/operators.
func serve(t *testing.T, dataDir string, journal actor.ReceiveFunc, backup Backup) *Client {
	t.Helper()
	system := supervision.NewSystem(supervision.Options{Log: zerolog.Nop()})
	env := &actors.Env{System: system, Config: &config.Serve{}, Board: &status.Board{}, Log: zerolog.Nop()}
	env.Config.DataDir = dataDir
	if journal != nil {
		env.Journal = system.Spawn(supervision.Spec{Kind: "journal", New: func() actor.Actor { return journal }})
	}
	stop, err := Serve(env, Parts{Backup: backup})
	must(t, err)
	t.Cleanup(func() {
		stop()
		must(t, system.Stop(context.Background()))
	})
	return NewClient(dataDir)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func wantFiles(t *testing.T, dir, want string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestSocketIsPrivateHoweverLongItsPath(t *testing.T) {
	for _, name := range []string{"d", strings.Repeat("long name ", 20) + "."} {
		dir := filepath.Join(t.TempDir(), name)
		must(t, os.Mkdir(dir, 0o755))
		must(t, os.WriteFile(filepath.Join(dir, socketName), nil, 0o666)) // as after kill -9

		_, err := serve(t, dir, nil, nil).Status(t.Context())
		must(t, err)
		info, err := os.Stat(filepath.Join(dir, socketName))
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode() != os.ModeSocket|0o600 {
			t.Errorf("the socket's mode is %v", info.Mode())
		}
		wantFiles(t, dir, socketName)
	}
}

// Linux never takes this way, so it gets a test of its own.
func TestLongPathThroughALink(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("x", 200))
	must(t, os.Mkdir(dir, 0o700))
	serve(t, dir, nil, nil)

	address, done, err := linkedAddress(dir)
	must(t, err)
	conn, err := net.Dial("unix", address)
	must(t, err)
	must(t, conn.Close())
	done()
	if _, err := os.Lstat(filepath.Dir(filepath.Dir(address))); err == nil {
		t.Error("the link was left behind")
	}
	wantFiles(t, dir, socketName)
}

func TestListReadsEveryPageThroughACrash(t *testing.T) {
	next, crashed := map[string]string{"": "CCC", "CCC": "DDD"}, false
	client := serve(t, t.TempDir(), func(ctx actor.Context) {
		if request, ok := ctx.Message().(*messages.ListTables); ok {
			if !crashed {
				crashed = true
				panic("the first request is lost")
			}
			page := &messages.TablesListed{Id: request.Id}
			if code := next[request.After]; code != "" {
				page.Tables = []*messages.StoredTable{{Lobby: &messages.LobbyRecord{Code: code}}}
			}
			ctx.Respond(page)
		}
	}, nil)

	tables, err := client.List(t.Context())
	must(t, err)
	if len(tables) != 2 || tables[0].Code != "CCC" || tables[1].Code != "DDD" {
		t.Errorf("listed %+v", tables)
	}
	tree, err := client.Tree(t.Context())
	must(t, err)
	if len(tree) != 1 || tree[0] != (supervision.Entry{Path: "journal", Kind: "journal", Panics: 1}) {
		t.Errorf("the tree is %+v", tree)
	}
}

func TestExportOfADamagedGameFails(t *testing.T) {
	client := serve(t, t.TempDir(), func(ctx actor.Context) {
		if _, ok := ctx.Message().(*messages.ExportGame); ok {
			ctx.Respond(&messages.GameLoaded{Damage: "event 7\nis missing"})
		}
	}, nil)
	wantError(t, client.Export(t.Context(), "CCC", io.Discard), `damaged: "event 7\nis missing"`)
}

func TestBackupAppearsWholeOrNotAtAll(t *testing.T) {
	dataDir, backups := t.TempDir(), t.TempDir()
	outcomes := make(chan error, 2)
	outcomes <- errors.New("disk full")
	outcomes <- nil
	client := serve(t, dataDir, nil, func(_ context.Context, path string) error {
		return errors.Join(os.WriteFile(path, []byte("games"), 0o600), <-outcomes)
	})
	name := filepath.Join(backups, "monday.db")

	_, err := client.BackupFile(t.Context(), name)
	wantError(t, err, "disk full")
	wantFiles(t, backups, "")

	_, err = client.BackupFile(t.Context(), name)
	must(t, err)
	_, err = client.BackupFile(t.Context(), name)
	wantError(t, err, "exists already")
	wantFiles(t, backups, "monday.db")
	if content, _ := os.ReadFile(name); string(content) != "games" {
		t.Errorf("the backup holds %q", content)
	}
}

func TestNamesStayText(t *testing.T) {
	var out bytes.Buffer
	seats := []Seat{{Name: "\x1b[2J\u009b\u202e\n\t\xff"}, {Name: `Zoë", "李`}, {Name: "Bot", Bot: true}}
	must(t, PrintTables(&out, []Table{{Code: "CCC", Stage: "running", Seats: seats}}))
	_, row, _ := strings.Cut(strings.TrimSpace(out.String()), "\n")
	if strings.ContainsFunc(row, func(r rune) bool { return !unicode.IsGraphic(r) }) || !strings.HasSuffix(row, `, "Zoë\", \"李"`) {
		t.Errorf("the row is %q", row)
	}
}

func TestTreeIsDrawn(t *testing.T) {
	var out bytes.Buffer
	must(t, PrintTree(&out, []supervision.Entry{
		{Path: "journal", Kind: "journal", Panics: 2},
		{Path: "lobbies", Kind: "lobbies"},
		{Path: "lobbies/CCC$1", Kind: "lobby"},
		{Path: "lobbies/CCC$1/game$2", Kind: "game", Panics: 1},
		{Path: "lobbies/DDD$3", Kind: "lobby"},
	}))
	const want = `root                KIND     RESTARTS
├── journal         journal  2
└── lobbies         lobbies  0
    ├── CCC$1       lobby    0
    │   └── game$2  game     1
    └── DDD$3       lobby    0
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
