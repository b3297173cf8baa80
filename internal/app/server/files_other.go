//go:build !unix

package server

func openFileLimit() (limit uint64, known bool) { return 0, false }
