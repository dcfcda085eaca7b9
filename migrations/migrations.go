// Package migrations embeds each dialect's schema, and brings a database up to it.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed postgres/*.sql sqlite/*.sql
var files embed.FS

// Dialect names a folder of migrations.
type Dialect struct {
	folder string
	goose  goose.Dialect
}

// The dialects.
var (
	Postgres = Dialect{"postgres", goose.DialectPostgres}
	SQLite   = Dialect{"sqlite", goose.DialectSQLite3}
)

// Apply runs the migrations that the database lacks, each in a transaction. The caller holds a lock that
// keeps other processes out: goose's own does not cover the creation of its version table, nor SQLite.
func (d Dialect) Apply(ctx context.Context, db *sql.DB) error {
	folder, err := fs.Sub(files, d.folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(d.goose, db, folder, goose.WithTableName("remit_migrations"))
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if found > known {
		return fmt.Errorf("the database was written by a newer Remit (schema version %d, and this program knows up to %d): "+
			"run the newer version, or restore a backup from before the upgrade", found, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}
