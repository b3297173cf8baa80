// Package program lets an outside program play as an agent. It reads one JSON line for each decision from
// its standard input, and answers with one. docs/programs.md describes the lines.
//
// Whatever the program does, a call ends within a bound, and a move that it returns is legal. A program
// that breaks the protocol is killed with its children, and started again after a back-off.
package program

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/play/rules"
)

const (
	// lateGrace is how long after its time an answer is still waited for. A program that is only late
	// is not killed, since a restart may have to load a model again.
	lateGrace = 2 * time.Second

	// The first restart is immediate, and each further one waits twice as long.
	shortestBackOff = 250 * time.Millisecond
	longestBackOff  = 30 * time.Second
	// A process that has given this many answers resets the back-off.
	healthyAnswers = 20
)

// ErrDown is the error while a program waits for its restart, and after Close.
var ErrDown = errors.New("the program is not running")

// Options say what to run, and how.
type Options struct {
	Name string
	// Command is the executable and its arguments.
	Command []string
	// Env is the program's whole environment.
	Env []string
	// LoadTimeout is the extra time for a process's first answer.
	LoadTimeout time.Duration
	// ExitTimeout is how long Close lets the program end by itself, after the end of its input.
	ExitTimeout time.Duration
	Log         zerolog.Logger
}

// Runner keeps one process of a program running, and asks it for one move at a time.
// It is safe for concurrent use.
type Runner struct {
	options  Options
	requests chan request
	idle     atomic.Bool
	stop     context.CancelFunc
	stopped  chan struct{}

	// Only the goroutine of supervise uses these. They outlast a restart.
	codec  codec
	stderr *stderrLog
	// failures counts the processes in a row that failed before they had proved healthy.
	failures int
}

type request struct {
	view     *rules.View
	seed     uint64
	timeLeft time.Duration
	reply    chan<- reply
}

type reply struct {
	move rules.Move
	err  error
}

// Start starts the program in the background, so that it has loaded by the time it is asked.
func Start(options Options) *Runner {
	options.Log = options.Log.With().Str("program", options.Name).Logger()
	ctx, stop := context.WithCancel(context.Background())
	r := &Runner{options: options, requests: make(chan request), stop: stop, stopped: make(chan struct{}), stderr: newStderrLog(options.Log)}
	r.idle.Store(true)
	go r.supervise(ctx)
	return r
}

// Idle reports whether a request would go straight to a process that runs, or is being started.
func (r *Runner) Idle() bool { return r.idle.Load() }

// Decide asks for a move within timeLeft. It waits longer than that, until the program has answered or
// has been given up, so a caller with a deadline must not wait for it.
//
// As with any agent, the caller may keep one seed for a whole game.
func (r *Runner) Decide(view *rules.View, seed uint64, timeLeft time.Duration) (rules.Move, error) {
	replies := make(chan reply, 1)
	select {
	case r.requests <- request{view, seed, timeLeft, replies}:
		answer := <-replies
		return answer.move, answer.err
	case <-r.stopped:
		return rules.Move{}, ErrDown
	}
}

// Close ends the program and its children, and returns when they are killed. It may be called twice.
func (r *Runner) Close() {
	r.stop()
	<-r.stopped
}

func (r *Runner) supervise(ctx context.Context) {
	defer close(r.stopped)
	defer r.idle.Store(false)
	for ; ctx.Err() == nil; r.failures++ {
		answers, fault := r.runProcess(ctx)
		if ctx.Err() != nil && errors.Is(fault, ErrDown) {
			return
		}
		wait := backOff(r.failures)
		line := r.options.Log.Error().Str("fault", fault.Error()).Int("answers", answers).Stringer("restart_in", wait)
		if r.stderr.last != "" {
			line.Str("last_stderr", r.stderr.last)
		}
		line.Msg("program failed")
		r.refuseFor(ctx, wait)
	}
}

// backOff is the wait before a restart, after that many earlier failures in a row.
func backOff(failures int) time.Duration {
	if failures == 0 {
		return 0
	}
	return min(shortestBackOff<<min(failures-1, 16), longestBackOff)
}

// restartsAtOnce says that a failure now costs one decision: the next request can wait for the new process.
func (r *Runner) restartsAtOnce() bool { return backOff(r.failures) == 0 }

func (r *Runner) refuseFor(ctx context.Context, wait time.Duration) {
	if wait == 0 {
		return
	}
	r.idle.Store(false)
	for over := time.After(wait); ; {
		select {
		case request := <-r.requests:
			request.reply <- reply{err: ErrDown}
		case <-over:
			return
		case <-ctx.Done():
			return
		}
	}
}

// runProcess is the life of one process. It returns how many moves that made, and why it ended.
func (r *Runner) runProcess(ctx context.Context) (answers int, fault error) {
	r.stderr.last = ""
	p, err := startProcess(r.options.Command, r.options.Env, r.stderr)
	if err != nil {
		return 0, fmt.Errorf("it cannot be started: %w", err)
	}
	defer p.kill()
	defer func() { r.idle.Store(r.restartsAtOnce()) }()
	r.options.Log.Debug().Int("pid", p.cmd.Process.Pid).Msg("program started")
	r.idle.Store(true)
	for {
		select {
		case request := <-r.requests:
			r.idle.Store(false)
			move, err := r.ask(ctx, p, request, answers == 0)
			r.idle.Store(err == nil || r.restartsAtOnce()) // before the reply, since the caller may ask again at once
			request.reply <- reply{move, err}
			if err != nil {
				return answers, err
			}
			if answers++; answers >= healthyAnswers {
				r.failures = 0
			}
			r.stderr.recent.Store(0)
		case line := <-p.lines:
			return answers, fmt.Errorf("it wrote %s without being asked: %s", quote(line), onlyAnswers)
		case err := <-p.faults:
			return answers, err
		case <-ctx.Done():
			p.awaitExit(r.options.ExitTimeout)
			return answers, ErrDown
		}
	}
}

func (r *Runner) ask(ctx context.Context, p *process, request request, first bool) (rules.Move, error) {
	question, err := r.codec.encode(request.view, request.seed, request.timeLeft)
	if err != nil {
		return rules.Move{}, err
	}
	if err := p.send(question); err != nil {
		return rules.Move{}, err
	}
	patience := request.timeLeft + lateGrace
	if first {
		patience = request.timeLeft + r.options.LoadTimeout
	}
	asked, timeout := time.Now(), time.NewTimer(patience)
	defer timeout.Stop()
	select {
	case line := <-p.lines:
		if took := time.Since(asked); took > request.timeLeft+request.timeLeft/4 && !first {
			r.options.Log.Warn().Stringer("took", took).Int64("time_left_ms", request.timeLeft.Milliseconds()).Msg("program answered after time_left_ms")
		}
		return r.codec.decode(line, request.view)
	case err := <-p.faults:
		return rules.Move{}, err
	case <-timeout.C:
		return rules.Move{}, silence(patience, first)
	case <-ctx.Done():
		return rules.Move{}, ErrDown
	}
}

func silence(waited time.Duration, first bool) error {
	cure := "answer within time_left_ms"
	if first {
		cure = "if it needs longer to load, raise AI_PROGRAM_LOAD_TIMEOUT"
	}
	return fmt.Errorf("it gave no answer in %v: end each answer with a newline and flush it, and %s", waited.Round(100*time.Millisecond), cure)
}
