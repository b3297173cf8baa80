package storetest

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// unprivileged makes a command one that PostgreSQL, which refuses root, will run as, and that does not
// outlive a test that is killed.
func unprivileged(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(cmd.Dir, nobody, nobody)
}
