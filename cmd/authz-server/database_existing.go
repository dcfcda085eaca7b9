package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/remit-authz/remit/internal/store"
)

// withStore opens the store for the length of one command.
func (f databaseFlags) withStore(ctx context.Context, use func(store.Store) error) error {
	opened, err := f.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(use(opened), opened.Close())
}

// withExisting refuses a SQLite file that is not there: a mistyped path would otherwise pass an audit, being empty.
func (f databaseFlags) withExisting(ctx context.Context, use func(store.Store) error) error {
	if path, isSQLite := strings.CutPrefix(f.Database, "sqlite:"); isSQLite {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("give --database the server's database: %w", err)
		}
	}
	return f.withStore(ctx, use)
}
