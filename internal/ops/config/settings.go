package config

import (
	"net/netip"
	"time"
)

// Serve holds the settings of `wizard serve`.
type Serve struct {
	Server  `group:"Server"`
	HTTPS   `group:"HTTPS"`
	Log     `group:"Logs and metrics"`
	Metrics `group:"Logs and metrics"`
	Backups `group:"Backups"`
	Pacing  `group:"Pacing and time-outs"`
	Results `group:"Results"`
	Limits  `group:"Abuse limits"`
	Load    `group:"Load and admission"`
	Bridge  `group:"Asking the AI"`
	Pool    `group:"The AI worker pool"`
	Remote  `group:"Between nodes"`
	Cluster `group:"Between nodes"`

	// given is what the operator has set, before the defaults that follow from it were filled in.
	given struct {
		limits Limits
		load   Load
	}
}

// Worker holds the settings of `wizard worker`.
type Worker struct {
	Pool    `group:"The AI worker pool"`
	Remote  `group:"Between nodes"`
	Log     `group:"Logs and metrics"`
	Metrics `group:"Logs and metrics"`
}

// Evaluate holds the settings of `wizard evaluate`.
type Evaluate struct {
	Programs
	AIDecisionTimeout time.Duration `setting:"AI_DECISION_TIMEOUT" default:"5s" help:"How long a program has for a move."`
}

// LoadNode holds the settings of `wizard loadnode`.
type LoadNode struct {
	Remote `group:"Between nodes"`
	Log    `group:"Logs and metrics"`
}

// Server says where the server listens and stores, and whom it believes.
type Server struct {
	ListenAddr string `setting:"LISTEN_ADDR" default:":8080" form:"address" help:"Where players connect."`
	// BasePath begins and ends with a slash.
	BasePath       string         `setting:"BASE_PATH" default:"/" form:"path" help:"The path under which everything is served, such as /wizard/ behind a proxy."`
	DataDir        string         `setting:"DATA_DIR" default:"./wizard-data" placeholder:"DIR" help:"Holds the SQLite database and the admin socket. One server at a time."`
	DatabaseURL    string         `setting:"DATABASE_URL" unset:"SQLite" secret:"" placeholder:"URL" help:"PostgreSQL in place of SQLite, as postgres://user:password@host/database."`
	TrustedProxies []netip.Prefix `setting:"TRUSTED_PROXIES" unset:"none" help:"Only these addresses or ranges may name the client by X-Forwarded-For."`
	// AllowedOrigins holds "*" or lower-case scheme://host[:port], without a default port.
	AllowedOrigins []string `setting:"ALLOWED_ORIGINS" unset:"the same origin" form:"origin" help:"Other sites whose pages may connect, or * for any. A request with no Origin is a program, and is allowed."`
	Chat           string   `setting:"CHAT" default:"on" words:"on,off" help:"Whether players can write to their table. Chat is never stored or logged."`
	OpenTables     string   `setting:"OPEN_TABLES" default:"on" words:"on,off" help:"Whether a host may list a table on the start page, for strangers to join."`
	CreatePassword string   `setting:"CREATE_PASSWORD" unset:"none" secret:"" help:"Needed to create a lobby, never to join one."`
	LegalFile      string   `setting:"LEGAL_FILE" unset:"no such page" placeholder:"FILE" help:"A text file with your legal notice, read at the start. It is served at /legal, and linked from the start page."`
	// InviteURL is InviteAuto, "off", or a URL that ends in a slash.
	InviteURL string `setting:"INVITE_URL" default:"auto" form:"invite" help:"The page's address in the invitations of a host who has opened localhost, or off. auto is this machine's address on its network, unless there is TLS or a proxy."`
}

// Log says what is logged, and how.
type Log struct {
	LogLevel  string `setting:"LOG_LEVEL" default:"info" words:"trace,debug,info,warn,error" help:"The least important lines that are logged. At debug, each bot move names its agent."`
	LogFormat string `setting:"LOG_FORMAT" unset:"console on a terminal, else json" words:"console,json" help:"How lines are written."`
}

// Metrics says where a process shows its metrics.
type Metrics struct {
	MetricsAddr string `setting:"METRICS_ADDR" unset:"off" form:"address" help:"Where Prometheus /metrics and pprof are served. They have no password: keep this address private."`
}

// Backups says where and how often the SQLite database is copied.
type Backups struct {
	BackupDir   string        `setting:"BACKUP_DIR" unset:"off" form:"folder" help:"Where backups of the SQLite database go, on a schedule."`
	BackupEvery time.Duration `setting:"BACKUP_EVERY" default:"24h" help:"The time between two backups."`
	BackupKeep  int           `setting:"BACKUP_KEEP" default:"7" help:"How many backups are kept. The oldest go first."`
}

