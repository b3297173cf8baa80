package admin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"text/tabwriter"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/messages"
)

// Company is everybody at one table.
type Company struct {
	Code    string   `json:"code"`
	Stage   string   `json:"stage"`
	Creator string   `json:"creator"`
	People  []Person `json:"people"`
}

// Person is a seat, or somebody at the table who has none.
type Person struct {
	// Role is "host", "player", "bot", "watcher" or "claimant".
	Role      string `json:"role"`
	Seat      *int32 `json:"seat,omitempty"`
	Name      string `json:"name,omitempty"`
	Connected bool   `json:"connected"`
	// Address is that of the latest socket, in the form that `ban` takes.
	Address string `json:"address,omitempty"`
	// Node is the node of a cluster on which that socket is open.
	Node string `json:"node,omitempty"`
}

// Show finds the table on whichever node has it.
func (c *Client) Show(ctx context.Context, code string) (Company, error) {
	return fetch[Company](ctx, c, http.MethodGet, "/tables/"+url.PathEscape(code))
}

func (s *server) show(w http.ResponseWriter, r *http.Request) error {
	code := r.PathValue("code")
	// A lobby of the first release takes this for the return of a player who has no seat, and says so.
	answer, err := askActor[proto.Message](r.Context(), s.env.System.Root, s.env.Directory,
		&messages.Enter{Id: ask.NewID(), Code: code, Player: "operator", Inspect: true})
	if err != nil {
		return err
	}
	switch answer := answer.(type) {
	case *messages.TableInspected:
		if answer.Stage == messages.Stage_STAGE_UNSPECIFIED {
			return fmt.Errorf("no lobby has the code %s", code)
		}
		return reply(w, s.describeCompany(code, answer))
	case *messages.Dismissed:
		return fmt.Errorf("%s is on a node of an older release, which cannot show it: drain that node to move the lobby", code)
	case *messages.Deliver:
		return fmt.Errorf("the lobby %s has failed: see the log", code)
	}
	return fmt.Errorf(`the node that has %s is out of reach: see "wizard admin nodes"`, code)
}

func (s *server) describeCompany(code string, table *messages.TableInspected) Company {
	company := Company{Code: code, Stage: word(table.Stage), Creator: table.Creator}
	for _, p := range table.People {
		person := Person{Role: word(p.Role), Seat: p.Seat, Name: p.Name, Connected: p.Connected, Address: p.Address}
		if s.env.Config.ClusterName != "" {
			person.Node = p.Node
		}
		company.People = append(company.People, person)
	}
	return company
}

// Print writes one line for each person. Names are quoted and come last, as in PrintTables.
func (c Company) Print(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%s is %s, and was created from %s.\n", c.Code, c.Stage, c.Creator)
	fmt.Fprintln(out, "SEAT\tROLE\tCONNECTED\tADDRESS\tNAME")
	for _, p := range c.People {
		seat, name, connected := "-", "-", "no"
		if p.Seat != nil {
			seat, name = strconv.Itoa(int(*p.Seat)), strconv.QuoteToGraphic(p.Name)
		}
		if p.Connected {
			connected = cmp.Or(p.Node, "yes")
		} else if p.Role == "bot" {
			connected = "-"
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\n", seat, p.Role, connected, cmp.Or(p.Address, "-"), name)
	}
	return out.Flush()
}
