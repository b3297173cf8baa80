// Package storetest gives tests real surroundings for a store: a PostgreSQL server of their own with a
// standby and a pooler, a disk that can fill up, and pages to damage.
// Where the machine lacks one, the test is skipped, or fails if CI is set.
package storetest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Postgres is a server on a loopback port, with its files in a temporary folder.
type Postgres struct {
	// Addr is its host and port.
	Addr string

	bin, dir string
	password string
	process  *exec.Cmd
	schemas  atomic.Int32
}

func lack(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal("this test needs " + what)
	}
	t.Skip("this test needs " + what)
}

func findPostgres(t testing.TB) string {
	t.Helper()
	if path, err := exec.LookPath("initdb"); err == nil {
		// A link on the PATH need not have the other programs beside it.
		if path, err = filepath.EvalSymlinks(path); err == nil {
			return filepath.Dir(path)
		}
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		lack(t, "PostgreSQL's initdb, such as from Debian's package postgresql")
	}
	return filepath.Dir(found[len(found)-1])
}

// StartPostgres starts a server that ends with the test.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	p := &Postgres{bin: findPostgres(t)}
	t.Cleanup(p.remove)
	if err := p.create(); err != nil {
		t.Fatal(err)
	}
	return p
}

var shared struct {
	once   sync.Once
	server Postgres
	err    error
}

// SharedPostgres returns one server for all tests of a package, whose TestMain must call StopShared.
func SharedPostgres(t testing.TB) *Postgres {
	t.Helper()
	bin := findPostgres(t)
	shared.once.Do(func() {
		shared.server.bin = bin
		shared.err = shared.server.create()
	})
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return &shared.server
}

// StopShared ends the shared server, if there is one.
func StopShared() { shared.server.remove() }

func (p *Postgres) create() error {
	return p.createWith("initdb", "--auth=trust", "--no-locale", "--encoding=UTF8")
}

// createWith has a program make the server's files, and starts it.
func (p *Postgres) createWith(program string, args ...string) (err error) {
	if p.dir, err = os.MkdirTemp("", "wizard-postgres-"); err != nil {
		return err
	}
	cmd, err := p.command(program, append(args, "--pgdata=data", "--username=wizard", "--no-sync")...)
	if err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}
	// Another process may take the port between finding it and using it.
	for range 3 {
		listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
		if listenErr != nil {
			return listenErr
		}
		p.Addr = listener.Addr().String()
		_ = listener.Close()
		if err = p.Start(); err == nil {
			break
		}
	}
	return err
}

func (p *Postgres) command(name string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command(filepath.Join(p.bin, name), args...)
	cmd.Dir = p.dir
	return cmd, unprivileged(cmd)
}

// Start starts the server again after Stop, and returns when it answers.
func (p *Postgres) Start() error {
	host, port, _ := net.SplitHostPort(p.Addr)
	cmd, err := p.command("postgres", "-D", "data", "-h", host, "-p", port, "-k", "", "-c", "shared_buffers=32MB", "-c", "max_connections=300")
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(p.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return err
	}
	p.process = cmd
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if err = Exec(p.url("public"), ""); err == nil {
			return nil
		}
	}
	p.Stop()
	text, _ := os.ReadFile(log.Name())
	return fmt.Errorf("PostgreSQL did not start: %w: %s", err, text)
}

// Stop ends the server as a crash would: it drops its clients, and recovers at its next start.
func (p *Postgres) Stop() {
	if p.process == nil {
		return
	}
	if cmd, err := p.command("pg_ctl", "stop", "--pgdata=data", "--mode=immediate"); err != nil || cmd.Run() != nil {
		_ = p.process.Process.Kill()
	}
	_ = p.process.Wait()
	p.process = nil
}

// PID is the process id of the server's first process, whose children are the rest.
func (p *Postgres) PID() int { return p.process.Process.Pid }

// Programs is the folder of the pg_dump and psql that go with this server.
func (p *Postgres) Programs() string { return p.bin }

func (p *Postgres) remove() {
	p.Stop()
	_ = os.RemoveAll(p.dir)
}

// NewURL returns a DATABASE_URL under which nothing is stored yet.
func (p *Postgres) NewURL(t testing.TB) string {
	t.Helper()
	schema := "test" + strconv.Itoa(int(p.schemas.Add(1)))
	if err := Exec(p.url("public"), "CREATE SCHEMA "+schema); err != nil {
		t.Fatal(err)
	}
	return p.url(schema)
}

func (p *Postgres) url(schema string) string {
	user := url.User("wizard")
	if p.password != "" {
		user = url.UserPassword("wizard", p.password)
	}
	return "postgres://" + user.String() + "@" + p.Addr + "/postgres?sslmode=disable&search_path=" + schema
}

// Exec runs SQL on a connection of its own. If there are destinations, it scans the first row into them.
func Exec(url, sql string, into ...any) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if len(into) > 0 {
		return conn.QueryRow(ctx, sql).Scan(into...)
	}
	_, err = conn.Exec(ctx, sql)
	return err
}

// RequirePassword restarts the server, which from then on wants that password of its user.
func (p *Postgres) RequirePassword(t testing.TB, password string) {
	t.Helper()
	err := Exec(p.url("public"), "ALTER USER wizard PASSWORD '"+password+"'")
	p.Stop()
	p.password = password
	rule := []byte("host all all 127.0.0.1/32 scram-sha-256\n")
	if err := errors.Join(err, os.WriteFile(filepath.Join(p.dir, "data", "pg_hba.conf"), rule, 0o600), p.Start()); err != nil {
		t.Fatal(err)
	}
}
