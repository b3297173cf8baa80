package storetest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// PgBouncer puts a pooler with that pool_mode on addr, in front of the server, until the test ends.
func (p *Postgres) PgBouncer(t testing.TB, addr, mode string) {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		lack(t, "pgbouncer on the PATH")
	}
	host, port, _ := net.SplitHostPort(p.Addr)
	ownHost, ownPort, _ := net.SplitHostPort(addr)
	settings := fmt.Sprintf("[databases]\npostgres = host=%s port=%s user=wizard\n[pgbouncer]\n"+
		"listen_addr = %s\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\npool_mode = %s\n", host, port, ownHost, ownPort, mode)
	binary, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	// PgBouncer refuses root too, and the user that it runs as may not be able to reach the program.
	name := filepath.Join(p.dir, "pgbouncer-"+ownPort)
	cmd := exec.Command(name, name+".ini")
	cmd.Dir = p.dir
	for _, err := range []error{os.WriteFile(name, binary, 0o755), os.WriteFile(name+".ini", []byte(settings), 0o644), unprivileged(cmd), cmd.Start()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			_ = conn.Close()
			return
		}
	}
	t.Fatal("PgBouncer did not start")
}
