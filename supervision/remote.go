package supervision

import (
	protoremote "github.com/asynkron/protoactor-go/remote"

	"github.com/wizard/wizard/internal/network/remote"
	"github.com/wizard/wizard/internal/ops/config"
)

// StartRemote opens this system's guarded endpoint. It must come before any PID is made. Stop the actors
// first, and then the endpoint with Shutdown(false).
//
// It is wiring for Wizard's own commands, and only forwards to internal/network/remote.
func (s *System) StartRemote(settings config.Remote, kinds ...*protoremote.Kind) (endpoint *protoremote.Remote, err error) {
	return remote.Start(s.ActorSystem, settings, s.options.Log, kinds...)
}

// RemoteConfig describes the endpoint that StartRemote would open.
//
// Deprecated: Use StartRemote, which also turns the library's panic on a busy port into an error.
func (s *System) RemoteConfig(settings config.Remote, kinds ...*protoremote.Kind) (*protoremote.Config, error) {
	return remote.Config(s.ActorSystem, settings, s.options.Log, kinds...)
}
