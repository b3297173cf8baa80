// Package loadtest plays real games against a server over real websockets, and reports what the
// players saw.
//
// A coordinator (Run) shares the games among nodes, in its own process or on others (ServeNode). On
// each node a crew actor spawns a player actor for every scripted seat, and sends the coordinator one
// tick of counts and histograms a second. Every run ends by itself, with or without its coordinator.
package loadtest

import (
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
)

// The scenarios. In all but Steady, the first third of the duration is quiet and the rest disturbed.
const (
	Steady    = "steady"
	Overload  = "overload"  // a crowd of further games is offered
	Storm     = "storm"     // a crowd of sockets connects, hangs up and connects again
	Reconnect = "reconnect" // every player loses its socket at the same moment
	Flood     = "flood"     // a client sends as fast as it can
)

const (
	seats      = 4
	maxGames   = 1_000_000
	maxRounds  = 15
	longestRun = 24 * time.Hour
)

// Options describe a run.
type Options struct {
	// URL is the server's page or its websocket.
	URL      string
	Scenario string
	Games    int
	// Crowd is the size of the disturbance. 0 is the scenario's default.
	Crowd  int
	Humans int
	// Agent plays the other seats. Empty leaves it to the server.
	Agent string
	// Rounds ends games early. 0 plays them all.
	Rounds int
	JSON   bool
	// Fresh follows a finished game with new players on new sockets, instead of a rematch.
	Fresh    bool
	Password string
	// From and CrowdFrom are ranges of source addresses: each game or socket of the crowd takes the next.
	From, CrowdFrom       string
	Think, Ramp, Duration time.Duration
	// Patience is how long a player waits for the server before it counts an error.
	Patience time.Duration
	// Ping is the silence after which a player pings. 0 is never.
	Ping time.Duration
	// Nodes are the addresses of load nodes. Without any, the players run in this process.
	Nodes []string

	Thresholds
}

// Validate says what is wrong with the options, in the words of the command line.
func (o Options) Validate() error {
	for i, node := range o.Nodes {
		if slices.Contains(o.Nodes[:i], node) {
			return fmt.Errorf("--nodes names %s twice", node)
		}
	}
	if o.Games < 1 || o.Games > maxGames || o.Crowd < 0 || o.Crowd > maxGames {
		return fmt.Errorf("--games must be from 1 to %d, and --crowd no larger", maxGames)
	}
	if o.Humans < 1 || o.Humans > seats || o.Rounds < 0 || o.Rounds > maxRounds {
		return fmt.Errorf("--humans must be from 1 to %d, and --rounds from 0 to %d", seats, maxRounds)
	}
	if o.MinGames != nil && *o.MinGames < 0 || o.MaxRefused != nil && *o.MaxRefused < 0 {
		return errors.New("--min-games and --max-refused must not be negative")
	}
	_, err := readPlan(o.plans()[0])
	return err
}

func (o Options) crowd() int {
	switch {
	case o.Scenario == Steady || o.Scenario == Reconnect:
		return 0
	case o.Crowd > 0:
		return o.Crowd
	case o.Scenario == Overload:
		return min(10*o.Games, maxGames)
	case o.Scenario == Storm:
		return 1000
	}
	return 1
}

// plans shares the run among its nodes. Of several nodes the last makes the disturbance and nothing
// else, so that the effort of making it is not measured as the server's latency.
func (o Options) plans() []*messages.LoadtestPlan {
	plans := make([]*messages.LoadtestPlan, max(1, len(o.Nodes)))
	playing := len(plans)
	if o.crowd() > 0 && playing > 1 {
		playing--
	}
	shared := 0
	for i := range plans {
		games := 0
		if i < playing {
			games = (o.Games - shared + playing - i - 1) / (playing - i)
		}
		plans[i] = &messages.LoadtestPlan{
			Url: o.URL, Scenario: o.Scenario, Games: int32(games), FirstGame: int32(shared),
			Humans: int32(o.Humans), Agent: o.Agent, Rounds: int32(o.Rounds), Json: o.JSON, Fresh: o.Fresh,
			Password: o.Password, From: o.From, CrowdFrom: o.CrowdFrom, ThinkMs: o.Think.Milliseconds(),
			RampMs: o.Ramp.Milliseconds(), DurationMs: o.Duration.Milliseconds(), PatienceMs: o.Patience.Milliseconds(),
			PingMs: o.Ping.Milliseconds(),
		}
		shared += games
	}
	plans[len(plans)-1].Crowd = int32(o.crowd())
	return plans
}

