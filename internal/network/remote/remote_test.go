//go:build !race

// Each endpoint that starts rewrites gRPC's global logger, which the race detector reports as soon as a
// process has two. CI runs these tests in a step of their own.

package remote_test

import (
	"context"
	"net"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	protoremote "github.com/asynkron/protoactor-go/remote"
	"github.com/rs/zerolog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wizard/wizard/internal/network/remote"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/supervision"
)

const (
	nodeSecret   = "a secret with ünusual characters"
	nodePatience = 30 * time.Second
)

// testNode is a guarded endpoint on loopback, whose actor "inbox" keeps the texts that it is sent.
type testNode struct {
	*supervision.System
	endpoint *protoremote.Remote
	inbox    chan string

	mu  sync.Mutex
	log strings.Builder
}

func (n *testNode) Write(p []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.log.Write(p)
}

func (n *testNode) logged() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.log.String()
}

func newNode(t *testing.T, settings config.Remote) *testNode {
	t.Helper()
	if settings.RemoteAddr == "" {
		settings.RemoteAddr = "127.0.0.1:0"
	}
	if settings.AISharedSecret == "" {
		settings.AISharedSecret = nodeSecret
	}
	n := &testNode{inbox: make(chan string, 100)}
	log := zerolog.New(n).Level(zerolog.InfoLevel)
	n.System = supervision.NewSystem(supervision.Options{Log: log})
	keep := actor.ReceiveFunc(func(ctx actor.Context) {
		if text, ok := ctx.Message().(*wrapperspb.StringValue); ok {
			n.inbox <- text.Value
		}
	})
	var err error
	if n.endpoint, err = remote.Start(n.ActorSystem, settings, log, protoremote.NewKind("keeper", actor.PropsFromFunc(keep))); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { n.endpoint.Shutdown(false) })
	n.Spawn(supervision.Spec{Kind: "inbox", New: func() actor.Actor { return keep }})
	return n
}

func (n *testNode) say(address, text string) {
	n.Root.Send(actor.NewPID(address, "inbox"), wrapperspb.String(text))
}

func (n *testNode) expect(t *testing.T, want string) {
	t.Helper()
	select {
	case got := <-n.inbox:
		if got != want {
			t.Fatalf("got %.40q, want %.40q", got, want)
		}
	case <-time.After(nodePatience):
		t.Fatalf("%.40q did not arrive; the log:\n%s", want, n.logged())
	}
}

func (n *testNode) expectLog(t *testing.T, text string) {
	t.Helper()
	for deadline := time.Now().Add(nodePatience); !strings.Contains(n.logged(), text); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the log lacks %q:\n%s", text, n.logged())
		}
	}
}

// whenLost returns a channel that gets a value each time the node gives a connection up.
func (n *testNode) whenLost() <-chan struct{} {
	lost := make(chan struct{}, 100)
	n.EventStream.Subscribe(func(event any) {
		if _, ok := event.(*protoremote.EndpointTerminatedEvent); ok {
			lost <- struct{}{}
		}
	})
	return lost
}

// rawClient speaks gRPC to a node without Proto.Actor.
func rawClient(t *testing.T, n *testNode, withSecret bool) protoremote.RemotingClient {
	t.Helper()
	options := []grpc.DialOption{grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy()}
	if withSecret {
		guarded, err := remote.Config(n.ActorSystem, config.Remote{RemoteAddr: "127.0.0.1:0", AISharedSecret: nodeSecret}, zerolog.Nop())
		if err != nil {
			t.Fatal(err)
		}
		options = guarded.DialOptions
	}
	conn, err := grpc.NewClient(n.Address(), options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return protoremote.NewRemotingClient(conn)
}

// batchFor addresses the messages to a node's inbox.
func batchFor(n *testNode, payloads ...proto.Message) *protoremote.MessageBatch {
	batch := &protoremote.MessageBatch{Targets: []*actor.PID{n.PID("inbox")}}
	for i, payload := range payloads {
		data, _ := proto.Marshal(payload)
		batch.TypeNames = append(batch.TypeNames, string(proto.MessageName(payload)))
		batch.Envelopes = append(batch.Envelopes, &protoremote.MessageEnvelope{TypeId: int32(i), MessageData: data})
	}
	return batch
}

// sendRaw returns the status with which the node ends the stream.
func sendRaw(t *testing.T, client protoremote.RemotingClient, batch *protoremote.MessageBatch) error {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), nodePatience)
	defer cancel()
	stream, err := client.Receive(ctx)
	if err != nil {
		return err
	}
	_ = stream.Send(&protoremote.RemoteMessage{MessageType: &protoremote.RemoteMessage_MessageBatch{MessageBatch: batch}})
	_ = stream.CloseSend()
	_, err = stream.Recv()
	return err
}

