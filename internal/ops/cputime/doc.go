// Package cputime reads the processor time of a thread. Its caller stays on one with runtime.LockOSThread.
package cputime
