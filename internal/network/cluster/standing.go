package cluster

import (
	"time"

	"github.com/wizard/wizard/internal/storage/store"
)

// standing says whether a node serves players. A player may connect to any node that is ready, so those
// nodes must all reach each other. Where they cannot, the smaller side gives way.
type standing int32

const (
	// withdrawn is not ready, owns no lobby and sends its clients elsewhere. Every node starts so.
	withdrawn standing = iota
	// isolated is not ready and takes no lobby, but keeps those that it has, in case the links come back.
	isolated
	serving
)

const (
	// withdrawBeats lets an isolated node's tables move before STAND_IN_AFTER's default has run out.
	withdrawBeats = int(12 * time.Second / beatEvery)
	// When no side has a majority, every node finds itself outnumbered. The first member waits this long for
	// the others to give way, after which they no longer count, so that one node always serves.
	firstWaitsBeats = evictTicks
)

// judge decides a node's standing. Only members that serve count, and a node that does not serve says
// so in its row. So a node that was set up wrongly never counts against those that were there before it.
type judge struct {
	standing standing
	beats    int // heartbeats in a row at which the node was outnumbered in this standing
}

// review is called after each heartbeat, with the members in the order in which all nodes read them.
func (j *judge) review(self string, members []store.Member, links *links) {
	ours, theirs := 0, 0
	var firstIsSelf, firstIsOurs bool
	for _, m := range members {
		state := links.state(m.Address)
		// After a stall of the database every row is old, but a parted member is known to have been alive.
		dead := m.Silent >= evictAfter && state == linkDown
		if m.ID != self && (m.Draining || dead) {
			continue
		}
		// It takes a parted link to stop serving, and a link that is up to start.
		together := m.ID == self || state == linkUp || state == linkDown && j.standing == serving
		if ours+theirs == 0 {
			firstIsSelf, firstIsOurs = m.ID == self, together
		}
		if together {
			ours++
		} else {
			theirs++
		}
	}

	// Of two equal sides that both serve, the one with the first member goes on.
	if ours > theirs || ours == theirs && firstIsOurs && j.standing == serving {
		j.standing, j.beats = serving, 0
		return
	}
	switch j.beats++; {
	case j.standing == serving && (!firstIsSelf || j.beats > firstWaitsBeats):
		j.standing, j.beats = isolated, 0
	case j.standing == isolated && j.beats >= withdrawBeats:
		j.standing, j.beats = withdrawn, 0
	}
}
