// Package cluster measures real servers on a real PostgreSQL, behind Caddy with the cluster's Caddyfile.
//
//	go test ./tests/bench/cluster -bench . -benchtime 1x
package cluster

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/tests/internal/rig"
)

type site struct {
	postgres *storetest.Postgres
	database string
	nodes    []*rig.Server
	front    *rig.Site
	caddy    *rig.Process
}

func startSite(b *testing.B, nodes int) *site {
	s := &site{postgres: storetest.StartPostgres(b)}
	s.database = s.postgres.NewURL(b)
	var upstreams []string
	for range nodes {
		node := rig.Serve(b, rig.Fast, rig.Roomy, rig.Settings{"MAX_LOBBIES": "5000", "TRUSTED_PROXIES": "127.0.0.1",
			"CLUSTER_NAME": "bench", "DATABASE_URL": s.database, "REMOTE_ADDR": rig.FreeAddr(b), "AI_SHARED_SECRET": "a secret for this test"})
		s.nodes, upstreams = append(s.nodes, node), append(upstreams, node.Addr)
	}
	s.front, s.caddy = rig.Balancer(b, rig.Settings{"UPSTREAMS": strings.Join(upstreams, " ")})
	return s
}

// play runs games of four players, and fails on any error that they see.
func (s *site) play(b *testing.B, load loadtest.Options, eachSecond func(loadtest.Point)) *loadtest.Report {
	load.URL, load.Scenario, load.Humans, load.Patience = s.front.URL(""), loadtest.Steady, 4, rig.Patience
	load.From = "127.1.0.0/16" // one address may try only so many codes at once
	report, err := loadtest.Run(b.Context(), load, loadtest.Surroundings{Log: zerolog.Nop(), Progress: eachSecond})
	if err != nil || report.Errors > 0 {
		text, _ := json.Marshal(report)
		b.Fatalf("%v: %s", err, text)
	}
	b.ReportMetric(0, "ns/op")
	return report
}
