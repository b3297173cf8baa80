package admin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/messages"
)

// nodeTimeout keeps one silent node from holding up the answer about the others.
const nodeTimeout = 5 * time.Second

// members is the cluster's, or a single server alone and without an address.
func (s *server) members() []status.Member {
	if cluster := s.env.Board.Cluster.Load(); cluster != nil {
		return cluster.Nodes
	}
	board := s.env.Board
	return []status.Member{{Self: true, Reachable: true, Draining: board.Draining.Load(), Lobbies: int(board.Lobbies.Load())}}
}

// nodeAnswer has either an answer or a problem.
type nodeAnswer[A proto.Message] struct {
	member  status.Member
	answer  A
	problem string
}

// askEveryNode puts a question to the operator actor of all members at once. Its type must be one that
// the first release knows.
func askEveryNode[A proto.Message](ctx context.Context, s *server, question proto.Message) []nodeAnswer[A] {
	ctx, cancel := context.WithTimeout(ctx, nodeTimeout)
	defer cancel()
	members := s.members()
	answers := make([]nodeAnswer[A], len(members))
	var asking sync.WaitGroup
	for i, member := range members {
		result := &answers[i]
		if result.member, result.problem = member, member.Problem; !member.Reachable {
			continue
		}
		asking.Go(func() {
			operator := actor.NewPID(cmp.Or(member.Address, s.env.System.Address()), actors.OperatorName)
			switch answer, _ := ask.Wait[proto.Message](ctx, s.env.System.Root, operator, question); answer := answer.(type) {
			case A:
				result.answer = answer
			case *actor.DeadLetterResponse:
				result.problem = "it runs an older release, or has just gone"
			default:
				result.problem = fmt.Sprintf("it did not answer within %v", nodeTimeout)
			}
		})
	}
	asking.Wait()
	return answers
}

// Node is a member, and what it says of itself. Version and Load are empty if it has not answered.
type Node struct {
	status.Member
	Version     string `json:"version,omitempty"`
	Load        string `json:"load,omitempty"`
	Games       int64  `json:"active_games"`
	Connections int64  `json:"connections"`
}

// Nodes lists the members as the server sees them, by address.
func (c *Client) Nodes(ctx context.Context) ([]Node, error) {
	return fetch[[]Node](ctx, c, http.MethodGet, "/nodes")
}

func (s *server) nodes(w http.ResponseWriter, r *http.Request) error {
	var nodes []Node
	for _, a := range askEveryNode[*messages.NodeDescribed](r.Context(), s, &messages.Probe{}) {
		node := Node{Member: a.member}
		if node.Problem = a.problem; a.answer != nil {
			node.Version, node.Load, node.Games, node.Connections = a.answer.Version, word(a.answer.Load), a.answer.Games, a.answer.Connections
		}
		nodes = append(nodes, node)
	}
	return reply(w, nodes)
}

// PrintNodes writes one line for each node, and then their problems.
func PrintNodes(w io.Writer, nodes []Node) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "NODE\tREACH\tSTATE\tLOBBIES\tGAMES\tCONNECTIONS\tLOAD\tVERSION")
	for _, n := range nodes {
		state, games, connections := "serving", "-", "-"
		if n.Draining {
			state = "draining"
		}
		if n.Version != "" {
			games, connections = strconv.FormatInt(n.Games, 10), strconv.FormatInt(n.Connections, 10)
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%d\t%s\t%s\t%s\t%s\n", cmp.Or(n.Address, "(no cluster)"), reach(n.Member), state, n.Lobbies,
			games, connections, cmp.Or(n.Load, "-"), cmp.Or(n.Version, "-"))
	}
	for _, n := range nodes {
		if n.Problem != "" {
			fmt.Fprintf(out, "%s: %q\n", n.Address, n.Problem) // quoted, since it may be the other side's words
		}
	}
	return out.Flush()
}

func reach(member status.Member) string {
	switch {
	case member.Self:
		return "this node"
	case member.Reachable:
		return "ok"
	}
	return "out of reach"
}
