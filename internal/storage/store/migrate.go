package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// A migration that has been released is never edited. A change is a new file with the next number.
//
//go:embed migrations
var migrations embed.FS

const versionTable = "wizard_migrations"

func migrator(dialect goose.Dialect, folder string, db *sql.DB, options ...goose.ProviderOption) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations/"+folder)
	if err != nil {
		return nil, err
	}
	options = append(options, goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true), goose.WithLogger(goose.NopLogger()))
	return goose.NewProvider(dialect, db, files, options...)
}

// refuseNewer only reads. The version table must exist.
func refuseNewer(ctx context.Context, db *sql.DB, provider *goose.Provider) error {
	var stored int64
	if err := db.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM "+versionTable).Scan(&stored); err != nil {
		return err
	}
	sources := provider.ListSources()
	if known := sources[len(sources)-1].Version; stored > known {
		return fmt.Errorf("it was %w (schema %d; this one knows up to %d): run that version, or restore a backup", ErrNewer, stored, known)
	}
	return nil
}
