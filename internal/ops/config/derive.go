package config

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
)

// ConnectBurst is the burst that goes with ConnectRate.
func (l Limits) ConnectBurst() int { return min(l.MaxConnectionsPerIP, largest/3) * 3 }

// GameStartBurst is the burst that goes with GameStartRate.
func (l Load) GameStartBurst() int { return max(50, int(math.Ceil(l.GameStartRate))) }

// A deriver has settings that depend on each other.
type deriver interface {
	// derive fills in the defaults that follow from other settings.
	derive()
	// check refuses combinations that cannot work.
	check() error
}

func (s *Serve) derive() {
	s.given.limits, s.given.load = s.Limits, s.Load
	perIP := s.MaxConnectionsPerIP
	s.ConnectRate = cmp.Or(s.ConnectRate, float64(perIP)/5)
	s.MaxLobbiesPerIP = cmp.Or(s.MaxLobbiesPerIP, min(2*perIP, largest))
	s.MaxGamesPerIP = cmp.Or(s.MaxGamesPerIP, max(1, perIP/2))
	s.GameStartRate = cmp.Or(s.GameStartRate, max(10, float64(s.MaxActiveGames)/50))

	// Workers dial back to answer, so a server that uses them needs an endpoint.
	if s.RemoteAddr == "" && s.ClusterName == "" && len(s.AIWorkerAddrs) > 0 {
		s.RemoteAddr = "127.0.0.1:0"
		if slices.ContainsFunc(s.AIWorkerAddrs, func(addr string) bool { return !isLoopback(addr) }) {
			s.RemoteAddr = ":0"
		}
	}
}

func (s *Serve) check() error {
	if s.ClusterName != "" && (s.DatabaseURL == "" || s.RemoteAddr == "") {
		return &Error{"CLUSTER_NAME", " needs DATABASE_URL and REMOTE_ADDR too"}
	}
	if s.BackupDir != "" && s.DatabaseURL != "" {
		return &Error{"BACKUP_DIR", " is for SQLite, and DATABASE_URL is set: leave it out, and back PostgreSQL up as docs/backup.md shows"}
	}
	if samePort(s.MetricsAddr, s.ListenAddr) {
		return &Error{"METRICS_ADDR", " is the players' address, LISTEN_ADDR: use another port"}
	}
	if err := cmp.Or(s.checkHTTPS(), s.checkAgents()); err != nil {
		return err
	}
	return s.Prepare()
}

func (w *Worker) derive() { w.RemoteAddr = cmp.Or(w.RemoteAddr, WorkerAddr) }
func (w *Worker) check() error {
	if err := w.checkAgents(); err != nil {
		return err
	}
	return w.Prepare()
}

func (e *Evaluate) derive()      {}
func (e *Evaluate) check() error { return e.checkPrograms() }

func (n *LoadNode) derive()      { n.RemoteAddr = cmp.Or(n.RemoteAddr, ":8091") }
func (n *LoadNode) check() error { return n.Prepare() }

// WorkerAddr is where a worker listens without REMOTE_ADDR.
const WorkerAddr = ":8090"

func samePort(a, b string) bool {
	hostA, portA, _ := splitAddr(a)
	hostB, portB, _ := splitAddr(b)
	return portA != 0 && portA == portB && (hostA == hostB || hostA == "" || hostB == "")
}

func isLoopback(addr string) bool {
	host, _, _ := splitAddr(addr)
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && ip.IsLoopback())
}
