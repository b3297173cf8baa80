package status

import "time"

// Backups is how the backups on a schedule stand. It does not change once it is stored.
type Backups struct {
	EverySeconds float64 `json:"every_seconds"`
	// Last is when the newest backup was begun, and zero if there is none.
	Last time.Time `json:"last,omitzero"`
	// Problem says why the latest attempt failed, if it did.
	Problem string `json:"problem,omitempty"`
}
