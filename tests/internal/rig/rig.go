// Package rig runs the whole product for tests: the real binary, or a server inside the test, and
// clients on real sockets. Whatever it starts listens on loopback and ends with the test.
package rig

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"
)

// Patience is how long a test waits for what should come promptly. It only runs out on a failure,
// so it is long enough for a crowded machine.
const Patience = 60 * time.Second

// Settings are environment variables, such as "TRICK_PAUSE": "0".
type Settings map[string]string

// Fast has bots move at once and cheaply.
var Fast = Settings{"AI_MOVE_DELAY": "0", "TRICK_PAUSE": "0", "AI_AGENT": "heuristic", "MESSAGE_RATE": "100000", "MESSAGE_BURST": "100000"}

// Roomy lets one address do as much as it likes, however crowded the machine is.
var Roomy = Settings{"MAX_CONNECTIONS": "5000", "MAX_CONNECTIONS_PER_IP": "5000", "MAX_ACTIVE_GAMES": "1000",
	"LOBBY_CREATE_RATE": "100000", "GAME_START_RATE": "1000", "LOAD_FORCE_LEVEL": "normal"}

// With returns the settings of s and of more. Later ones win.
func (s Settings) With(more ...Settings) Settings {
	all := Settings{}
	maps.Copy(all, s)
	for _, m := range more {
		maps.Copy(all, m)
	}
	return all
}

// Missing ends a test that cannot run here. It skips, except in CI, which installs all that tests need.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Program returns the path of a program that the test needs.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "this test needs %s on the PATH", name)
	}
	return path
}

// Eventually waits for a condition, and fails the test if Patience runs out.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// FreeAddr returns a loopback address that nothing listens on. Its port is below those that outgoing
// connections get, so it is still free when a killed server starts again.
func FreeAddr(t testing.TB) string {
	t.Helper()
	for range 100 {
		// Holding the odd port above it keeps other tests off it, those of other packages too.
		port := 12000 + 2*rand.IntN(10000)
		claim, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port+1))
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = claim.Close() })
		addr := fmt.Sprintf("127.0.0.1:%d", port)
		if listener, err := net.Listen("tcp", addr); err == nil {
			_ = listener.Close()
			return addr
		}
	}
	t.Fatal("found no free port")
	return ""
}

// Output collects what a process or a logger writes. It is safe for concurrent use.
type Output struct {
	mu   sync.Mutex
	text []byte
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p...)
	return len(p), nil
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}

func showOnFailure(t testing.TB, name string, o *Output) {
	if text := o.String(); t.Failed() && text != "" {
		t.Logf("the log of %s ends:\n%s", name, text[max(0, len(text)-12000):])
	}
}
