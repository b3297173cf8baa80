package admin

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// printCluster writes how a node stands in its cluster, and nothing for a single server.
func (s Status) printCluster(w io.Writer) error {
	if s.Cluster == nil {
		return nil
	}
	text := fmt.Sprintf("Cluster      %s (nodes %d, out of reach %d)\n", s.Cluster.State, s.Cluster.Members, s.Cluster.Unreachable)
	for _, address := range slices.Sorted(maps.Keys(s.UnreachableNodes)) {
		// Quoted, since the reason may be the other side's words.
		text += fmt.Sprintf("             %s: %q\n", address, s.UnreachableNodes[address])
	}
	_, err := io.WriteString(w, text)
	return err
}
