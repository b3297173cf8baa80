package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/monitor"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/supervision"
)

// CountAsClient makes admission take an actor for a welcomed connection.
func CountAsClient(env *Env, connection *actor.PID) {
	env.shared().clients.Add(connection.Id, connection, &table.Socket{})
}

// MonitorReading is a monitor that asks read, since a process's real CPU time means nothing in virtual time.
func MonitorReading(env *Env, oldestUncommitted func() time.Duration, read func() load.Sample) supervision.Spec {
	deps := monitorDeps(env, oldestUncommitted)
	deps.NewSampler = func(time.Time) monitor.Sampler { return samplerFunc(read) }
	return monitor.Spec(deps)
}

type samplerFunc func() load.Sample

func (f samplerFunc) Sample(time.Time) load.Sample { return f() }
