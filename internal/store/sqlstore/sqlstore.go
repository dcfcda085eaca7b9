// Package sqlstore implements the store in the SQL that Postgres and SQLite share. An Engine supplies the rest.
package sqlstore

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/groupcommit"
)

const (
	// Timeout ends a call whose context has not ended sooner.
	Timeout = 10 * time.Second
	// bulkTimeout does so for calls that change many sessions.
	bulkTimeout = time.Minute
	// MigrationTimeout covers waiting for another process's migration, and running one.
	MigrationTimeout = 10 * time.Minute
)

// Engine is what differs between databases.
type Engine interface {
	// Append is store.Log's, for a step that has been checked.
	Append(ctx context.Context, step store.Step) error
	// Reader is for queries that change nothing.
	Reader() *sql.DB
	// Begin starts a transaction that writes.
	Begin(ctx context.Context) (*sql.Tx, error)
	// LockEpoch keeps out other changes of the controls, and steps that change the indexes, until tx ends.
	LockEpoch(ctx context.Context, tx *sql.Tx) error
	// SkipLocked ends a SELECT whose rows are about to be changed and must go to one caller only.
	SkipLocked() string
	// CheckWritable fails on a database that refuses all writes. It is called often, and stores nothing.
	CheckWritable(ctx context.Context) error
	// Cause returns store.ErrDisk or store.ErrReadOnly for a write's error, or nil if it is neither.
	Cause(err error) error
	Close() error
}

// Store is a store.Store.
type Store struct {
	engine      Engine
	writeFailed atomic.Bool
}

// New wraps an engine whose database has been migrated.
func New(engine Engine) *Store { return &Store{engine: engine} }

// Close releases the database.
func (s *Store) Close() error { return s.engine.Close() }

// NewQueue merges concurrent steps into batches for write.
func NewQueue(lanes int, write func(context.Context, []store.Step) ([]error, error)) *groupcommit.Queue[store.Step] {
	return groupcommit.New(groupcommit.Config[store.Step]{
		Lanes:    lanes,
		Crowd:    16,
		Patience: 10 * time.Millisecond,
		MaxItems: 128,
		MaxBytes: 1 << 20,
		Size:     func(step store.Step) int { return len(step.Record.Body) },
		Timeout:  Timeout,
		Write:    write,
	})
}

// write commits what change does, unless it fails.
func (s *Store) write(ctx context.Context, timeout time.Duration, change func(context.Context, *sql.Tx) error) (err error) {
	defer func() { err = s.noteWrite(err) }()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	tx, err := s.engine.Begin(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}
