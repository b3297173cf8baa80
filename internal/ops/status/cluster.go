package status

// The states of a node of a cluster.
const (
	ClusterOK = "ok"
	// ClusterDegraded cannot reach some members, and is on the side that goes on serving.
	ClusterDegraded = "degraded"
	// ClusterIsolated is not on that side, and so is not ready.
	ClusterIsolated = "isolated"
)

// Cluster is how a node stands in its cluster. It does not change once it is stored.
type Cluster struct {
	State       string `json:"state"`
	Members     int    `json:"members"`
	Unreachable int    `json:"unreachable"`
	// Problems says for each member's address why it is out of reach. /health is public, so it leaves this out.
	Problems map[string]string `json:"-"`
	// Nodes is the members by address, which /health leaves out too.
	Nodes []Member `json:"-"`
}

// Member is a node of the cluster, as this one sees it.
type Member struct {
	Address string `json:"address"`
	Self    bool   `json:"self"`
	// Reachable says that messages pass both ways at this moment. If not, Problem says why.
	Reachable bool   `json:"reachable"`
	Problem   string `json:"problem,omitempty"`
	// Draining says that it wants no lobbies, because it is drained or isolated.
	Draining bool `json:"draining"`
	Lobbies  int  `json:"lobbies"`
}

// Isolated reports whether players should be sent to other nodes. A single server, whose Cluster is nil, never is.
func (c *Cluster) Isolated() bool { return c != nil && c.State == ClusterIsolated }

// OffersGames reports whether this node or another would admit a new game. The server itself does not ask,
// but programs can, through the released actors.Env.
func (b *Board) OffersGames() bool {
	return b.AcceptingGames.Load() || b.RoomElsewhere.Load() && !b.StorageDegraded.Load()
}
