package metrics

import (
	"cmp"

	"github.com/wizard/wizard/internal/ops/status"
)

// watchBackups adds the gauges of the backups on a schedule. Without BACKUP_DIR they are 0.
func watchBackups(board *status.Board, gauge func(name, help string, read func() float64)) {
	backups := func() *status.Backups { return cmp.Or(board.Backups.Load(), &status.Backups{}) }
	gauge("wizard_backup_interval_seconds", "BACKUP_EVERY, or 0 without BACKUP_DIR.",
		func() float64 { return backups().EverySeconds })
	gauge("wizard_backup_last_success_timestamp_seconds", "When the newest backup in BACKUP_DIR was begun, or 0.",
		func() float64 { return float64(max(backups().Last.Unix(), 0)) })
}
