// Command wizard is the Wizard game server and its tools.
//
// Each command is a struct in a file of its own, with a method Run. Run may ask
// for a context.Context, which the first SIGTERM or SIGINT cancels.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/alecthomas/kong"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/protect/load"
)

type commands struct {
	Serve  serveCmd  `cmd:"" help:"Run the game server, with the browser client, the bots and the storage inside."`
	Worker workerCmd `cmd:"" help:"Run a node that computes the moves of bots for servers."`

	Replay   replayCmd   `cmd:"" help:"Play the record of a game through the rules."`
	Review   reviewCmd   `cmd:"" help:"Have the coach judge one seat's moves in the record of a game."`
	Evaluate evaluateCmd `cmd:"" help:"Play agents against each other, and measure them."`

	Loadtest loadtestCmd `cmd:"" help:"Play many games against a server, and report what the players saw."`
	Loadnode loadnodeCmd `cmd:"" help:"Run a node on which loadtest --nodes spawns its players."`

	Admin  adminCmd  `cmd:"" help:"Look into the running server, moderate it, change a limit, drain it, back it up."`
	Health healthCmd `cmd:"" help:"Ask the local server or worker whether it is alive."`

	CopyDatabase copyDatabaseCmd `cmd:"" help:"Copy the SQLite database into PostgreSQL, while the server is stopped."`

	Version versionCmd `cmd:"" help:"Print the version."`
}

const description = `A server for the card game Wizard, on which a game that has been dealt gets finished.

Start with "wizard serve" and open http://localhost:8080. Every setting is both a flag and an environment variable.`

// Scripts rely on these statuses. Go's runtime also exits with 2, after a crash, so a supervisor must
// not take that status for a reason to stay down.
const (
	exitFailure = 1
	exitUsage   = 2
)

// usageError marks a command's error as wrong usage, for exit status 2.
type usageError struct{ error }

func main() {
	err := run(os.Args[1:])
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "wizard:", strings.Join(strings.Fields(err.Error()), " "))
	if errors.As(err, new(usageError)) || errors.As(err, new(*config.Error)) {
		os.Exit(exitUsage)
	}
	os.Exit(exitFailure)
}

func run(args []string) error {
	var flags config.Flags
	parser, err := kong.New(&commands{}, kong.Name("wizard"), kong.Description(description), flags.Option(),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, WrapUpperBound: 120}))
	if err != nil {
		return err
	}
	command, err := parser.Parse(spellOut(args))
	if wrong, ok := errors.AsType[*kong.ParseError](err); ok && (len(args) == 0 || slices.Equal(args, []string{"admin"})) {
		parser.Stdout = os.Stderr
		_ = wrong.Context.PrintUsage(false)
		return usageError{errors.New("name one of these commands")}
	}
	if err != nil {
		return usageError{fmt.Errorf("%w (see --help)", err)}
	}
	if err := flags.Load(command, os.Getenv); err != nil {
		return err
	}
	fitThreads()
	fitMemory()
	command.BindTo(untilSignal(), (*context.Context)(nil))
	return command.Run()
}

// spellOut accepts the other ways in which people ask for the help and the version.
func spellOut(args []string) []string {
	switch {
	case len(args) > 0 && args[0] == "help":
		return append(args[1:], "--help")
	case len(args) == 1 && args[0] == "--version":
		return []string{"version"}
	}
	return args
}

// fitThreads gives a quota of one core or less one thread, unless GOMAXPROCS is set. The runtime fits
// larger quotas itself, but never goes below two threads, which then spend the quota on waking each other.
func fitThreads() {
	if os.Getenv("GOMAXPROCS") == "" && load.Cores() <= 1 {
		runtime.GOMAXPROCS(1)
	}
}

// fitMemory holds the garbage collector to 0.8 of the cgroup's memory, unless GOMEMLIMIT is set.
func fitMemory() {
	// An error means that there is no cgroup, and so nothing to fit.
	_, _ = memlimit.Set(memlimit.WithRatio(0.8), memlimit.WithProvider(memlimit.FromCgroup),
		memlimit.WithLogger(slog.New(slog.DiscardHandler)))
}

// untilSignal returns a context that the first signal cancels. The second ends the process.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		<-signals
		os.Exit(exitFailure)
	}()
	return ctx
}
