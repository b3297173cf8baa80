package program

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	// longestAnswer leaves room for keys of the program's own: an answer needs under 100 bytes.
	longestAnswer = 64 << 10
	// mostBlankLines may come between two answers. Without a bound they would be a flood that nothing notices.
	mostBlankLines = 16
	// drainTime is how long output is still read after the process has ended. Only a child that has
	// kept a pipe open makes it run out.
	drainTime = time.Second
)

// process is one run of a program. Each pipe has a goroutine, so nothing that the program does or
// leaves undone blocks the process's user.
type process struct {
	// lines has each line of standard output. It is unbuffered, so that an answer arrives before the exit after it.
	lines chan []byte
	// faults has the first reason why the process is of no more use.
	faults chan error

	cmd                   *exec.Cmd
	group                 *group
	stdin, stdout, stderr *os.File // our ends
	input                 chan []byte

	exited, killed, stderrRead chan struct{}
	pipes                      sync.WaitGroup
}

func startProcess(command, env []string, log *stderrLog) (*process, error) {
	p := &process{
		lines: make(chan []byte), faults: make(chan error, 1), input: make(chan []byte, 1),
		exited: make(chan struct{}), killed: make(chan struct{}), stderrRead: make(chan struct{}),
		cmd: exec.Command(command[0], command[1:]...),
	}
	// The pipes of exec.Cmd would not do: Wait closes them while the last words are still unread.
	var stdin, stdout, stderr *os.File
	var errs [3]error
	stdin, p.stdin, errs[0] = os.Pipe()
	p.stdout, stdout, errs[1] = os.Pipe()
	p.stderr, stderr, errs[2] = os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	p.cmd.Env, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = env, stdin, stdout, stderr

	err := errors.Join(errs[:]...)
	if err == nil {
		p.group, err = startGroup(p.cmd)
	}
	if err != nil {
		closeAll(p.stdin, p.stdout, p.stderr)
		return nil, err
	}
	p.pipes.Go(p.writeInput)
	p.pipes.Go(p.readOutput)
	go p.watchExit()
	p.pipes.Go(func() {
		defer close(p.stderrRead)
		if err := log.copy(p.stderr); err != nil {
			p.fail(err)
		}
	})
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a nil or closed file only gives an error
	}
}

// send queues a line for standard input.
func (p *process) send(line []byte) error {
	select {
	case p.input <- line:
		return nil
	default:
		return errors.New("it answers without reading: read one line from standard input for each answer")
	}
}

func (p *process) writeInput() {
	for {
		select {
		case line := <-p.input:
			_, _ = p.stdin.Write(line) // a program that has closed its input shows as an exit, or as silence
		case <-p.killed:
			return
		}
	}
}

func (p *process) readOutput() {
	lines := bufio.NewScanner(p.stdout)
	lines.Buffer(nil, longestAnswer)
	for blanks := 0; lines.Scan(); {
		// Windows programs may begin with a byte-order mark.
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if blanks++; len(line) == 0 && blanks <= mostBlankLines {
			continue
		}
		blanks = 0
		select {
		case p.lines <- bytes.Clone(line):
		case <-p.killed:
			return
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		p.fail(fmt.Errorf("it flooded standard output with a line of more than %d KiB: %s", longestAnswer>>10, onlyAnswers))
		return
	}
	if within(drainTime, p.exited) {
		p.fail(p.exitFault())
	} else {
		p.fail(errors.New("it closed its standard output: " + keepRunning))
	}
}

// watchExit reports an exit that readOutput cannot see, because a child holds standard output open.
func (p *process) watchExit() {
	_ = p.cmd.Wait() // ProcessState says the same
	close(p.exited)
	if !within(drainTime, p.killed) {
		p.fail(p.exitFault())
	}
}

const keepRunning = "it must keep running, and answer line after line until its input ends"

func (p *process) exitFault() error {
	if p.cmd.ProcessState != nil && p.cmd.ProcessState.Success() {
		return errors.New("it exited: " + keepRunning)
	}
	return fmt.Errorf("it crashed (%v): its standard error may say why", p.cmd.ProcessState)
}

func (p *process) fail(fault error) {
	select {
	case p.faults <- fault:
	default:
	}
}

// awaitExit ends the program's input, and gives it time to save what it has learnt.
func (p *process) awaitExit(limit time.Duration) {
	closeAll(p.stdin)
	within(limit, p.exited)
}

// kill ends the process and its children, and frees all that it held.
func (p *process) kill() {
	close(p.killed)
	p.group.kill()
	_ = p.cmd.Process.Kill() // it may have left the group
	within(drainTime, p.stderrRead)
	closeAll(p.stdin, p.stdout, p.stderr)
	p.pipes.Wait()
	within(drainTime, p.exited) // the kernel may take longer, as when a driver hangs
}

// within reports whether done is closed before the limit.
func within(limit time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
