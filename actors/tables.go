package actors

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/connection"
	"github.com/wizard/wizard/actors/internal/connections"
	"github.com/wizard/wizard/actors/internal/game"
	"github.com/wizard/wizard/actors/internal/listing"
	"github.com/wizard/wizard/actors/internal/lobbies"
	"github.com/wizard/wizard/actors/internal/lobby"
	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/internal/play/turn"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Connection returns the ConnectionActor for one socket.
func Connection(env *Env, s socket.Socket) supervision.Spec {
	return connection.Spec(connectionDeps(env), s)
}

// Connections returns the parent of all connections, and the function that hands it a socket.
func Connections(env *Env) (spec supervision.Spec, accept func(socket.Socket) bool) {
	system, deps := env.System, connectionDeps(env)
	return connections.Spec(connections.Deps{Root: system.Root, Self: env.Connections,
		SpawnConnection: func(ctx actor.Context, s socket.Socket) { system.SpawnChild(ctx, connection.Spec(deps, s)) }})
}

func connectionDeps(env *Env) *connection.Deps {
	cfg := env.Config
	return &connection.Deps{
		Directory: env.Directory, Journal: env.Journal, Listing: env.System.PID(listing.Name),
		Tokens: env.Tokens, SessionTTL: cfg.SessionTTL, Password: cfg.CreatePassword, Version: env.Version,
		Chat: cfg.Chat == "on", OpenTables: cfg.OpenTables == "on", Cluster: cfg.ClusterName != "",
		Clients: env.shared().clients, Guesses: env.shared().guesses, Metrics: env.Metrics,
	}
}

// Lobby returns the LobbyActor for a code.
func Lobby(env *Env, code string) supervision.Spec { return lobby.Spec(lobbyDeps(env), code, "") }

// Lobbies returns the parent of all lobbies on this node.
func Lobbies(env *Env) supervision.Spec {
	system, deps := env.System, lobbyDeps(env)
	return lobbies.Spec(lobbies.Deps{Log: env.Log, SpawnLobby: func(ctx actor.Context, code, failure string) *actor.PID {
		return system.SpawnChild(ctx, lobby.Spec(deps, code, failure))
	}})
}

func lobbyDeps(env *Env) *lobby.Deps {
	cfg, system, games := env.Config, env.System, gameDeps(env)
	return &lobby.Deps{
		Admission: env.Admission, Journal: env.Journal, Lobbies: env.Lobbies, Directory: env.Directory, Listing: system.PID(listing.Name),
		Settings: table.Settings{SessionTTL: cfg.SessionTTL, GameTTL: cfg.GameTTL, HostAfter: cfg.StandInAfter,
			Agent: cfg.AIAgent, OpenTables: cfg.OpenTables == "on", WallClock: env.WallClock, ResultID: env.Tokens.ResultID,
			AllUpgraded: env.AllUpgraded},
		SpawnGame: func(ctx actor.Context, code string, epoch uint64, setup table.GameSetup) *actor.PID {
			return system.SpawnChild(ctx, game.Spec(games, game.Setup{GameSetup: setup, Lobby: ctx.Self(), Code: code, Epoch: epoch}))
		},
		Route: env.shared().clients.Route, Log: env.Log, Metrics: env.Metrics,
	}
}

// GameSetup says which game a GameActor plays. Seats and Options count only if it has not been dealt.
type GameSetup struct {
	Lobby  *actor.PID
	Code   string
	Number uint64
	Epoch  uint64

	Seats   int
	Options *messages.Options
}

// Game returns the GameActor for one game.
func Game(env *Env, setup GameSetup) supervision.Spec {
	return game.Spec(gameDeps(env), game.Setup{Lobby: setup.Lobby, Code: setup.Code, Epoch: setup.Epoch,
		GameSetup: table.GameSetup{Number: setup.Number, Seats: setup.Seats, Options: setup.Options}})
}

func gameDeps(env *Env) *game.Deps {
	cfg := env.Config
	return &game.Deps{
		Journal: env.Journal, Bridge: env.Bridge, InstantInGame: env.InstantInGame, Log: env.Log,
		Times:           turn.Times{BotDelay: cfg.AIMoveDelay, TrickPause: cfg.TrickPause, StandInAfter: cfg.StandInAfter},
		DecisionTimeout: cfg.AIDecisionTimeout, Steady: env.Steady, Metrics: env.Metrics, Fallbacks: env.shared().fallbacks,
		Tokens: env.Tokens,
	}
}

// Listing returns the actor that knows the open tables. peers gives the addresses of a cluster's other
// nodes, and is nil on a single server. It is wiring.
func Listing(peers func() []string) supervision.Spec { return listing.Spec(peers) }
