package record

import (
	"fmt"
	"time"

	"github.com/wizard/wizard/messages"
)

// ResultOf returns what a journal's last event says of the result. It is nil while the game runs, if it has
// failed, or if a node of the first release has finished it.
func ResultOf(events []*messages.Event) *messages.StoredResult {
	if len(events) == 0 {
		return nil
	}
	return events[len(events)-1].Result
}

// FileName is what a result's record is saved as, such as wizard-2026-12-24-k3j7w5g6.jsonl. It holds too little
// of the id to lead to the result.
func FileName(result *messages.StoredResult) string {
	return fmt.Sprintf("wizard-%s-%.8s.jsonl", time.UnixMilli(result.FinishedMs).UTC().Format(time.DateOnly), result.Id)
}
