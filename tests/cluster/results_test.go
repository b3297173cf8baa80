package cluster

import (
	"net/http"
	"testing"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

// The release's node starts first, and then runs beside the new schema.
func TestAResultIsOnEveryNewNodeAndTheReleaseReadsItsFoldedGame(t *testing.T) {
	c := unstarted(t)
	old, owner, other := c.add(), c.add(), c.add()
	old.Prepare = release.Use(t)
	old.Start()
	owner.Start()
	c.rushing.Store(true)
	rig.Eventually(t, "the new node is ready", owner.ready)
	table := c.play(c.plan(owner))
	final := table.Wait()
	table.Abandon()
	other.Start()
	c.awaitAcquaintance()
	other.ResultOf(final)

	rig.Eventually(t, "the game is folded", func() bool {
		var rows int
		return storetest.Exec(c.url, "SELECT count(*) FROM events", &rows) == nil && rows == 1
	})
	other.admin(t, "delete-result", final.GetResult())
	if got := owner.Get("api/results/" + final.GetResult()).Status; got != http.StatusNotFound {
		t.Errorf("a result that another node has deleted gets %d", got)
	}

	owner.Kill()
	other.Kill()
	rig.Eventually(t, "the release shows the finished game", func() bool {
		player := old.Dialer().Hello(t, table.Token(0))
		defer player.Drop()
		for message, err := player.Next(rig.Patience); err == nil; message, err = player.Next(rig.Patience) {
			if state, ok := message.(*messages.GameState); ok {
				return state.Seq == final.Seq && state.Phase == messages.Phase_PHASE_FINISHED
			}
		}
		return false
	})
}
