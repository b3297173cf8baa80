// Package remote is Proto.Actor's gRPC endpoint with guards, through which servers, AI workers and load
// testers talk to each other.
//
// Every call must carry the shared secret, which is checked before anything is decoded. A peer that has
// it cannot end this process either: a message of an unknown type, or one too large to send, is dropped
// alone, and a request for an unknown kind gets an error status and stops nothing. A node answers to any
// address that reaches it. A dead peer is noticed at once, and a frozen one within 15 s.
//
// Delivery is at most once, and what waits for a frozen peer has no bound but the sender's own.
package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	protoremote "github.com/asynkron/protoactor-go/remote"
	"github.com/rs/zerolog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/keepalive"

	"github.com/wizard/wizard/internal/ops/config"
)

const (
	// pingAfter is the shortest that gRPC allows. With pingTimeout it finds a frozen peer in 15 s.
	pingAfter   = 10 * time.Second
	pingTimeout = 5 * time.Second
	// dialTimeout also bounds a handshake with a frozen peer, whose kernel still accepts connections.
	dialTimeout = 5 * time.Second
	// queueSize is not a limit but a preallocation. The library's default takes 16 MB for each peer.
	queueSize = 1024
)

// Start opens a system's endpoint. It changes the system's address, so it must come before any PID is
// made. Stop the actors first, and then the endpoint with Shutdown(false): the graceful way can take
// ten seconds.
func Start(system *actor.ActorSystem, settings config.Remote, log zerolog.Logger, kinds ...*protoremote.Kind) (endpoint *protoremote.Remote, err error) {
	guarded, err := Config(system, settings, log, kinds...)
	if err != nil {
		return nil, err
	}
	defer func() {
		// The port was free a moment ago, and Start panics if it no longer is.
		if reason := recover(); reason != nil {
			endpoint, err = nil, fmt.Errorf("REMOTE_ADDR: %v", reason)
		}
	}()
	endpoint = protoremote.NewRemote(system, guarded)
	endpoint.Start()
	log.Info().Str("remote_addr", guarded.Address()).Str("advertised", system.Address()).
		Bool("tls", settings.RemoteTLSCert != "").Msg("listening for other nodes")
	return endpoint, nil
}

// Config describes a guarded endpoint without starting it. AdvertisedHost is the address that the system
// will have. Other nodes may spawn the kinds.
func Config(system *actor.ActorSystem, settings config.Remote, log zerolog.Logger, kinds ...*protoremote.Kind) (*protoremote.Config, error) {
	if settings.AISharedSecret == "" {
		return nil, errors.New("AI_SHARED_SECRET is needed to talk to other nodes")
	}
	serverSecurity, clientSecurity, err := transportSecurity(settings)
	if err != nil {
		return nil, err
	}
	listen, err := freeAddress(settings.RemoteAddr)
	if err != nil {
		return nil, fmt.Errorf("REMOTE_ADDR: %w", err)
	}
	host := ""
	if !listen.IP.IsUnspecified() {
		host, _, _ = net.SplitHostPort(listen.String())
	}
	advertised := cmp.Or(settings.RemoteAdvertise, net.JoinHostPort(cmp.Or(host, ownIP()), strconv.Itoa(listen.Port)))
	if host != "" && listen.IP.To4() == nil {
		host = "[" + host + "]" // the library joins host and port with a bare colon
	}

	guard := newGuard(system, settings.AISharedSecret, log)
	guarded := protoremote.Configure(host, listen.Port,
		protoremote.WithAdvertisedHost(advertised),
		protoremote.WithKinds(kinds...),
		protoremote.WithEndpointWriterQueueSize(queueSize),
		protoremote.WithEndpointManagerQueueSize(queueSize),
		protoremote.WithServerOptions(
			grpc.Creds(countedHandshake{serverSecurity, &guard.unauthenticated}),
			grpc.ConnectionTimeout(dialTimeout),
			grpc.InTapHandle(guard.checkSecret),
			grpc.UnaryInterceptor(refuseUnary),
			grpc.StreamInterceptor(guard.serve),
			// A peer needs one stream. A connection without one has not shown the secret.
			grpc.MaxConcurrentStreams(4),
			grpc.MaxHeaderListSize(8<<10),
			grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionIdle: pingAfter, Time: pingAfter, Timeout: pingTimeout}),
			grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
		),
		// These replace the library's defaults, and so must include the transport.
		protoremote.WithDialOptions(
			grpc.WithTransportCredentials(clientSecurity),
			grpc.WithPerRPCCredentials(guard.proof),
			grpc.WithStreamInterceptor(guard.dial),
			grpc.WithNoProxy(),
			grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: dialTimeout}),
			grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingAfter, Timeout: pingTimeout}),
		),
	)
	// Each further try would leak a connection. The next message tries again anyway.
	guarded.MaxRetryCount = 1
	return guarded, nil
}

// freeAddress tries an address, since the library panics on a busy one, and turns port 0 into a port
// that can be advertised.
func freeAddress(address string) (*net.TCPAddr, error) {
	if address == "" {
		return nil, errors.New("is not set")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}

// ownIP guesses how other hosts reach this one. The host name is no use, since often only the host itself can resolve it.
func ownIP() string {
	addresses, _ := net.InterfaceAddrs()
	var v6 string
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			if network.IP.To4() != nil {
				return network.IP.String()
			}
			v6 = cmp.Or(v6, network.IP.String())
		}
	}
	return cmp.Or(v6, "127.0.0.1")
}
