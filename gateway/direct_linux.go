package gateway

import (
	"syscall"
	"unsafe"
)

// A socket never blocks, so the scheduler need not hear of these calls. Telling it wakes its monitor
// thread, which on a server that is mostly idle costs more than the call.

func writeNow(fd uintptr, p []byte) (int, syscall.Errno) { return callNow(syscall.SYS_WRITE, fd, p) }

func readNow(fd uintptr, p []byte) (int, syscall.Errno) { return callNow(syscall.SYS_READ, fd, p) }

func callNow(call, fd uintptr, p []byte) (int, syscall.Errno) {
	n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
	return int(n), errno
}
