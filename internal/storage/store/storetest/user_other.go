//go:build !linux

package storetest

import "os/exec"

func unprivileged(*exec.Cmd) error { return nil }
