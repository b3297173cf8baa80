package admin

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/wizard/wizard/supervision"
)

// PrintTree draws the actors, which must be in the order of System.Tree.
func PrintTree(w io.Writer, actors []supervision.Entry) error {
	// A parent's last child is drawn with a corner. Going backwards, that is the child which comes first.
	lastChild := map[string]string{}
	for _, entry := range slices.Backward(actors) {
		if parent := path.Dir(entry.Path); lastChild[parent] == "" {
			lastChild[parent] = entry.Path
		}
	}

	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "root\tKIND\tRESTARTS")
	indents := map[string]string{}
	for _, entry := range actors {
		parent := path.Dir(entry.Path)
		branch, below := "├── ", "│   "
		if lastChild[parent] == entry.Path {
			branch, below = "└── ", "    "
		}
		indents[entry.Path] = indents[parent] + below
		fmt.Fprintf(out, "%s%s%s\t%s\t%d\n", indents[parent], branch, path.Base(entry.Path), entry.Kind, entry.Panics)
	}
	return out.Flush()
}

// actorName leaves out an actor's parents, and the number that makes its name unique.
func actorName(actorPath string) string {
	name, _, _ := strings.Cut(path.Base(actorPath), "$")
	return name
}