// plan is a LoadtestPlan that has been checked.
type plan struct {
	*messages.LoadtestPlan
	schedule
	target          *url.URL // the websocket
	from, crowdFrom sources
	think, patience time.Duration
}

// readPlan trusts nothing, since a node gets its plan over the network.
func readPlan(m *messages.LoadtestPlan) (*plan, error) {
	within := func(ms, least int64) bool { return ms >= least && ms <= longestRun.Milliseconds() }
	switch {
	case !slices.Contains([]string{Steady, Overload, Storm, Reconnect, Flood}, m.Scenario):
		return nil, errors.New("--scenario must be steady, overload, storm, reconnect or flood")
	case m.Agent != "" && !config.IsAgentName(m.Agent):
		// Only the server knows its programs, and it refuses a name that it lacks.
		return nil, fmt.Errorf("--agent must be one of %s, or the name of one of the server's programs", strings.Join(agent.Names(), ", "))
	case !within(m.DurationMs, 1) || !within(m.PatienceMs, 1):
		return nil, errors.New("--duration and --patience must be from 1ms to 24h")
	case !within(m.RampMs, 0) || !within(m.ThinkMs, 0) || !within(m.PingMs, 0):
		return nil, errors.New("--ramp, --think and --ping must be from 0 to 24h")
	case min(m.Games, m.FirstGame, m.Crowd) < 0 || max(m.Games, m.FirstGame, m.Crowd) > maxGames || m.Humans < 1 || m.Humans > seats:
		return nil, errors.New("the number of games or players is out of range")
	}
	p := &plan{LoadtestPlan: m, think: millis(m.ThinkMs), patience: millis(m.PatienceMs)}
	p.schedule = newSchedule(m.Scenario, millis(m.RampMs), millis(m.DurationMs))
	var errs [3]error
	p.target, errs[0] = socketURL(m.Url)
	p.from, errs[1] = parseSources("--from", m.From)
	p.crowdFrom, errs[2] = parseSources("--crowd-from", m.CrowdFrom)
	return p, errors.Join(errs[:]...)
}

func millis[N int32 | int64](n N) time.Duration { return time.Duration(n) * time.Millisecond }

// socketURL accepts the address of the server's page or of its websocket.
func socketURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	schemes := map[string]string{"http": "ws", "ws": "ws", "https": "wss", "wss": "wss"}
	if err != nil || schemes[u.Scheme] == "" || u.Hostname() == "" || u.User != nil {
		return nil, errors.New("--url must look like http://localhost:8080 or wss://example.org/wizard/ws")
	}
	path := strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/ws") + "/ws"
	return &url.URL{Scheme: schemes[u.Scheme], Host: u.Host, Path: path}, nil
}

// sources is a range of source addresses. The zero value leaves the choice to the system.
type sources struct{ prefix netip.Prefix }

func parseSources(flag, text string) (sources, error) {
	if text == "" {
		return sources{}, nil
	}
	if addr, err := netip.ParseAddr(text); err == nil {
		return sources{netip.PrefixFrom(addr, addr.BitLen())}, nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return sources{}, fmt.Errorf("%s must be an address of this machine or a range of them, such as 127.1.0.0/16", flag)
	}
	return sources{prefix.Masked()}, nil
}

// pick goes round the range, leaving out its first and last address as a network does.
func (s sources) pick(n int) netip.Addr {
	first := s.prefix.Addr()
	spare := min(first.BitLen()-s.prefix.Bits(), 24)
	if !s.prefix.IsValid() || spare < 2 {
		return first
	}
	number := new(big.Int).SetBytes(first.AsSlice())
	number.Add(number, big.NewInt(int64(1+n%(1<<spare-2))))
	addr, _ := netip.AddrFromSlice(number.FillBytes(make([]byte, first.BitLen()/8)))
	return addr
}
