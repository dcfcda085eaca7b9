package main

import (
	"context"
	"fmt"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/storage"
)

// databaseFlags are those of a command that opens the store.
type databaseFlags struct {
	Database string `env:"REMIT_DATABASE" default:"sqlite:.remit/remit.db" placeholder:"URL" help:"sqlite:PATH or postgres://… (default: ${default})."`
}

func (f databaseFlags) open(ctx context.Context) (store.Store, error) {
	return storage.Open(ctx, f.Database)
}

type migrateCommand struct {
	databaseFlags `embed:""`
}

func (c migrateCommand) Run(ctx context.Context) error {
	opened, err := c.open(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("%s is up to date\n", storage.Redact(c.Database))
	return opened.Close()
}
