package cluster

import (
	"maps"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/status"
)

const (
	twinProblem = "another node has joined with this one's address: give each its own REMOTE_ADVERTISE"
	// Two nodes with one address replace each other about once a second, so after this long the other has gone.
	twinGoneAfter = 10 * time.Second
)

// health is how the node stands now.
func (n *Node) health() *status.Cluster {
	others, _ := n.roster.others()
	serves := standing(n.standing.Load()) == serving && !n.links.isCutOff()
	health := &status.Cluster{State: status.ClusterOK, Members: len(others) + 1, Problems: map[string]string{}, Nodes: n.describeMembers()}
	for _, m := range others {
		if state := n.links.state(m.Address); state == linkParted || state == linkDown && !serves {
			health.Problems[m.Address] = n.links.problem(m.Address)
		}
	}
	if seen := n.twinSeen.Load(); seen != nil && time.Since(*seen) < twinGoneAfter {
		health.Problems[n.System.Address()] = twinProblem
	}
	switch health.Unreachable = len(health.Problems); {
	case !serves:
		health.State = status.ClusterIsolated
	case health.Unreachable > 0:
		health.State = status.ClusterDegraded
	}
	return health
}

// watchHealth keeps the status current, and logs each change of state or of who is out of reach.
func (n *Node) watchHealth() {
	last := &status.Cluster{State: status.ClusterOK}
	addresses := func(health *status.Cluster) []string { return slices.Sorted(maps.Keys(health.Problems)) }
	report := func() {
		health := n.health()
		if health.State != last.State || !slices.Equal(addresses(health), addresses(last)) {
			logHealth(n.Log, health)
		}
		last = health
		n.Board.Cluster.Store(health)
	}
	report()
	n.every(report)
}

func logHealth(log zerolog.Logger, health *status.Cluster) {
	switch health.State {
	case status.ClusterIsolated:
		log.Error().Interface("unreachable", health.Problems).Msg("isolated from the other nodes: this node is not ready")
	case status.ClusterDegraded:
		log.Warn().Interface("unreachable", health.Problems).Msg("some nodes are out of reach: this node goes on serving")
	default:
		log.Info().Int("members", health.Members).Msg("every node of the cluster is within reach again")
	}
}
