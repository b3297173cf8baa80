package clients

import (
	"testing"

	"github.com/wizard/wizard/messages"
)

func TestANodeUnderLoadCallsNoPlayersToItself(t *testing.T) {
	var l List
	l.NoteRoute(7)
	for value, name := range messages.Load_name {
		load, want := messages.Load(value), int32(7)
		if load > messages.Load_LOAD_NORMAL {
			want = 0
		}
		l.Retain(&messages.NodeStatus{Status: &messages.ServerStatus{Load: load}})
		if got := l.Route(); got != want {
			t.Errorf("at %s its route is %d", name, got)
		}
	}
}
