package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path"
	"testing"
)

// Site is a server as its clients see it.
type Site struct {
	// Addr is host:port.
	Addr     string
	BasePath string

	t    testing.TB
	dial func() (net.Conn, error) // nil for TCP
}

// URL returns the HTTP address of a route, such as "health".
func (s *Site) URL(route string) string {
	return "http://" + s.Addr + path.Join("/", s.BasePath, route)
}

// Dialer returns the way to the websocket, on the binary protocol.
func (s *Site) Dialer() Dialer {
	return Dialer{URL: "ws://" + s.Addr + path.Join("/", s.BasePath, "ws"), dial: s.dial}
}

// Health is the answer of /health.
type Health struct {
	Status         string  `json:"status"`
	Load           string  `json:"load"`
	LoopLag        float64 `json:"loop_lag"`
	CPU            float64 `json:"cpu"`
	Throttled      float64 `json:"throttled"`
	AcceptingGames bool    `json:"accepting_games"`
	Admission      string  `json:"admission"`
	Storage        string  `json:"storage"`
	Lobbies        int     `json:"lobbies"`
	ActiveGames    int     `json:"active_games"`
	Sessions       int     `json:"sessions"`
	Connections    int     `json:"connections"`
	AIAvailable    bool    `json:"ai_available"`
	AI             struct {
		Connections int    `json:"connections"`
		Pending     int    `json:"pending"`
		Paused      bool   `json:"paused"`
		Breaker     string `json:"breaker"`
	} `json:"ai"`
}

func (s *Site) client() *http.Client {
	transport := &http.Transport{DisableKeepAlives: true}
	if s.dial != nil {
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return s.dial() }
	}
	return &http.Client{Transport: transport, Timeout: Patience}
}

// TryHealth asks /health.
func (s *Site) TryHealth() (health Health, err error) {
	response, err := s.client().Get(s.URL("health"))
	if err != nil {
		return health, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return health, fmt.Errorf("/health: %s", response.Status)
	}
	return health, json.NewDecoder(response.Body).Decode(&health)
}

// Health asks /health, and fails the test if it does not answer.
func (s *Site) Health() Health {
	s.t.Helper()
	health, err := s.TryHealth()
	if err != nil {
		s.t.Fatal(err)
	}
	return health
}

// AwaitHealth waits until /health says so.
func (s *Site) AwaitHealth(what string, holds func(Health) bool) {
	s.t.Helper()
	Eventually(s.t, what, func() bool {
		health, err := s.TryHealth()
		return err == nil && holds(health)
	})
}

// Server is `wizard serve` as a process.
type Server struct {
	Site
	*Process
	// Settings count at each Start. They include LISTEN_ADDR and DATA_DIR.
	Settings Settings
	// Prepare, if set, may change the command before each Start.
	Prepare func(*exec.Cmd)
}

// Serve starts a server with a port and a DATA_DIR of its own, and returns when it answers.
func Serve(t testing.TB, settings ...Settings) *Server {
	t.Helper()
	s := NewServer(t, settings...)
	s.Start()
	return s
}

// NewServer is Serve without the Start.
func NewServer(t testing.TB, settings ...Settings) *Server {
	t.Helper()
	all := Settings{"LISTEN_ADDR": FreeAddr(t), "DATA_DIR": t.TempDir()}.With(settings...)
	return &Server{Site: Site{Addr: all["LISTEN_ADDR"], BasePath: all["BASE_PATH"], t: t}, Settings: all}
}

// Start starts the server, again if it has ended, and returns when it answers.
func (s *Server) Start() {
	t := s.Site.t
	t.Helper()
	cmd := Command(t, s.Settings, "serve")
	if s.Prepare != nil {
		s.Prepare(cmd)
	}
	s.Process = Start(t, cmd)
	Eventually(t, "the server answers", func() bool {
		if s.Ended() {
			t.Fatalf("the server ended at once: %s", s.Log())
		}
		_, err := s.TryHealth()
		return err == nil
	})
}
