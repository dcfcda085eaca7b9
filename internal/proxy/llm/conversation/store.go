package conversation

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	_ "modernc.org/sqlite" // The driver.
)

// Store remembers conversations in one SQLite file, as ids and digests.
type Store struct{ db *sql.DB }

// mark leads from something in a history to the conversation that it came from.
type mark struct {
	key          digest
	conversation digest
	// shared says that several conversations have it, so that it identifies none.
	shared bool
	// clean says that none of them had read outside content by then.
	clean bool
}

const schema = `
CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY, used INTEGER NOT NULL, state BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS marks (
	key TEXT PRIMARY KEY, conversation TEXT NOT NULL, shared INTEGER NOT NULL, clean INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS conversations_by_use ON conversations (used);
CREATE INDEX IF NOT EXISTS marks_by_conversation ON marks (conversation);
PRAGMA user_version = 1;`

// OpenStore creates the file if it must, and locks it: the locks on conversations are within one process.
func OpenStore(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// If this fails for any cause but that the file exists, so does SQLite.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	const settings = "_pragma=locking_mode(EXCLUSIVE)&_journal_mode=WAL&_synchronous=NORMAL"
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: settings}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	var version int
	if err = db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err == nil && version > 1 {
		err = errors.New("a later release wrote it")
	} else if err == nil {
		_, err = db.ExecContext(ctx, schema)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use %s (each proxy needs a state file of its own): %w", path, err), db.Close())
	}
	return &Store{db}, nil
}

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }

// Forget deletes the conversations that have been idle since before a time.
func (s *Store) Forget(ctx context.Context, before time.Time) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		_, marks := tx.Exec("DELETE FROM marks WHERE conversation IN (SELECT id FROM conversations WHERE used < ?)", before.Unix())
		_, conversations := tx.Exec("DELETE FROM conversations WHERE used < ?", before.Unix())
		return errors.Join(marks, conversations)
	})
}

// No statement is cancelled, here or below: that would close the connection, and give up the file's lock.
func (s *Store) transact(ctx context.Context, act func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	if err := act(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// load returns nil for a conversation that is not stored.
func (s *Store) load(ctx context.Context, id digest) (*state, error) {
	var stored []byte
	err := s.db.QueryRowContext(context.WithoutCancel(ctx), "SELECT state FROM conversations WHERE id = ?", id).Scan(&stored)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	loaded := newState()
	return loaded, json.Unmarshal(stored, loaded)
}

func (s *Store) save(ctx context.Context, id digest, current *state, marks []mark) error {
	stored, err := json.Marshal(current)
	if err != nil {
		return err
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		for _, m := range marks {
			_, err := tx.Exec(`INSERT INTO marks VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET
				shared = shared OR excluded.shared OR conversation != excluded.conversation,
				clean = clean AND excluded.clean, conversation = excluded.conversation`, m.key, id, m.shared, m.clean)
			if err != nil {
				return err
			}
		}
		_, err := tx.Exec("INSERT OR REPLACE INTO conversations VALUES (?, ?, ?)", id, time.Now().Unix(), stored)
		return err
	})
}

// find returns a mark with no conversation if there is none.
func (s *Store) find(ctx context.Context, key digest) (mark, error) {
	m := mark{key: key}
	err := s.db.QueryRowContext(context.WithoutCancel(ctx), "SELECT conversation, shared, clean FROM marks WHERE key = ?", key).
		Scan(&m.conversation, &m.shared, &m.clean)
	if errors.Is(err, sql.ErrNoRows) {
		return m, nil
	}
	return m, err
}

// claim reports whether this is the first use of a key.
func (s *Store) claim(ctx context.Context, key, conversation digest) (bool, error) {
	result, err := s.db.ExecContext(context.WithoutCancel(ctx), "INSERT OR IGNORE INTO marks VALUES (?, ?, FALSE, FALSE)", key, conversation)
	if err != nil {
		return false, err
	}
	inserted, err := result.RowsAffected()
	return inserted == 1, err
}