func TestWrongSecretStopsNothingAndIsNamedInBothLogs(t *testing.T) {
	node, friend := newNode(t, config.Remote{}), newNode(t, config.Remote{})
	stranger := newNode(t, config.Remote{AISharedSecret: "another secret"})
	stranger.say(node.Address(), "from a stranger")
	stranger.Root.Stop(node.PID("inbox"))
	node.expectLog(t, "wrong AI_SHARED_SECRET")
	stranger.expectLog(t, "wrong AI_SHARED_SECRET")

	friend.say(node.Address(), "from a friend")
	node.expect(t, "from a friend")
	if both := node.logged() + stranger.logged(); strings.Contains(both, nodeSecret) || strings.Contains(both, "another secret") {
		t.Errorf("a secret was logged:\n%s", both)
	}
}

func TestWithoutSecretGetsNothing(t *testing.T) {
	node := newNode(t, config.Remote{})
	client := rawClient(t, node, false)
	if err := sendRaw(t, client, batchFor(node, wrapperspb.String("from a stranger"), &actor.Stop{})); status.Code(err) != codes.Unauthenticated {
		t.Errorf("the stream ended with %v", err)
	}
	if _, err := client.ListProcesses(t.Context(), &protoremote.ListProcessesRequest{}); status.Code(err) != codes.Unauthenticated {
		t.Errorf("a unary call ended with %v", err)
	}
	node.expectLog(t, "missing AI_SHARED_SECRET")
	_ = sendRaw(t, rawClient(t, node, true), batchFor(node, wrapperspb.String("from a friend")))
	node.expect(t, "from a friend")
}

func TestRefusesTheUnaryCallsThatPanic(t *testing.T) {
	client := rawClient(t, newNode(t, config.Remote{}), true)
	_, listErr := client.ListProcesses(t.Context(), &protoremote.ListProcessesRequest{})
	_, diagnosticsErr := client.GetProcessDiagnostics(t.Context(), &protoremote.GetProcessDiagnosticsRequest{})
	if status.Code(listErr) != codes.Unimplemented || status.Code(diagnosticsErr) != codes.Unimplemented {
		t.Errorf("got %v and %v", listErr, diagnosticsErr)
	}
}

func TestDropsAnUnknownTypeAndKeepsItsNeighbours(t *testing.T) {
	node := newNode(t, config.Remote{})
	batch := batchFor(node, wrapperspb.String("lost"), wrapperspb.String("kept"))
	batch.TypeNames[0] = "wizard.v9.FromTheFuture"
	_ = sendRaw(t, rawClient(t, node, true), batch)
	node.expect(t, "kept")
	node.expectLog(t, "wizard.v9.FromTheFuture")
}

func TestSurvivesAMalformedBatch(t *testing.T) {
	node := newNode(t, config.Remote{})
	batch := batchFor(node, wrapperspb.String("lost"))
	batch.Envelopes[0].Target = 7
	_ = sendRaw(t, rawClient(t, node, true), batch)
	node.expectLog(t, "malformed batch")
	_ = sendRaw(t, rawClient(t, node, true), batchFor(node, wrapperspb.String("still there")))
	node.expect(t, "still there")
}

