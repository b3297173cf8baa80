//go:build unix && !linux

package gateway

import "syscall"

// nonBlocking is a socket's descriptor.
type nonBlocking uintptr

func (fd nonBlocking) write(p []byte) (int, syscall.Errno) { return result(syscall.Write(int(fd), p)) }

func (fd nonBlocking) read(p []byte) (int, syscall.Errno) { return result(syscall.Read(int(fd), p)) }

func result(n int, err error) (int, syscall.Errno) {
	errno, _ := err.(syscall.Errno) //nolint:errorlint // package syscall does not wrap
	return n, errno
}
