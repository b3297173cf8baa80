package cluster

import (
	"slices"
	"strings"

	"github.com/wizard/wizard/internal/ops/status"
)

// describeMembers lists the members of the last heartbeat by address, this node among them.
func (n *Node) describeMembers() []status.Member {
	self := n.status.Load()
	members := []status.Member{{Address: n.System.Address(), Self: true, Reachable: true,
		Draining: self.GetDraining() || standing(n.standing.Load()) != serving, Lobbies: int(self.GetLobbies())}}
	others, _ := n.roster.others()
	for _, m := range others {
		member := status.Member{Address: m.Address, Reachable: n.links.usable(m.Address), Draining: m.Draining, Lobbies: m.Lobbies}
		if !member.Reachable {
			member.Problem = n.links.problem(m.Address)
		}
		members = append(members, member)
	}
	slices.SortFunc(members, func(a, b status.Member) int { return strings.Compare(a.Address, b.Address) })
	return members
}

// capacity is what the heartbeat tells the others of this node's limits.
type capacity struct{ lobbies, games int }

// SetCapacity takes MAX_LOBBIES and MAX_ACTIVE_GAMES.
func (n *Node) SetCapacity(lobbies, games int) { n.capacity.Store(&capacity{lobbies, games}) }
