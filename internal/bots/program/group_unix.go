//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// watchdogScript waits for the end of its input, which comes when this process dies in any way, and then
// kills its own process group. The kernel's parent-death signal would miss the program's children.
const watchdogScript = `trap '' HUP INT TERM; read -r _; kill -s KILL 0`

// group is a process group: a program, its descendants, and a watchdog.
type group struct {
	id       int
	watchdog *exec.Cmd // nil on a system without a shell, such as a bare container
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	g := &group{watchdog: startWatchdog()}
	if g.watchdog != nil {
		g.id = g.watchdog.Process.Pid
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if err := cmd.Start(); err != nil {
		g.kill()
		return nil, err
	}
	if g.watchdog == nil {
		g.id = cmd.Process.Pid
	}
	return g, nil
}

func startWatchdog() *exec.Cmd {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.Env, watchdog.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	// The command keeps our end of the pipe open until Wait.
	if _, err := watchdog.StdinPipe(); err != nil || watchdog.Start() != nil {
		return nil
	}
	return watchdog
}

func (g *group) kill() {
	if g.id != 0 {
		_ = syscall.Kill(-g.id, syscall.SIGKILL) // fails only if all have ended
	}
	if g.watchdog != nil {
		_ = g.watchdog.Wait() // only now can the group's id go to another process
	}
}
