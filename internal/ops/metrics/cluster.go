package metrics

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"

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

// memberReach has a series for each member, which goes when the member does.
type memberReach struct{ board *status.Board }

var memberReachable = prometheus.NewDesc("wizard_cluster_member_reachable",
	"1 for each member with which this node can talk both ways, itself included, and 0 for the others.", []string{"member"}, nil)

func (memberReach) Describe(to chan<- *prometheus.Desc) { to <- memberReachable }

func (r memberReach) Collect(to chan<- prometheus.Metric) {
	for _, member := range cmp.Or(r.board.Cluster.Load(), &status.Cluster{}).Nodes {
		// An address that is no valid label must not cost the whole scrape.
		if series, err := prometheus.NewConstMetric(memberReachable, prometheus.GaugeValue, oneIf(member.Reachable), member.Address); err == nil {
			to <- series
		}
	}
}
