// Package version says which build this is.
package version

import (
	"runtime/debug"
	"sync"
)

// release is set with -ldflags -X where a build has no repository to ask, as in the image.
var release string

// String returns the module's version, which the Go tool derives from the
// repository's tag or commit, or "dev" if there is none.
func String() string { return find() }

var find = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
})
