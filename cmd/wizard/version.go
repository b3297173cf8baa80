package main

import (
	"fmt"
	"runtime"

	"github.com/wizard/wizard/internal/ops/version"
)

type versionCmd struct{}

func (versionCmd) Run() error {
	_, err := fmt.Printf("wizard %s (%s, %s/%s)\n", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
