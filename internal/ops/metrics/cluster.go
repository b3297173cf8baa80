package metrics

import (
	"cmp"

	"github.com/wizard/wizard/internal/ops/status"
)

// watchCluster adds the gauges of a node's place in its cluster. On a single server they are 0.
func watchCluster(board *status.Board, gauge func(name, help string, read func() float64)) {
	cluster := func() *status.Cluster { return cmp.Or(board.Cluster.Load(), &status.Cluster{}) }
	gauge("wizard_cluster_members", "Nodes of the cluster, this one included.",
		func() float64 { return float64(cluster().Members) })
	gauge("wizard_cluster_unreachable_members", "Nodes of the cluster that this one cannot reach.",
		func() float64 { return float64(cluster().Unreachable) })
	gauge("wizard_cluster_isolated", "1 while this node is not ready, because it cannot reach the others.",
		func() float64 { return oneIf(cluster().Isolated()) })
}
