package server

import (
	"math/rand/v2"
	"sync/atomic"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/network/cluster"
)

// prepareCluster puts the directory between connections and lobbies. It comes before the actors that use it.
func (s *Server) prepareCluster() {
	env := s.Env
	if env.Config.ClusterName == "" {
		return
	}
	// Other nodes may still hold PIDs from this address's last process. None may name an actor of this one.
	atomic.AddUint64(&env.System.ProcessRegistry.SequenceID, rand.Uint64N(1<<48))
	s.node = cluster.New(cluster.Options{Config: env.Config, System: env.System.ActorSystem, Members: s.members,
		Host: actors.ClusterHost(env), Board: env.Board, Log: env.Log})
	env.AllUpgraded = s.node.AllUpgraded
	env.Directory = env.System.Spawn(actors.Directory(s.node))
}

// joinCluster comes once the node can run lobbies, and is undone before its actors stop.
func (s *Server) joinCluster() error {
	if s.node == nil {
		return nil
	}
	s.onStop(func() {
		if err := s.node.Leave(); err != nil {
			s.Env.Log.Warn().Err(err).Msg("could not leave the cluster: the others will evict this node")
		}
	})
	return s.node.Join()
}

// peers gives the other nodes' addresses. It is nil on a single server.
func (s *Server) peers() func() []string {
	if s.node == nil {
		return nil
	}
	return s.node.Peers
}
