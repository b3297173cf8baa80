package protection_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// cpuTime adds up a process's threads, since their schedstat counts in nanoseconds.
func cpuTime(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		text, _ := os.ReadFile(thread)
		running, _, _ := strings.Cut(string(text), " ")
		nanoseconds, _ := strconv.ParseInt(running, 10, 64)
		total += time.Duration(nanoseconds)
	}
	return total
}

// compareCosts reports what one act costs the server and the sender, in CPU time.
func compareCosts(b *testing.B, s *rig.Server, act func()) {
	server, sender := cpuTime(s.Pid), cpuTime(os.Getpid())
	for b.Loop() {
		act()
	}
	b.ReportMetric(float64(cpuTime(os.Getpid())-sender)/float64(b.N), "sender-ns/op")
	b.ReportMetric(float64(cpuTime(s.Pid)-server)/float64(b.N), "server-ns/op")
}

// BenchmarkMessageFlood sends until it is thrown out, and then connects again.
func BenchmarkMessageFlood(b *testing.B) {
	s := rig.Serve(b, rig.Settings{"CONNECT_RATE": "100000"})
	ping, err := proto.Marshal(&messages.ClientMessage{Kind: &messages.ClientMessage_Ping{Ping: &messages.Ping{}}})
	if err != nil {
		b.Fatal(err)
	}
	c := s.Dialer().Hello(b, "")
	compareCosts(b, s, func() {
		if c.Conn.WriteMessage(gws.OpcodeBinary, ping) != nil {
			c.Drop()
			c = s.Dialer().Hello(b, "")
		}
	})
}

// BenchmarkUpgradeFlood asks for websockets beyond CONNECT_RATE.
func BenchmarkUpgradeFlood(b *testing.B) {
	s := rig.Serve(b)
	request := "GET /ws HTTP/1.1\r\nHost: " + s.Addr + "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
	answer := make([]byte, 1024)
	compareCosts(b, s, func() {
		conn, err := net.Dial("tcp", s.Addr)
		if err != nil {
			b.Fatal(err)
		}
		_, _ = io.WriteString(conn, request)
		_, _ = conn.Read(answer)
		_ = conn.Close()
	})
}

// BenchmarkIdle reports the share of a core that a server with nobody on it uses.
// It sleeps because real idle time is what it measures, after two seconds for the start to end.
func BenchmarkIdle(b *testing.B) {
	s := rig.Serve(b)
	time.Sleep(2 * time.Second)
	before := cpuTime(s.Pid)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(100*float64(cpuTime(s.Pid)-before)/float64(b.Elapsed()), "%core")
}
