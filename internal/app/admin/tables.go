package admin

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Table is a lobby and its game. It holds no card and nothing derived from a token.
type Table struct {
	Code string `json:"code"`
	// Stage is "gathering", "running", "finished" or, if its row cannot be read, "damaged".
	Stage string `json:"stage"`
	// Awake says that the lobby is in some node's memory. A running game that is not awake is parked.
	Awake bool `json:"awake"`
	// Node is the cluster node that owns the lobby.
	Node string `json:"node,omitempty"`
	// Creator is the client address against whose limits the lobby counts.
	Creator string    `json:"creator"`
	Expires time.Time `json:"expires"`
	Seats   []Seat    `json:"seats"`
}

// Seat is one player or bot.
type Seat struct {
	Name string `json:"name"`
	Bot  bool   `json:"bot"`
}

func describeTables(stored []*messages.StoredTable, tree []supervision.Entry) []Table {
	awake := map[string]bool{}
	for _, entry := range tree {
		if entry.Kind == "lobby" {
			awake[actorName(entry.Path)] = true
		}
	}
	tables := make([]Table, len(stored))
	for i, s := range stored {
		lobby := s.GetLobby()
		tables[i] = Table{
			Code: lobby.GetCode(), Stage: word(lobby.GetStage()), Awake: awake[lobby.GetCode()] || s.Node != "", Node: s.Node,
			Creator: lobby.GetCreator(), Expires: time.UnixMilli(lobby.GetExpiresMs()).UTC(), Seats: []Seat{},
		}
		if lobby.GetStage() == messages.Stage_STAGE_UNSPECIFIED {
			tables[i].Stage = "damaged"
		}
		for _, seat := range lobby.GetSeats() {
			tables[i].Seats = append(tables[i].Seats, Seat{Name: seat.Name, Bot: seat.Player == ""})
		}
	}
	return tables
}

// PrintTables writes one line for each table.
func PrintTables(w io.Writer, tables []Table) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "CODE\tSTAGE\tAWAKE\tCREATOR\tBOTS\tPLAYERS")
	for _, table := range tables {
		var players []string
		for _, seat := range table.Seats {
			if !seat.Bot {
				// Names are quoted, so that one cannot control the terminal or look like two. They come last,
				// because a script written from right to left would reorder the columns after it.
				players = append(players, strconv.QuoteToGraphic(seat.Name))
			}
		}
		awake := "no"
		if table.Awake {
			awake = cmp.Or(table.Node, "yes")
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%d\t%s\n", table.Code, table.Stage, awake, cmp.Or(table.Creator, "-"),
			len(table.Seats)-len(players), strings.Join(players, ", "))
	}
	return out.Flush()
}
