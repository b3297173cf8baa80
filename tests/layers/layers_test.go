// Package layers holds the folders to the layers that docs/architecture.md describes. It leaves tests out,
// which may import anything.
package layers

import (
	"go/ast"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/wizard/wizard/"

// mayImport lists for each layer the folders outside it that it may import, lowest layer first. A package
// belongs to the innermost folder that is listed.
var mayImport = map[string]string{
	"messages":               "",
	"web":                    "",
	"internal/protect/limit": "",
	"internal/play":          "messages internal/protect/limit",
	"internal/ops":           "messages",
	"internal/protect":       "messages internal/protect/limit internal/ops",
	"internal/storage":       "messages internal/ops",
	"internal/bots":          "messages internal/protect/limit internal/play internal/ops",
	"internal/network":       "messages internal/ops internal/storage/store",
	"supervision":            "internal/ops/config internal/network/remote",
	"internal/network/ask":   "messages internal/play/deadline supervision",
	"aiworker":               "messages internal/play internal/ops internal/bots internal/network/ask supervision",
	"gateway":                "messages internal/play internal/ops internal/protect internal/bots/agent internal/network/socket",
	"actors":                 "messages internal/play internal/ops internal/protect internal/storage/journal internal/bots internal/network supervision aiworker",
	"internal/app":           "messages web internal supervision aiworker gateway actors",
}

// Programs and tests may import anything, and no layer imports them.
const programs = "cmd examples tests"

// sharedByActors are the packages under actors/internal that hold no actor.
const sharedByActors = "actors/internal/clients actors/internal/inbox"

// pure is the packages that only decide: play, and the token buckets that it uses.
const pure = "./internal/play/... ./internal/protect/limit"

// within reports whether a package is in one of the folders, which are separated by spaces.
func within(path, folders string) bool {
	return slices.ContainsFunc(strings.Fields(folders), func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

// eachImport calls check for each import of the packages that match. The module's own paths are relative.
func eachImport(t *testing.T, pattern string, check func(from, to string)) {
	t.Helper()
	for _, p := range load(t, pattern, packages.NeedImports) {
		for to := range p.Imports {
			check(strings.TrimPrefix(p.PkgPath, module), strings.TrimPrefix(to, module))
		}
	}
}

func load(t *testing.T, pattern string, mode packages.LoadMode) []*packages.Package {
	t.Helper()
	all, err := packages.Load(&packages.Config{Dir: "../..", Mode: packages.NeedName | mode}, strings.Fields(pattern)...)
	if err != nil || len(all) == 0 || packages.PrintErrors(all) > 0 {
		t.Fatalf("cannot load %s: %v", pattern, err)
	}
	return all
}

func layerOf(path string) (innermost string) {
	for layer := range mayImport {
		if within(path, layer) && len(layer) > len(innermost) {
			innermost = layer
		}
	}
	return innermost
}

func TestEachLayerImportsOnlyWhatIsBelowIt(t *testing.T) {
	eachImport(t, "./...", func(from, to string) {
		switch layer, ours := layerOf(from), layerOf(to) != "" || within(to, programs); {
		case within(from, programs):
		case layer == "":
			t.Fatalf("%s is in no layer", from)
		case ours && layerOf(to) != layer && !within(to, mayImport[layer]):
			t.Errorf("%s imports %s", from, to)
		}
	})
}

func TestAnActorKnowsOtherActorsOnlyByTheirMessages(t *testing.T) {
	eachImport(t, "./actors/internal/...", func(from, to string) {
		own := strings.Join(strings.Split(from, "/")[:3], "/")
		if within(to, "actors") && !within(to, own+" "+sharedByActors) {
			t.Errorf("%s imports %s", from, to)
		}
	})
}

func TestPlayUsesNoActorDiskOrNetwork(t *testing.T) {
	eachImport(t, pure, func(from, to string) {
		if within(to, "github.com/asynkron os io/fs io/ioutil path/filepath syscall database net google.golang.org/grpc") {
			t.Errorf("%s imports %s", from, to)
		}
	})
}

// It may be given a time, and compute with it.
func TestPlayReadsNoClock(t *testing.T) {
	clock := strings.Fields("Now Since Until Sleep After AfterFunc Tick NewTicker NewTimer")
	for _, p := range load(t, pure, packages.NeedFiles|packages.NeedCompiledGoFiles|packages.NeedSyntax) {
		if len(p.Syntax) == 0 {
			t.Fatalf("no file of %s was read", p.PkgPath)
		}
		for _, file := range p.Syntax {
			for node := range ast.Preorder(file) {
				if use, ok := node.(*ast.SelectorExpr); ok && slices.Contains(clock, use.Sel.Name) {
					if name, ok := use.X.(*ast.Ident); ok && name.Name == "time" {
						t.Errorf("%s uses time.%s", p.Fset.Position(use.Pos()), use.Sel.Name)
					}
				}
			}
		}
	}
}
