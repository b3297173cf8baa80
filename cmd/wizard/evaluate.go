package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/wizard/wizard/internal/app/evaluate"
	"github.com/wizard/wizard/internal/bots/program"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/play/rules"
)

type evaluateCmd struct {
	Agents []string `required:"" placeholder:"A,B,C,D" help:"One agent for each of 3 to 6 seats: random, beginner, heuristic, search, master, a name from AI_PROGRAMS, or the yardsticks simple and random_bidder."`
	Games  int      `required:"" placeholder:"N" help:"Games to play, rotations of the seats included."`
	Seed   uint64   `default:"1" placeholder:"S" help:"The same seed gives the same games. Default: 1."`
	JSON   bool     `name:"json" help:"Print the report as JSON."`
	Record string   `placeholder:"FILE" help:"Write every game to this file, as replay reads it."`

	config.Evaluate `group:"Programs"`

	Rounds     int  `group:"House rules" placeholder:"N" help:"Stop after this many rounds."`
	Quick      bool `group:"House rules" help:"Play every second hand size only."`
	UnevenBids bool `group:"House rules" help:"The dealer may not make the bids add up."`
	HiddenBids bool `group:"House rules" help:"Bids stay secret until all are in."`

	SecretBids   bool     `group:"Variants" help:"Bids stay secret until the round is scored."`
	Canadian     bool     `group:"Variants" help:"In the last round, a dealer who leads alone may not make the bids add up."`
	Forehead     bool     `group:"Variants" help:"In a round of one card, each seat bids seeing every card but its own."`
	Tournament   bool     `group:"Variants" help:"Ten rounds, and exact bids decide between equal totals."`
	SpecialCards []string `group:"Variants" placeholder:"CARD" help:"Add these cards: all, or some of dragon, fairy, bomb, werewolf, juggler, cloud and shapeshifter."`
}

func (c *evaluateCmd) options() (rules.Options, error) {
	options := rules.Options{
		Rounds: c.Rounds, Quick: c.Quick, UnevenBids: c.UnevenBids, HiddenBids: c.HiddenBids,
		SecretBids: c.SecretBids, Canadian: c.Canadian, Forehead: c.Forehead, Tournament: c.Tournament,
	}
	for name := range strings.FieldsSeq(strings.ToLower(strings.Join(c.SpecialCards, " "))) {
		switch card, _ := rules.ParseCard(name); {
		case name == "all":
			options.Specials = rules.AllSpecials
		case card.Special() && card == card.Held():
			options.Specials = options.Specials.With(card)
		default:
			return options, fmt.Errorf("--special-cards: unknown card %.24q: choose all, or from %s", name, rules.AllSpecials)
		}
	}
	return options, nil
}

func (c *evaluateCmd) Run(ctx context.Context) error {
	plan, err := c.plan()
	if err != nil {
		return usageError{err}
	}
	if rotations := plan.Rotations(); c.Games%rotations != 0 {
		fmt.Fprintf(os.Stderr, "wizard: the last deals are not played from every seat, since --games is not a multiple of %d\n", rotations)
	}
	report, err := c.playAndRecord(ctx, plan)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	} else if err != nil {
		return err
	}
	if c.JSON {
		err = json.NewEncoder(os.Stdout).Encode(report)
	} else {
		err = report.WriteTables(os.Stdout)
	}
	return cmp.Or(err, checkFallbacks(report))
}

func (c *evaluateCmd) playAndRecord(ctx context.Context, plan evaluate.Plan) (*evaluate.Report, error) {
	if c.Record == "" {
		return playWithProgressBar(ctx, plan)
	}
	file, err := os.Create(c.Record)
	if err != nil {
		return nil, fmt.Errorf("--record: %w", err)
	}
	plan.Record = file
	report, err := playWithProgressBar(ctx, plan)
	return report, errors.Join(err, file.Close())
}

func playWithProgressBar(ctx context.Context, plan evaluate.Plan) (*evaluate.Report, error) {
	bar := progressbar.NewOptions(plan.Games, progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription("games"), progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	defer func() { _ = bar.Clear() }()
	return evaluate.Run(ctx, plan, func() { _ = bar.Add(1) })
}

// checkFallbacks warns of each program that failed. If one did so for most of its moves the run has
// failed, so that a script does not go on to train on the heuristic's games.
func checkFallbacks(report *evaluate.Report) (err error) {
	for _, a := range report.Agents {
		if a.Fallbacks > 0 {
			fmt.Fprintf(os.Stderr, "wizard: the figures of %s are not its own: it failed, and the heuristic made %d of its %d moves\n",
				a.Name, a.Fallbacks, a.Decisions)
		}
		if a.Fallbacks > a.Decisions/2 {
			err = fmt.Errorf(`%s hardly played: the "program failed" lines above say why`, a.Name)
		}
	}
	return err
}

func (c *evaluateCmd) plan() (evaluate.Plan, error) {
	plan := evaluate.Plan{
		Games: c.Games, Seed: c.Seed, TimeLeft: c.AIDecisionTimeout, Log: logging.New(config.Log{LogFormat: "console"}, os.Stderr),
	}
	var err error
	if plan.Options, err = c.options(); err != nil {
		return plan, err
	}
	if c.Record == "-" {
		return plan, errors.New("--record needs the name of a file, since standard output has the report")
	}
	for _, name := range c.Agents {
		entrant, err := c.entrant(strings.ToLower(strings.TrimSpace(name)))
		if err != nil {
			return plan, err
		}
		plan.Seats = append(plan.Seats, entrant)
	}
	plan.Programs = c.seatedPrograms(&plan)
	return plan, plan.Validate()
}

func (c *evaluateCmd) entrant(name string) (evaluate.Entrant, error) {
	if i := slices.Index(c.ProgramNames(), name); i >= 0 {
		if _, err := exec.LookPath(c.ProgramList()[i].Command[0]); err != nil {
			return evaluate.Entrant{}, fmt.Errorf("AI_PROGRAMS: %s cannot be started: %w", name, err)
		}
		return evaluate.Entrant{Name: name}, nil
	}
	entrant, err := evaluate.ByName(name)
	if err != nil {
		return entrant, fmt.Errorf("--agents: %w, or from AI_PROGRAMS (%s)", err, cmp.Or(strings.Join(c.ProgramNames(), ", "), "not set"))
	}
	return entrant, nil
}

// programExitTime is long enough for a program to save what it has learnt.
const programExitTime = 10 * time.Second

// seatedPrograms leaves out the programs of AI_PROGRAMS that do not play, so that they are not started.
func (c *evaluateCmd) seatedPrograms(plan *evaluate.Plan) (programs []program.Options) {
	for _, p := range c.ProgramList() {
		if slices.Contains(plan.Seats, evaluate.Entrant{Name: p.Name}) {
			programs = append(programs, program.Options{
				Name: p.Name, Command: p.Command, Env: config.ProgramEnv(os.Environ()), Log: plan.Log,
				LoadTimeout: c.AIProgramLoadTimeout, ExitTimeout: programExitTime,
			})
		}
	}
	return programs
}