func TestUnknownKindStopsNoSpawnedActor(t *testing.T) {
	node, asker := newNode(t, config.Remote{}), newNode(t, config.Remote{})
	first, err := asker.endpoint.Spawn(node.Address(), "keeper", nodePatience)
	if err != nil {
		t.Fatal(err)
	}
	if unknown, err := asker.endpoint.Spawn(node.Address(), "unheard-of", nodePatience); err != nil || unknown.StatusCode == 0 {
		t.Fatalf("an unknown kind gave %v, %v", unknown, err)
	}
	// Once the activator has answered again, a restart would have done its harm.
	if _, err := asker.endpoint.Spawn(node.Address(), "keeper", nodePatience); err != nil {
		t.Fatal(err)
	}
	asker.Root.Send(first.Pid, wrapperspb.String("still there"))
	node.expect(t, "still there")
}

func TestLinkOutlivesLargeMessages(t *testing.T) {
	node, sender := newNode(t, config.Remote{}), newNode(t, config.Remote{})
	megabyte := strings.Repeat("x", 1<<20)
	sender.say(node.Address(), strings.Repeat(megabyte, 5))
	for range 6 {
		sender.say(node.Address(), megabyte)
	}
	for range 6 {
		node.expect(t, megabyte)
	}
	sender.expectLog(t, "too large")
}

func TestAnswersToAnAddressThatItDoesNotAdvertise(t *testing.T) {
	dialled := vacantAddress(t)
	node, sender := newNode(t, config.Remote{RemoteAddr: dialled, RemoteAdvertise: vacantAddress(t)}), newNode(t, config.Remote{})
	sender.say(dialled, "hello")
	node.expect(t, "hello")
}

func TestLinkThatIsEndedOnPurposeSparesItsSuccessor(t *testing.T) {
	node, sender := newNode(t, config.Remote{}), newNode(t, config.Remote{})
	lost := sender.whenLost()
	for range 20 {
		sender.say(node.Address(), "hello")
		node.expect(t, "hello")
		sender.EventStream.Publish(&protoremote.EndpointTerminatedEvent{Address: node.Address()})
	}
	if len(lost) != 20 {
		t.Errorf("20 links were ended, and %d lost", len(lost))
	}
}

func TestPeerCostsLittleMemory(t *testing.T) {
	node, sender := newNode(t, config.Remote{}), newNode(t, config.Remote{})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	sender.say(node.Address(), "hello")
	node.expect(t, "hello")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
		t.Errorf("one peer took %d MiB", used>>20)
	}
}

func TestLeaksNothingWhileAPeerIsDown(t *testing.T) {
	sender := newNode(t, config.Remote{})
	lost, before := sender.whenLost(), runtime.NumGoroutine()
	sender.say(vacantAddress(t), "hello")
	select {
	case <-lost:
	case <-time.After(nodePatience):
		t.Fatal("the peer was never given up")
	}
	for deadline := time.Now().Add(nodePatience); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines became %d", before, runtime.NumGoroutine())
		}
	}
	if log := sender.logged(); strings.Count(log, "refused") != 1 || strings.Contains(log, `"error"`) {
		t.Errorf("want one warning with the cause, got:\n%s", log)
	}
}

func TestAnEndpointThatCannotStartSaysWhy(t *testing.T) {
	busy := newNode(t, config.Remote{}).Address()
	for setting, settings := range map[string]config.Remote{
		"REMOTE_ADDR":      {RemoteAddr: busy, AISharedSecret: nodeSecret},
		"AI_SHARED_SECRET": {RemoteAddr: "127.0.0.1:0"},
		"REMOTE_TLS_CERT":  {RemoteAddr: "127.0.0.1:0", AISharedSecret: nodeSecret, RemoteTLSCert: "none.pem", RemoteTLSKey: "none.pem"},
		"REMOTE_TLS_CA":    {RemoteAddr: "127.0.0.1:0", AISharedSecret: nodeSecret, RemoteTLSCA: "none.pem"},
	} {
		_, err := remote.Start(supervision.NewSystem(supervision.Options{}).ActorSystem, settings, zerolog.Nop())
		if err == nil || !strings.HasPrefix(err.Error(), setting) {
			t.Errorf("want an error about %s, got %v", setting, err)
		}
	}
}

func vacantAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
