// Package sqlite is the embedded store: one file, which several processes on one machine may share.
package sqlite

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/sqlstore"
	"github.com/remit-authz/remit/migrations"
)

const (
	shared = "_time_integer_format=unix_micro"
	// SQLite's wait for a lock ignores the context, so a writer's is short and engine.Begin repeats it.
	// With fullfsync, macOS flushes the drive's cache as other systems do.
	writing = shared + "&_txlock=immediate&_busy_timeout=100&_journal_mode=WAL&_synchronous=FULL&_pragma=fullfsync(1)"
	// A reader waits only while another process recovers the write-ahead log or closes it.
	reading = shared + "&_busy_timeout=5000&_query_only=1"
	readers = 4
)

// Open opens the file at path, creating it and its folder if need be, and migrates it.
func Open(ctx context.Context, path string) (store.Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, sqlstore.MigrationTimeout)
	defer cancel()
	lock := flock.New(path + "-lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := createPrivate(path); err != nil {
		return nil, err
	}

	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String() + "?"
	writer, err := openPool(address+writing, 1)
	if err != nil {
		return nil, err
	}
	reader, err := openPool(address+reading, readers)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return start(ctx, newEngine(writer, reader, reader))
}

// OpenMemory opens a new database that lasts until it is closed. SQLite lets it grow to 1 GiB.
func OpenMemory(ctx context.Context) (store.Store, error) {
	address := "file:/" + rand.Text() + "?vfs=memdb&" + shared
	// The database goes with its last connection, and database/sql may drop one whose context has ended.
	anchor, err := openPool(address, 1)
	if err != nil {
		return nil, err
	}
	if err := anchor.PingContext(ctx); err != nil {
		return nil, errors.Join(err, anchor.Close())
	}
	// Without a write-ahead log, readers would block the writer. So they take turns on its connection.
	db, err := openPool(address, 1)
	if err != nil {
		return nil, errors.Join(err, anchor.Close())
	}
	return start(ctx, newEngine(db, db, anchor))
}

func start(ctx context.Context, e *engine) (store.Store, error) {
	if err := migrations.SQLite.Apply(ctx, e.writer); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return sqlstore.New(e), nil
}

// createPrivate makes the file before SQLite does, which then gives its other files the same mode. It must
// not open a file that exists: closing it would drop the locks that this process holds on it.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func openPool(address string, connections int) (*sql.DB, error) {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}