// Pacing holds the clocks of a table.
type Pacing struct {
	AIMoveDelay  time.Duration `setting:"AI_MOVE_DELAY" default:"0.8s" zero:"" help:"How long a bot seems to think. It decides during this delay, not after it."`
	TrickPause   time.Duration `setting:"TRICK_PAUSE" default:"1.5s" zero:"" help:"How long a finished trick stays on the table."`
	StandInAfter time.Duration `setting:"STAND_IN_AFTER" default:"30s" zero:"" help:"A bot covers for a player who has been gone this long, while another human is there."`
	SessionTTL   time.Duration `setting:"SESSION_TTL" default:"30m" help:"How long an absent player keeps a seat where no game runs."`
	GameTTL      time.Duration `setting:"GAME_TTL" default:"24h" help:"How long a parked game, or a finished game's record, is kept."`
}

// Results bounds what is kept of finished games.
type Results struct {
	ResultTTL  time.Duration `setting:"RESULT_TTL" default:"90d" help:"How long a finished game's result, replay and reviews are kept. A change counts for those that are stored, too."`
	MaxResults int           `setting:"MAX_RESULTS" default:"100000" help:"Results that are kept. Beyond it the oldest go, first those of an address that holds over a hundredth."`
}

// Limits bounds what one client, one address and all of them together may do.
type Limits struct {
	MaxConnections      int     `setting:"MAX_CONNECTIONS" default:"500" help:"Open websockets. Beyond it a newcomer hears busy; seated players may take it to twice the value."`
	MaxConnectionsPerIP int     `setting:"MAX_CONNECTIONS_PER_IP" default:"10" help:"The same for one address. IPv6 counts by /56. The other limits for an address follow this one."`
	ConnectRate         float64 `setting:"CONNECT_RATE" unset:"a fifth of MAX_CONNECTIONS_PER_IP" help:"New connections a second from one address, with a burst of three times MAX_CONNECTIONS_PER_IP. Beyond it: HTTP 429. A seated player's return counts for the seat instead."`
	MessageRate         float64 `setting:"MESSAGE_RATE" default:"10" help:"Messages a second on one connection. Others are dropped. A move that was asked for is free."`
	MessageBurst        int     `setting:"MESSAGE_BURST" default:"30" help:"Messages that one connection may send at once."`
	MaxRateViolations   int     `setting:"MAX_RATE_VIOLATIONS" default:"50" help:"A connection is closed at this many dropped messages. Old drops fade."`
	LobbyCreateRate     float64 `setting:"LOBBY_CREATE_RATE" default:"10" help:"New lobbies a minute from one address, with a burst of the same."`
	MaxLobbies          int     `setting:"MAX_LOBBIES" default:"1000" help:"Lobbies in memory. Beyond it a new one gets busy."`
	MaxLobbiesPerIP     int     `setting:"MAX_LOBBIES_PER_IP" unset:"twice MAX_CONNECTIONS_PER_IP" help:"Lobbies in memory that one address holds."`
	MaxGamesPerIP       int     `setting:"MAX_GAMES_PER_IP" unset:"half of MAX_CONNECTIONS_PER_IP" help:"Running games that one address holds."`
}

// Load says when the server counts as loaded, and how fast it admits games.
type Load struct {
	MaxActiveGames       int           `setting:"MAX_ACTIVE_GAMES" default:"50" help:"Running games. Beyond it new ones get busy; parked games may always resume."`
	GameStartRate        float64       `setting:"GAME_START_RATE" unset:"a fiftieth of MAX_ACTIVE_GAMES, at least 10" help:"Games started a second on the whole server, with a burst of one second's worth, at least 50."`
	AdmissionRamp        time.Duration `setting:"ADMISSION_RAMP" default:"10s" zero:"" help:"How long the start rate takes to come back in full after an overload."`
	LoadSampleInterval   time.Duration `setting:"LOAD_SAMPLE_INTERVAL" default:"1s" help:"How often load is measured."`
	LoadLagBusy          time.Duration `setting:"LOAD_LAG_BUSY" default:"0.1s" help:"The lag of timers, shared actors or the journal at which the level is busy."`
	LoadLagOverload      time.Duration `setting:"LOAD_LAG_OVERLOAD" default:"0.25s" help:"The lag that counts towards overloaded."`
	LoadLagSevere        time.Duration `setting:"LOAD_LAG_SEVERE" default:"1s" help:"One lag this long makes the level overloaded at once."`
	LoadCPUBusy          float64       `setting:"LOAD_CPU_BUSY" default:"0.7" form:"share" help:"The share of the CPU quota at which the level is busy."`
	LoadCPUOverload      float64       `setting:"LOAD_CPU_OVERLOAD" default:"0.9" form:"share" help:"The share of the CPU quota that counts towards overloaded."`
	LoadThrottleOverload float64       `setting:"LOAD_THROTTLE_OVERLOAD" default:"0.5" form:"share" help:"The share of throttled scheduler periods that counts towards overloaded."`
	LoadMemoryOverload   float64       `setting:"LOAD_MEMORY_OVERLOAD" default:"0.9" form:"share" help:"The share of the garbage collector's limit, in live heap and stacks, that counts towards overloaded."`
	LoadOverloadSamples  int           `setting:"LOAD_OVERLOAD_SAMPLES" default:"3" help:"Samples in a row at an overload threshold that make the level overloaded."`
	LoadRecoverSamples   int           `setting:"LOAD_RECOVER_SAMPLES" default:"10" help:"Calmer samples in a row that lower the level."`
	LoadForceLevel       string        `setting:"LOAD_FORCE_LEVEL" unset:"off" words:"normal,busy,overloaded" help:"Overrides the measurement, to rehearse an overload."`
}

