package actors

import (
	"time"

	"github.com/wizard/wizard/actors/internal/admission"
	"github.com/wizard/wizard/actors/internal/bridge"
	"github.com/wizard/wizard/actors/internal/directory"
	journalactor "github.com/wizard/wizard/actors/internal/journal"
	"github.com/wizard/wizard/actors/internal/monitor"
	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/network/cluster"
	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/internal/storage/journal"
	"github.com/wizard/wizard/supervision"
)

// Admission returns the AdmissionActor. It sets Board.AdmissionReady once it can say yes for the first time.
func Admission(env *Env) supervision.Spec {
	deps := admission.Deps{Journal: env.Journal, Lobbies: env.Lobbies, Limits: env.Config.Limits, Load: env.Config.Load,
		Bridge: env.Bridge, Agents: localAgents(env), DefaultAgent: env.Config.AIAgent,
		Clients: env.shared().clients, Board: env.Board, Log: env.Log, Metrics: env.Metrics}
	if env.Config.ClusterName != "" {
		deps.Directory = env.Directory
	}
	return admission.Spec(deps)
}

// Monitor returns the LoadMonitorActor. oldestUncommitted is the age of the oldest event that a healthy
// journal has not committed, and must not wait.
func Monitor(env *Env, oldestUncommitted func() time.Duration) supervision.Spec {
	return monitor.Spec(monitorDeps(env, oldestUncommitted))
}

func monitorDeps(env *Env, oldestUncommitted func() time.Duration) monitor.Deps {
	settings := env.Config.Load
	return monitor.Deps{
		Admission: env.Admission, Journal: env.Journal, Bridge: env.Bridge, Lobbies: env.Lobbies, Connections: env.Connections,
		Settings: settings, OldestUncommitted: oldestUncommitted, Board: env.Board, Log: env.Log,
		NewSampler: func(now time.Time) monitor.Sampler { return load.NewSampler(now, settings.LoadMemoryOverload) },
	}
}

// Bridge returns the AIBridgeActor, the only way from a game to a worker. Without AI_WORKER_ADDRS it
// asks this node's aiworker.Pool.
func Bridge(env *Env) supervision.Spec {
	return bridge.Spec(bridge.Deps{System: env.System, Admission: env.Admission,
		Settings: env.Config.Bridge, DefaultAgent: env.Config.AIAgent, LocalAgents: localAgents(env),
		Board: env.Board, Log: env.Log, Metrics: env.Metrics, Fallbacks: env.shared().fallbacks})
}

// localAgents are the agents that a node can offer before any worker has answered.
func localAgents(env *Env) []string {
	if len(env.Config.AIWorkerAddrs) > 0 {
		return agent.Names()
	}
	return append(agent.Names(), env.Config.ProgramNames()...)
}

// Journal returns the actor through which all others read and write the store.
func Journal(env *Env, j *journal.Journal) supervision.Spec {
	return journalactor.Spec(journalactor.Deps{Journal: j, Root: env.System.Root, Admission: env.Admission, Lobbies: env.Lobbies})
}

// Directory returns the actor behind Env.Directory on a node of a cluster.
func Directory(node *cluster.Node) supervision.Spec { return directory.Spec(node) }

// ClusterHost passes the cluster's news on to this node's actors.
func ClusterHost(env *Env) cluster.Host {
	return directory.Host{Root: env.System.Root, Lobbies: env.Lobbies, Admission: env.Admission, Clients: env.shared().clients}
}
