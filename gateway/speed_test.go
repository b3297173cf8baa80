package gateway

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
)

// midGame is a state from the middle of a four-seat game.
func midGame(t testing.TB) *messages.ServerMessage {
	m := &messages.ServerMessage{}
	if err := messages.UnmarshalJSON([]byte(`{"type":"game_state","seq":200,"you":0,"phase":"playing","round":9,"rounds":15,
		"cards":9,"dealer":1,"turn":0,"turned":"green_5","trump":"green","hand":["red_7","red_12","blue_9","yellow_1","wizard"],
		"trick":[{"seat":2,"card":"red_2"},{"seat":3,"card":"red_9"}],"last_trick":{"winner":2,"cards":[{"seat":1,"card":"blue_3"},
		{"seat":2,"card":"wizard"},{"seat":3,"card":"blue_2"},{"seat":0,"card":"jester"}]},"seats":[{"bid":1,"score":120},
		{"bid":3,"tricks":2,"score":30},{"bid":2,"tricks":1,"score":-10},{"bid":1,"tricks":1,"score":90}],
		"legal_cards":["red_7","red_12","wizard"],"turn_elapsed_ms":0,"pauses_left":3}`), m); err != nil {
		t.Fatal(err)
	}
	return m
}

var encodings = []struct {
	name    string
	binary  bool
	headers []string
}{{"proto", true, []string{offerProto}}, {"json", false, nil}}

func TestSendAllocatesNothingAndStartsNoGoroutine(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); runtime.GOOS == "windows" ||
		(ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})) {
		t.Skip("Windows queues every write, and the race detector empties pools")
	}
	withAndWithoutTLS(t, func(t *testing.T, serve starter) {
		r, states := serve(t, nil), []*messages.ServerMessage{midGame(t)}
		for _, encoding := range encodings {
			r.enter(home, "", encoding.headers...)
			s := <-r.sockets
			equal(t, "allocations in "+encoding.name, testing.AllocsPerRun(20, func() { s.Send(states...) }), 0)
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	for _, encoding := range encodings {
		b.Run(encoding.name, func(b *testing.B) {
			state, buffer := midGame(b), []byte(nil)
			b.ReportAllocs()
			for b.Loop() {
				buffer, _ = appendMessage(buffer[:0], state, encoding.binary)
			}
			b.ReportMetric(float64(len(buffer)), "bytes")
		})
	}
}

func BenchmarkDecode(b *testing.B) {
	for _, encoding := range encodings {
		b.Run(encoding.name, func(b *testing.B) {
			payload := []byte(`{"type":"play_card","seq":200,"card":"red_12"}`)
			if m, _ := decode(payload, false, false); encoding.binary {
				payload, _ = proto.Marshal(m)
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, refused := decode(payload, encoding.binary, encoding.binary); refused != nil {
					b.Fatal(refused)
				}
			}
		})
	}
}

// BenchmarkSend includes the client's read. "bare" is the same bytes through a plain connection.
func BenchmarkSend(b *testing.B) {
	run := func(name string, headers []string, bare bool) {
		b.Run(name, func(b *testing.B) {
			r, states := overTCP(b, nil), []*messages.ServerMessage{midGame(b)}
			c := r.enter(home, "", headers...)
			s := (<-r.sockets).(*conn)
			frames, _ := appendMessage(nil, states[0], s.binary)
			b.ReportAllocs()
			for b.Loop() {
				if bare {
					_, _ = s.in.Conn.Write(frames)
				} else {
					s.Send(states...)
				}
				if _, err := io.ReadFull(c.conn, frames); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("bare", []string{offerProto}, true)
	for _, encoding := range encodings {
		run(encoding.name, encoding.headers, false)
	}
}

// BenchmarkIdleSockets reports heap and stack for each of 5,000 sockets, with the test's own end of
// it, and how long they take to shut down when none answers.
func BenchmarkIdleSockets(b *testing.B) {
	const sockets = 5000
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc + stats.StackInuse)
	}
	for b.Loop() {
		r := overTCP(b, func(c *config.Serve) { c.MaxConnections, c.MaxConnectionsPerIP = sockets, sockets })
		before := inUse()
		for i := range sockets {
			c := r.enter(home, fmt.Sprint("visitor", i))
			c.write(whole(gws.OpcodePong, ""))
			c.header = nil
		}
		b.ReportMetric((inUse()-before)/sockets, "B/socket")
		since := time.Now()
		if err := r.Shutdown(b.Context()); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(time.Since(since).Seconds(), "s/shutdown")
	}
}
