package load

import (
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

func TestAPlayerReturnsByItsTokenWhenItsAddressMayNotConnect(t *testing.T) {
	for _, encoding := range []string{"binary", "json"} {
		t.Run(encoding, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, rig.Fast, rig.Settings{"LOAD_FORCE_LEVEL": "normal", "CONNECT_RATE": "0.001"})
			for range 29 { // of a burst of 30, which leaves the player's first socket
				server.Dialer().Dial(t).Drop()
			}
			awaitEmpty(server)
			r := finish(t, start(t, server, "--games 1 --scenario reconnect --duration 3 --encoding "+encoding), 0)
			if r.Returns != 1 || r.ReturnsFailed != 0 {
				t.Errorf("%d returns, and %d attempts that failed", r.Returns, r.ReturnsFailed)
			}
		})
	}
}
