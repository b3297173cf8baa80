package cluster

import (
	"maps"
	"slices"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/status"
)

// health is how the node stands now.
func (n *Node) health() *status.Cluster {
	others, _ := n.roster.others()
	serves := standing(n.standing.Load()) == serving && !n.links.isCutOff()
	health := &status.Cluster{State: status.ClusterOK, Members: len(others) + 1, Problems: map[string]string{}}
	for _, m := range others {
		if state := n.links.state(m.Address); state == linkParted || state == linkDown && !serves {
			health.Problems[m.Address] = n.links.problem(m.Address)
		}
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
