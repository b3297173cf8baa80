package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/supervision"
)

// CountAsClient makes admission take an actor for a welcomed connection.
func CountAsClient(env *Env, connection *actor.PID) { env.clients.add(connection.Id, connection) }

// MonitorReading is a monitor that asks read, since a process's real CPU time means nothing in virtual time.
func MonitorReading(env *Env, oldestUncommitted func() time.Duration, read func() load.Sample) supervision.Spec {
	return monitorOf(env, oldestUncommitted, func(time.Time) sampler { return samplerFunc(read) })
}

type samplerFunc func() load.Sample

func (f samplerFunc) Sample(time.Time) load.Sample { return f() }
