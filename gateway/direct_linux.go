package gateway

import (
	"syscall"
	"unsafe"
)

// nonBlocking is a socket's descriptor, which is read and written without telling Go's scheduler.
//
// Telling it wakes its monitor thread, which on a server that is mostly idle costs more than the call.
// In three alternating pairs of the benchmark's case "paced", a move took 398 to 414 µs of CPU this way,
// and 442 to 496 µs with the plain calls of direct_bsd.go.
type nonBlocking uintptr

func (fd nonBlocking) write(p []byte) (int, syscall.Errno) { return fd.call(syscall.SYS_WRITE, p) }

func (fd nonBlocking) read(p []byte) (int, syscall.Errno) { return fd.call(syscall.SYS_READ, p) }

func (fd nonBlocking) call(number uintptr, p []byte) (int, syscall.Errno) {
	n, _, errno := syscall.RawSyscall(number, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
	return int(n), errno
}
