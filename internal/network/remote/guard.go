package remote

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"
	protoremote "github.com/asynkron/protoactor-go/remote"
	"github.com/rs/zerolog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wizard/wizard/internal/ops/logging"
)

const (
	secretHeader = "wizard-secret"
	// largestBatch leaves room under gRPC's limit of 4 MiB, beyond which the link breaks.
	largestBatch = 3 << 20
)

// guard stands on both ends of every stream between Proto.Actor and gRPC.
type guard struct {
	system *actor.ActorSystem
	proof  proof

	unauthenticated unauthenticated

	refused, unreachable, dropped *logging.Repeats
}

func newGuard(system *actor.ActorSystem, secret string, log zerolog.Logger) *guard {
	digest := sha256.Sum256([]byte("wizard remote\x00" + secret))
	return &guard{
		system:      system,
		proof:       proof(hex.EncodeToString(digest[:])),
		refused:     logging.NewRepeats(log, zerolog.WarnLevel, "refused another node"),
		unreachable: logging.NewRepeats(log, zerolog.WarnLevel, "cannot reach another node"),
		dropped:     logging.NewRepeats(log, zerolog.ErrorLevel, "dropped a message between nodes"),
	}
}

// proof is the secret's digest, which fits a header whatever characters the secret has.
type proof string

func (p proof) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{secretHeader: string(p)}, nil
}

func (proof) RequireTransportSecurity() bool { return false }

// checkSecret runs when a call's headers arrive. An interceptor would be too late: a unary call's
// message is decoded before it.
func (g *guard) checkSecret(ctx context.Context, call *tap.Info) (context.Context, error) {
	problem := "missing AI_SHARED_SECRET"
	if given := call.Header.Get(secretHeader); len(given) == 1 {
		if subtle.ConstantTimeCompare([]byte(given[0]), []byte(g.proof)) == 1 {
			if from, ok := peer.FromContext(ctx); ok {
				g.unauthenticated.trust(from.Addr)
			}
			return ctx, nil
		}
		problem = "wrong AI_SHARED_SECRET"
	}
	g.refused.Log(problem, func(e *zerolog.Event) {
		if from, ok := peer.FromContext(ctx); ok {
			host, _, _ := net.SplitHostPort(from.Addr.String())
			e.Str("from", host)
		}
		e.Str("reason", problem)
	})
	return ctx, status.Error(codes.Unauthenticated, problem)
}

// refuseUnary keeps callers from the library's two unary calls, which both panic.
func refuseUnary(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) {
	return nil, status.Error(codes.Unimplemented, "this node answers no unary call")
}

func (g *guard) serve(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handler grpc.StreamHandler) (err error) {
	defer func() {
		// The library trusts every index in a batch.
		if reason := recover(); reason != nil {
			g.drop("malformed batch", fmt.Sprint(reason))
			err = status.Error(codes.InvalidArgument, "malformed batch")
		}
	}()
	return handler(server, inbound{stream, g})
}

func (g *guard) drop(reason, what string) {
	g.dropped.Log(reason, func(e *zerolog.Event) { e.Str("reason", reason).Str("what", fmt.Sprintf("%.120s", what)) })
}

// inbound takes out of each batch what would harm the library.
type inbound struct {
	grpc.ServerStream
	guard *guard
}

func (in inbound) RecvMsg(m any) error {
	if err := in.ServerStream.RecvMsg(m); err != nil {
		return err
	}
	batch := m.(*protoremote.RemoteMessage).GetMessageBatch()
	if batch == nil {
		return nil
	}
	// A message for another address than the advertised one would be sent on to that address, which is
	// this node again, for ever.
	for _, target := range batch.Targets {
		target.Address = in.guard.system.Address()
	}
	batch.Envelopes = slices.DeleteFunc(batch.Envelopes, func(envelope *protoremote.MessageEnvelope) bool {
		return !in.guard.admit(batch, envelope)
	})
	return nil
}

