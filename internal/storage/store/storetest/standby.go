package storetest

import (
	"io"
	"net"
	"sync"
	"testing"
	"time"
)

// Standby is a read-only server that follows another by streaming replication.
type Standby struct {
	*Postgres
	primary *Postgres
	t       testing.TB
}

// Standby starts one that ends with the test.
func (p *Postgres) Standby(t testing.TB) *Standby {
	t.Helper()
	s := &Standby{Postgres: &Postgres{bin: p.bin}, primary: p, t: t}
	t.Cleanup(s.remove)
	host, port, _ := net.SplitHostPort(p.Addr)
	s.must(s.createWith("pg_basebackup", "--host="+host, "--port="+port, "--write-recovery-conf", "--checkpoint=fast"))
	return s
}

// FallBehind returns when the standby has all that was committed so far, and will get no more.
func (s *Standby) FallBehind() {
	s.t.Helper()
	var position string
	s.must(Exec(s.primary.url("public"), "SELECT pg_current_wal_flush_lsn()::text", &position))
	s.await("SELECT pg_last_wal_replay_lsn() >= '" + position + "'")
	s.must(Exec(s.url("public"), "ALTER SYSTEM SET primary_conninfo = ''"))
	s.await("SELECT pg_reload_conf()")
	s.await("SELECT NOT EXISTS (SELECT FROM pg_stat_wal_receiver)")
}

// Promote makes it a primary.
func (s *Standby) Promote() {
	s.t.Helper()
	s.await("SELECT pg_promote(false)")
	s.await("SELECT NOT pg_is_in_recovery()")
}

func (s *Standby) await(query string) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var holds bool
		if s.must(Exec(s.url("public"), query, &holds)); holds {
			return
		}
	}
	s.t.Fatal("the standby never says yes to " + query)
}

func (s *Standby) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Switch is a loopback address that leads to one server or another, as a virtual IP or a DNS name does.
type Switch struct {
	Addr string

	mu     sync.Mutex
	target string
	conns  []net.Conn
}

// NewSwitch listens until the test ends.
func NewSwitch(t testing.TB, to *Postgres) *Switch {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Switch{Addr: listener.Addr().String(), target: to.Addr}
	t.Cleanup(func() {
		_ = listener.Close()
		s.Cut()
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			s.connect(near)
		}
	}()
	return s
}

func (s *Switch) connect(near net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	far, err := net.Dial("tcp", s.target)
	if err != nil {
		_ = near.Close()
		return
	}
	s.conns = append(s.conns, near)
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_, _ = to.Close(), from.Close()
	}
	go pass(near, far)
	go pass(far, near)
}

// LeadTo counts for new connections only.
func (s *Switch) LeadTo(to *Postgres) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.target = to.Addr
}

// Cut closes the connections that are open.
func (s *Switch) Cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.conns {
		_ = conn.Close()
	}
	s.conns = nil
}