// Bridge says how the server asks AI workers.
type Bridge struct {
	AIWorkerAddrs     []string      `setting:"AI_WORKER_ADDRS" unset:"a pool inside the server" form:"peer" help:"Worker nodes. Every address behind a name is a worker, and names are looked up again. none keeps the bots inside, also under Compose."`
	AIDecisionTimeout time.Duration `setting:"AI_DECISION_TIMEOUT" default:"5s" help:"How long a worker has for a move before the server's own heuristic makes it."`
	AIMaxInflight     int           `setting:"AI_MAX_INFLIGHT" default:"64" help:"Unanswered requests for each worker. One game has at most one."`
	AIBreakerFailures int           `setting:"AI_BREAKER_FAILURES" default:"5" help:"Failures in a row after which a worker is not asked for the cooldown."`
	AIBreakerCooldown time.Duration `setting:"AI_BREAKER_COOLDOWN" default:"30s" help:"How long a failing worker is left alone."`
}

// Pool sizes a pool of AI workers.
type Pool struct {
	AIAgent        string `setting:"AI_AGENT" default:"search" form:"agent" help:"The agent of a bot for which the host picked none: random, beginner, heuristic, search, master, or the name of a program."`
	AIWorkers      int    `setting:"AI_WORKERS" default:"1" max:"1024" help:"Decisions computed at once by the built-in agents, and processes of each program."`
	AIMaxQueue     int    `setting:"AI_MAX_QUEUE" default:"64" help:"With this many requests waiting or computing, the pool sheds the next."`
	AIDegradeQueue int    `setting:"AI_DEGRADE_QUEUE" default:"8" zero:"" help:"With this many others waiting, the heuristic decides."`
	Programs
}

// Programs names the outside programs that play as agents.
type Programs struct {
	AIPrograms           string        `setting:"AI_PROGRAMS" unset:"none" placeholder:"NAME=COMMAND;..." help:"Programs that play as agents, such as mine=python3 bot.py, with ; between several. A command is split into words and run without a shell."`
	AIProgramLoadTimeout time.Duration `setting:"AI_PROGRAM_LOAD_TIMEOUT" default:"30s" help:"The extra time for a program's first answer, before it is killed."`
}

// Remote describes a node's Proto.Actor endpoint.
type Remote struct {
	RemoteAddr      string `setting:"REMOTE_ADDR" unset:"none for a plain serve, a free port with AI_WORKER_ADDRS, :8090 for worker, :8091 for loadnode" form:"address" help:"Where this node listens for other nodes."`
	RemoteAdvertise string `setting:"REMOTE_ADVERTISE" unset:"this host and the port of REMOTE_ADDR" form:"peer" help:"The host:port at which other nodes reach this one."`
	// AISharedSecret is filled from AISharedSecretFile where the node opens an endpoint.
	AISharedSecret     string `setting:"AI_SHARED_SECRET" unset:"none" secret:"" help:"The same on every node, and required by each that opens an endpoint."`
	AISharedSecretFile string `setting:"AI_SHARED_SECRET_FILE" unset:"none" placeholder:"FILE" help:"Holds the secret when AI_SHARED_SECRET is empty. A missing file is created with a random one."`
	RemoteTLSCert      string `setting:"REMOTE_TLS_CERT" unset:"no TLS" placeholder:"FILE" help:"This node's PEM certificate, for TLS between nodes."`
	RemoteTLSKey       string `setting:"REMOTE_TLS_KEY" unset:"none" placeholder:"FILE" help:"The PEM key of that certificate."`
	RemoteTLSCA        string `setting:"REMOTE_TLS_CA" unset:"none" placeholder:"FILE" help:"The PEM certificate of the authority that signed the other nodes' certificates."`
}

// Cluster names the cluster that a server joins.
type Cluster struct {
	ClusterName string `setting:"CLUSTER_NAME" unset:"none" placeholder:"NAME" help:"With DATABASE_URL and REMOTE_ADDR: join this cluster."`
}
