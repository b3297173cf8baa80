//go:build unix

package crashes

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lxzan/gws"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestOnSIGTERMClientsAreToldWhenToReturnAndGamesGoOn(t *testing.T) {
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	table := rig.Play(t, rig.Plan{Humans: []rig.Dialer{server.Dialer()}, Bots: 3,
		Options: &messages.SetOptions{Rounds: new(int32(6))}, Think: 50 * time.Millisecond})
	var visitors []*rig.Client
	for range 10 {
		visitors = append(visitors, server.Dialer().Hello(t, ""))
	}
	table.AwaitSeq(10)

	if err := server.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	var waits []int32
	for _, c := range visitors {
		waits = append(waits, rig.ExpectError(t, c, messages.ErrorCode_ERROR_CODE_RESTARTING).RetryAfterMs)
		if code := c.CloseCode(t); code != 1012 {
			t.Errorf("closed with %d", code)
		}
	}
	if slices.Min(waits) == 0 || slices.Min(waits) == slices.Max(waits) {
		t.Errorf("the waits are %v", waits)
	}
	if status := server.Wait(); status != 0 || strings.Contains(server.Log(), `"level":"error"`) {
		t.Errorf("exit status %d", status)
	}
	expectNoTokenIn(t, server.Settings["DATA_DIR"], table.Token(0))
	server.Start()
	table.Wait()
}

func expectNoTokenIn(t *testing.T, dir, token string) {
	stored, err := os.ReadFile(filepath.Join(dir, "wizard.db"))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(stored, []byte("Player 0")) || bytes.Contains(stored, []byte(token[:20])) {
		t.Error("the database should hold the seat, and not its token")
	}
}

func TestASecondSignalEndsTheServerAtOnce(t *testing.T) {
	server := rig.Serve(t)
	// A client that reads nothing keeps an orderly stop waiting for its close frame.
	conn, err := net.Dial("tcp", server.Addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, _, err := gws.NewClientFromConn(gws.BuiltinEventHandler{}, &gws.ClientOption{Addr: server.Dialer().URL}, conn); err != nil {
		t.Fatal(err)
	}
	// Two equal signals could merge into one.
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		if err := server.Signal(signal); err != nil {
			t.Fatal(err)
		}
	}
	if status := server.Wait(); status != 1 || strings.Contains(server.Log(), `"stopped"`) {
		t.Errorf("exit status %d", status)
	}
}
