package admin

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/ops/version"
)

// Status is how a server is doing: what /health says, and the limits that go with it.
type Status struct {
	Version       string `json:"version"`
	UptimeSeconds int64  `json:"uptime_seconds"`
	status.Snapshot
	MaxLobbies     int `json:"max_lobbies"`
	MaxActiveGames int `json:"max_active_games"`
	MaxConnections int `json:"max_connections"`
	// StorageProblem says why storage is degraded.
	StorageProblem string `json:"storage_problem,omitempty"`
	// UnreachableNodes is Cluster.Problems, which only operators may see.
	UnreachableNodes map[string]string `json:"unreachable_nodes,omitempty"`
	// Backups is nil without BACKUP_DIR.
	Backups *status.Backups `json:"backups,omitempty"`
}

func (s *server) readStatus() Status {
	board, settings := s.env.Board, s.settings.Load()
	now := Status{
		Backups: board.Backups.Load(),
		Version: version.String(), UptimeSeconds: int64(time.Since(s.started).Seconds()), Snapshot: board.Snapshot(), StorageProblem: board.StorageProblem(),
		MaxLobbies: settings.MaxLobbies, MaxActiveGames: settings.MaxActiveGames, MaxConnections: settings.MaxConnections,
	}
	if now.Cluster != nil {
		now.UnreachableNodes = now.Cluster.Problems
	}
	return now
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
	storage := s.Storage
	if s.StorageProblem != "" {
		storage += ", " + strings.Join(strings.Fields(s.StorageProblem), " ")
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
		s.NewGames(), storage, s.ActiveGames, s.MaxActiveGames, s.Lobbies, s.MaxLobbies, s.Sessions,
		s.Connections, s.MaxConnections, ai, s.AI.Connections, s.AI.Pending, s.AI.Breaker)
	if err != nil {
		return err
	}
	return errors.Join(s.printBackups(w), s.printCluster(w))
}

// timeLayout is for the operator's own time zone.
const timeLayout = "2006-01-02 15:04:05 MST"

func (s Status) printBackups(w io.Writer) error {
	if s.Backups == nil {
		return nil
	}
	text := "Backups      none yet\n"
	if last := s.Backups.Last; !last.IsZero() {
		text = "Backups      the newest is of " + last.Local().Format(timeLayout) + "\n"
	}
	if s.Backups.Problem != "" {
		text += "             " + strings.Join(strings.Fields(s.Backups.Problem), " ") + "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}

// NewGames says whether new games are accepted and, if not, why.
func (s Status) NewGames() string {
	switch {
	case s.Draining:
		return `refused until "wizard admin undrain" or a restart`
	case s.Cluster.Isolated():
		return "sent to other nodes: this one is isolated"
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
