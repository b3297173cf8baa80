//go:build unix

package server

import "syscall"

// openFileLimit is the limit in force. Go has already raised it as far as the process may.
func openFileLimit() (limit uint64, known bool) {
	var files syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files)
	return uint64(files.Cur), err == nil //nolint:unconvert // it is signed on FreeBSD
}
