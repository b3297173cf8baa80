package admin

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/wizard/wizard/internal/config"
	"github.com/wizard/wizard/internal/status"
	"github.com/wizard/wizard/internal/version"
	"github.com/wizard/wizard/messages"
)

// Status is how a server is doing. Fields that /health has too have the same names.
type Status struct {
	Version       string  `json:"version"`
	UptimeSeconds int64   `json:"uptime_seconds"`
	Load          string  `json:"load"`
	Lag           float64 `json:"loop_lag"`
	CPU           float64 `json:"cpu"`
	Throttled     float64 `json:"throttled"`
	Memory        float64 `json:"memory"`

	AcceptingGames bool   `json:"accepting_games"`
	Draining       bool   `json:"draining"`
	Admission      string `json:"admission"`
	Storage        string `json:"storage"`

	Lobbies        int64 `json:"lobbies"`
	MaxLobbies     int   `json:"max_lobbies"`
	ActiveGames    int64 `json:"active_games"`
	MaxActiveGames int   `json:"max_active_games"`
	Sessions       int64 `json:"sessions"`
	Connections    int64 `json:"connections"`
	MaxConnections int   `json:"max_connections"`

	AIAvailable bool `json:"ai_available"`
	AI          struct {
		Connections int64  `json:"connections"`
		Pending     int64  `json:"pending"`
		Paused      bool   `json:"paused"`
		Breaker     string `json:"breaker"`
	} `json:"ai"`
}

func readStatus(board *status.Board, settings *config.Serve, uptime time.Duration) Status {
	s := Status{
		Version: version.String(), UptimeSeconds: int64(uptime.Seconds()),
		Load: word(max(messages.Load(board.Load.Load()), messages.Load_LOAD_NORMAL)),
		Lag:  board.Lag.Load(), CPU: board.CPU.Load(), Throttled: board.Throttled.Load(), Memory: board.Memory.Load(),
		AcceptingGames: board.AcceptingGames.Load(), Draining: board.Draining.Load(),
		Admission: board.Admission.Load(), Storage: "ok",
		Lobbies: board.Lobbies.Load(), MaxLobbies: settings.MaxLobbies,
		ActiveGames: board.ActiveGames.Load(), MaxActiveGames: settings.MaxActiveGames,
		Connections: board.Connections.Load(), MaxConnections: settings.MaxConnections,
		Sessions: board.Sessions.Load(), AIAvailable: board.AIAvailable.Load(),
	}
	if board.StorageDegraded.Load() {
		s.Storage = "degraded"
	}
	s.AI.Connections, s.AI.Pending = board.AIConnections.Load(), board.AIPending.Load()
	s.AI.Paused, s.AI.Breaker = board.AIPaused.Load(), board.AIBreaker.Load()
	return s
}

// word spells an enum's value as the protocol does: LOAD_BUSY is "busy".
func word(value fmt.Stringer) string {
	_, name, _ := strings.Cut(value.String(), "_")
	return strings.ToLower(name)
}

// Print writes the status for a person.
func (s Status) Print(w io.Writer) error {
	ai := "available"
	if !s.AIAvailable {
		ai = "not available, so bots play weaker"
	}
	_, err := fmt.Fprintf(w, `Version      %s, up for %v
Load         %s (lag %.1f ms, CPU %.0f%%, throttled %.0f%%, memory %.0f%%)
New games    %s
Storage      %s
Games        %d of %d
Lobbies      %d of %d, with %d seated players
Connections  %d of %d
AI           %s (pools %d, pending %d, breaker %s)
`,
		s.Version, time.Duration(s.UptimeSeconds)*time.Second,
		s.Load, s.Lag*1000, s.CPU*100, s.Throttled*100, s.Memory*100,
		s.NewGames(), s.Storage, s.ActiveGames, s.MaxActiveGames, s.Lobbies, s.MaxLobbies, s.Sessions,
		s.Connections, s.MaxConnections, ai, s.AI.Connections, s.AI.Pending, s.AI.Breaker)
	return err
}

// NewGames says whether new games are accepted and, if not, why.
func (s Status) NewGames() string {
	switch {
	case s.Draining:
		return `refused until "wizard admin undrain" or a restart`
	case s.AcceptingGames && s.Admission == "recovering":
		return "accepted, slowly after an overload"
	case s.AcceptingGames:
		return "accepted"
	case s.Storage != "ok":
		return "refused: storage is degraded"
	case s.Load == "overloaded":
		return "refused: the server is overloaded"
	case s.ActiveGames >= int64(s.MaxActiveGames):
		return "refused: MAX_ACTIVE_GAMES is reached"
	}
	return "refused while admission restarts"
}
