package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
)

type loadtestCmd struct {
	URL      string   `name:"url" required:"" help:"The server's page or websocket, such as http://localhost:8080."`
	Games    int      `required:"" placeholder:"N" help:"Four-seat games to keep running."`
	Humans   int      `default:"1" help:"Scripted players in each game. Bots take the other seats."`
	Think    duration `default:"1.5s" help:"A player's mean time for a move, from half to one and a half times this."`
	Ramp     duration `default:"5s" help:"The time over which the games start."`
	Duration duration `default:"30s" help:"How long the run lasts after the ramp."`
	Scenario string   `default:"steady" help:"steady, overload, storm, reconnect or flood."`
	Crowd    int      `placeholder:"N" help:"Games offered in an overload (ten times --games), sockets in a storm (1000), or clients that flood (1)."`
	Nodes    []string `placeholder:"HOST:PORT" help:"Load nodes on which the players run. Of several, the last makes the scenario's crowd."`

	Agent          string   `placeholder:"NAME" help:"The bots' agent: one that is built in, or a program of the server's. Default: the server's."`
	Rounds         int      `placeholder:"N" help:"End each game after this many rounds. Default: all 15."`
	Fresh          bool     `help:"Follow a finished game with new players on new sockets, instead of a rematch."`
	Encoding       string   `default:"binary" enum:"binary,json" help:"What the players speak: binary or json."`
	From           string   `placeholder:"RANGE" help:"Source addresses of this machine, one for each game in turn, such as 127.1.0.0/16."`
	CrowdFrom      string   `placeholder:"RANGE" help:"The same for the crowd."`
	Patience       duration `default:"60s" help:"How long a player waits for the server before that is an error."`
	Ping           duration `default:"2.5s" help:"The silence after which a player pings, as the browser does. 0 is never."`
	CreatePassword string   `env:"CREATE_PASSWORD" placeholder:"TEXT" help:"The server's password for creating a lobby."`

	MaxP99     *latency `name:"max-p99" placeholder:"TIME" group:"Thresholds" help:"Fail if the 99th percentile of the latency is longer, such as 50ms."`
	MinGames   *int64   `placeholder:"N" group:"Thresholds" help:"Fail if fewer games were started."`
	MaxRefused *int64   `placeholder:"N" group:"Thresholds" help:"Fail if more games were refused at least once."`

	Compare string `placeholder:"FILE" help:"Set the result beside that of an earlier run, saved with --json."`
	JSON    bool   `name:"json" help:"Print the result as JSON."`
	Report  string `placeholder:"FILE" help:"Write the result as one HTML page with plots."`

	config.Remote `group:"With --nodes"`
	config.Log    `group:"Logs"`
}

// duration is read as the settings' durations are.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	value, ok := config.ParseDuration(string(text))
	if !ok {
		return fmt.Errorf("%q is no duration such as 0.8, 800ms or 30m", text)
	}
	*d = duration(value)
	return nil
}

// latency is a duration that people think of in milliseconds. If a plain 50 were read as seconds, as in
// every other duration, the threshold would never be missed.
type latency duration

func (l *latency) UnmarshalText(text []byte) error {
	if seconds, err := strconv.ParseFloat(string(text), 64); err == nil && seconds >= 10 {
		return fmt.Errorf("%s needs a unit: write %[1]sms or %[1]ss", text)
	}
	return (*duration)(l).UnmarshalText(text)
}

func (c *loadtestCmd) Run(ctx context.Context) error {
	options := loadtest.Options{
		URL: c.URL, Scenario: strings.ToLower(c.Scenario), Games: c.Games, Crowd: c.Crowd, Humans: c.Humans, Agent: strings.ToLower(c.Agent),
		Rounds: c.Rounds, JSON: c.Encoding == "json", Fresh: c.Fresh, Password: c.CreatePassword, From: c.From, CrowdFrom: c.CrowdFrom,
		Think: time.Duration(c.Think), Ramp: time.Duration(c.Ramp), Duration: time.Duration(c.Duration),
		Patience: time.Duration(c.Patience), Ping: time.Duration(c.Ping), Nodes: c.Nodes,
		Thresholds: loadtest.Thresholds{MaxP99: (*time.Duration)(c.MaxP99), MinGames: c.MinGames, MaxRefused: c.MaxRefused},
	}
	if err := errors.Join(c.prepareRemote(), options.Validate()); err != nil {
		return usageError{err}
	}
	// A report that cannot be written should not cost a run, nor a run that cannot begin the last report.
	if err := checkWritable(c.Report); err != nil {
		return err
	}
	earlier, err := readEarlierRun(c.Compare)
	if err != nil {
		return err
	}
	collectRarely()
	log := logging.New(c.Log, os.Stderr)
	if log.GetLevel() == zerolog.InfoLevel {
		log = log.Level(zerolog.WarnLevel) // the progress line says the rest
	}
	progress := &loadtest.Progress{Out: os.Stderr, Terminal: isatty.IsTerminal(os.Stderr.Fd()), Total: options.Ramp + options.Duration}
	report, err := loadtest.Run(ctx, options, loadtest.Surroundings{Remote: c.Remote, Log: log, Progress: progress.Show})
	progress.Clear()
	if err != nil {
		return err
	}
	if earlier != nil {
		report.CompareWith(earlier)
	}
	return c.conclude(report)
}

// readEarlierRun returns nil without a name.
func readEarlierRun(name string) (*loadtest.Report, error) {
	if name == "" {
		return nil, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("--compare: %w", err)
	}
	defer file.Close()
	earlier, err := loadtest.ReadReport(file)
	if err != nil {
		return nil, fmt.Errorf("--compare %s: %w", name, err)
	}
	return earlier, nil
}

// prepareRemote gives the coordinator the endpoint on which its nodes answer.
func (c *loadtestCmd) prepareRemote() error {
	if len(c.Nodes) == 0 {
		return nil
	}
	var hosts []string
	for i, node := range c.Nodes {
		c.Nodes[i] = strings.TrimSpace(node)
		host, port, err := net.SplitHostPort(c.Nodes[i])
		if err != nil || host == "" || port == "" {
			return fmt.Errorf("--nodes: %q is not host:port", node)
		}
		hosts = append(hosts, host)
	}
	own := "127.0.0.1:0"
	if slices.ContainsFunc(hosts, func(host string) bool { return host != "localhost" && !net.ParseIP(host).IsLoopback() }) {
		own = ":0"
	}
	c.RemoteAddr = cmp.Or(c.RemoteAddr, own)
	return c.Prepare()
}

func checkWritable(name string) error {
	if name == "" {
		return nil
	}
	_, missing := os.Stat(name)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	if err = file.Close(); err == nil && missing != nil {
		err = os.Remove(name)
	}
	return err
}

func (c *loadtestCmd) conclude(report *loadtest.Report) error {
	var err error
	if c.JSON {
		err = json.NewEncoder(os.Stdout).Encode(report)
	} else {
		err = report.WriteText(os.Stdout)
	}
	if c.Report != "" {
		var page strings.Builder
		err = errors.Join(err, report.WriteHTML(&page), os.WriteFile(c.Report, []byte(page.String()), 0o644))
	}
	if err == nil && !report.Verdict.Passed {
		return errors.New(strings.Join(report.Verdict.Missed, "; "))
	}
	return err
}

// collectRarely spends memory on fewer pauses, which would be measured as the server's latency.
func collectRarely() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}

type loadnodeCmd struct{ config.LoadNode }

func (c *loadnodeCmd) Run(ctx context.Context) error {
	collectRarely()
	return loadtest.ServeNode(ctx, c.Remote, serviceLog(c.Log))
}
