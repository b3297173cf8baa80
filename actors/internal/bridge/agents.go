package bridge

import (
	"slices"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
)

const (
	// mostAgents bounds the names of one worker, those offered to hosts, and those that the metrics tell apart.
	mostAgents = 64
	// otherAgent is the metrics' label for every further name.
	otherAgent = "other"
)

// classicAgents are those of a worker whose heartbeat lists none, as in the first release.
var classicAgents = []string{agent.RandomName, agent.HeuristicName, agent.SearchName}

// checkedAgents returns the names of a heartbeat that are fit for a page and a label.
func checkedAgents(listed []string) []string {
	if len(listed) == 0 {
		return classicAgents
	}
	names := slices.Clone(listed[:min(len(listed), mostAgents)])
	return slices.DeleteFunc(names, func(name string) bool { return !config.IsAgentName(name) })
}

// offerAgents tells admission what the remote workers have. It is repeated with each round of heartbeats,
// which makes up for a message that a panic has dropped.
func (b *bridge) offerAgents(ctx actor.Context) {
	ctx.Send(b.Admission, &messages.AgentsOffered{Agents: offeredAgents(b.workers)})
}

// checkDefaultAgent warns once when workers answer and none of them has AI_AGENT. The start cannot tell
// a misspelt name from a program that only the workers have.
func (b *bridge) checkDefaultAgent() {
	answers := func(w *worker) bool { return w.reachable }
	hasIt := func(w *worker) bool { return w.reachable && slices.Contains(w.agents, b.DefaultAgent) }
	switch {
	case slices.ContainsFunc(b.workers, hasIt):
		b.warnedOfAgent = false
	case !b.warnedOfAgent && slices.ContainsFunc(b.workers, answers):
		b.warnedOfAgent = true
		b.Log.Warn().Str("agent", b.DefaultAgent).Strs("offered", offeredAgents(b.workers)).
			Msg("no worker has AI_AGENT, so the heuristic plays for it: check its spelling, or add it to a worker's AI_PROGRAMS")
	}
}

// offeredAgents lists what a host may choose: the built-in agents, and then the programs of the
// workers that answer. The built-in ones are always there, so that a table can be set while the workers are away.
func offeredAgents(workers []*worker) []string {
	builtIn := agent.Names()
	var programs []string
	for _, w := range workers {
		for _, name := range w.agents {
			if w.reachable && !slices.Contains(builtIn, name) {
				programs = append(programs, name)
			}
		}
	}
	slices.Sort(programs)
	names := append(builtIn, slices.Compact(programs)...)
	return names[:min(len(names), mostAgents)]
}

// agentLabels are the programs that the metrics count by name. Workers may come and go with ever new
// names, and each label costs memory for good.
type agentLabels map[string]bool

// of returns the label for the agent that, as the worker says, has decided.
func (l agentLabels) of(name string, w *worker) string {
	if _, err := agent.ByName(name); err == nil || l[name] {
		return name
	}
	if len(l) >= mostAgents || !slices.Contains(w.agents, name) {
		return otherAgent
	}
	l[name] = true
	return name
}