func (g *guard) admit(batch *protoremote.MessageBatch, envelope *protoremote.MessageEnvelope) bool {
	name := batch.TypeNames[envelope.TypeId]
	if _, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(name)); err != nil {
		g.drop("unknown type", name)
		return false
	}
	if name != "remote.ActorPidRequest" {
		return true
	}
	// The activator panics on an unknown kind, and its restart stops all that it has spawned.
	var request protoremote.ActorPidRequest
	if proto.Unmarshal(envelope.MessageData, &request) == nil &&
		slices.Contains(protoremote.GetRemote(g.system).GetKnownKinds(), request.Kind) {
		return true
	}
	g.drop("unknown kind", request.Kind)
	if envelope.Sender > 0 {
		asker := proto.CloneOf(batch.Senders[envelope.Sender-1])
		asker.RequestId = envelope.SenderRequestId
		g.system.Root.Send(asker, &protoremote.ActorPidResponse{StatusCode: protoremote.ResponseStatusCodeERROR.ToInt32()})
	}
	return false
}

func (g *guard) dial(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string,
	streamer grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := streamer(ctx, desc, conn, method, options...)
	if err != nil {
		g.reportUnreachable(conn.Target(), err)
		return nil, err
	}
	return &outbound{ClientStream: stream, guard: g, address: conn.Target()}, nil
}

// LinkFailed is published on the system's event stream whenever a stream to another node fails.
type LinkFailed struct {
	Address string
	// Reason is fit for an operator, such as "wrong AI_SHARED_SECRET".
	Reason string
}

// reportUnreachable names the cause, which to the sender of a message looks like a time-out.
func (g *guard) reportUnreachable(address string, err error) {
	problem := status.Convert(err)
	key := address
	if problem.Code() == codes.Unauthenticated {
		key += ": wrong AI_SHARED_SECRET" // not to be summarised with an earlier "connection refused"
	}
	g.system.EventStream.Publish(LinkFailed{Address: address, Reason: problem.Message()})
	g.unreachable.Log(key, func(e *zerolog.Event) { e.Str("node", address).Str("reason", problem.Message()) })
}

// outbound keeps batches under the size limit, and says why a stream ended.
type outbound struct {
	grpc.ClientStream
	guard   *guard
	address string

	broken, retired atomic.Bool
}

func (out *outbound) SendMsg(m any) error {
	if batch := m.(*protoremote.RemoteMessage).GetMessageBatch(); batch != nil {
		err := out.sendBatch(batch, batch.Envelopes)
		out.broken.CompareAndSwap(false, err != nil)
		return err
	}
	// If the greeting is refused, only the read that follows learns why.
	if err := out.ClientStream.SendMsg(m); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (out *outbound) sendBatch(batch *protoremote.MessageBatch, envelopes []*protoremote.MessageEnvelope) error {
	size := 0
	for _, envelope := range envelopes {
		size += len(envelope.MessageData)
	}
	switch {
	case size <= largestBatch:
		part := &protoremote.MessageBatch{TypeNames: batch.TypeNames, Targets: batch.Targets, Senders: batch.Senders, Envelopes: envelopes}
		return out.ClientStream.SendMsg(&protoremote.RemoteMessage{MessageType: &protoremote.RemoteMessage_MessageBatch{MessageBatch: part}})
	case len(envelopes) == 1:
		out.guard.drop("too large", batch.TypeNames[envelopes[0].TypeId])
		return nil
	}
	half := len(envelopes) / 2
	if err := out.sendBatch(batch, envelopes[:half]); err != nil {
		return err
	}
	return out.sendBatch(batch, envelopes[half:])
}

func (out *outbound) CloseSend() error {
	out.retired.Store(!out.broken.Load())
	return out.ClientStream.CloseSend()
}

func (out *outbound) RecvMsg(m any) error {
	err := out.ClientStream.RecvMsg(m)
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	if out.retired.Load() {
		// On an error the library ends its current link to that address. By now that is a newer link,
		// whose end would in turn end the next one.
		return io.EOF
	}
	out.guard.reportUnreachable(out.address, err)
	return err
}
