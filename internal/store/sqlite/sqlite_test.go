package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/storetest"
)

func open(t *testing.T, path string) store.Store {
	t.Helper()
	return storetest.Open(t, func() (store.Store, error) { return Open(t.Context(), path) })
}

func openMemory(t *testing.T) store.Store {
	t.Helper()
	return storetest.Open(t, func() (store.Store, error) { return OpenMemory(t.Context()) })
}

func direct(t *testing.T, address string) *sql.DB {
	t.Helper()
	db, err := openPool(address, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func TestFileConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (store.Store, store.Store) {
		path := filepath.Join(t.TempDir(), "remit.db")
		return open(t, path), open(t, path)
	})
}

func TestMemoryConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (store.Store, store.Store) {
		s := openMemory(t)
		return s, s
	})
}

func TestMemoryStoresAreSeparate(t *testing.T) {
	for range 2 {
		if err := openMemory(t).Append(t.Context(), storetest.Starting("s")); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFilesArePrivateAndNamedAsGiven(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "é 100%?mode=ro#.db")
	if err := open(t, path).Append(t.Context(), storetest.Starting("s")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{filepath.Dir(path), path, path + "-wal", path + "-shm", path + "-lock"} {
		if info, err := os.Stat(name); err != nil {
			t.Error(err)
		} else if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

func TestWritesAreDurable(t *testing.T) {
	db := direct(t, filepath.Join(t.TempDir(), "remit.db")+"?"+writing)
	const full = "2"
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": full} {
		var got string
		if err := db.QueryRow("PRAGMA " + pragma).Scan(&got); err != nil || got != want {
			t.Errorf("%s is %q (%v), want %q", pragma, got, err, want)
		}
	}
}

func TestProcessesStartAtOnce(t *testing.T) {
	const pathVariable, processes = "SQLITE_TEST_PATH", 6
	if path := os.Getenv(pathVariable); path != "" {
		s, err := Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		// Left open, as by a process that is killed.
		if err := s.Append(t.Context(), storetest.Starting(strconv.Itoa(os.Getpid()))); err != nil {
			t.Fatal(err)
		}
		return
	}
	path := filepath.Join(t.TempDir(), "remit.db")
	if err := errors.Join(storetest.Together(processes, func(int) error {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), pathVariable+"="+path)
		if output, err := child.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
		return nil
	})...); err != nil {
		t.Fatal(err)
	}
	if sessions, err := open(t, path).ListSessions(t.Context(), store.SessionFilter{}); err != nil || len(sessions) != processes {
		t.Fatalf("got %d sessions (%v), want %d", len(sessions), err, processes)
	}
}

func TestAWaitForAnotherWriterEndsWithTheContext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "remit.db")
	s := open(t, path)
	holder, err := direct(t, path+"?"+writing).Begin()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 250*time.Millisecond)
	defer cancel()
	if err := s.Append(ctx, storetest.Starting("s")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
	if _, err := s.Epoch(t.Context()); err != nil {
		t.Errorf("a reader was held up: %v", err)
	}
	if err := errors.Join(holder.Rollback(), s.Append(t.Context(), storetest.Starting("s"))); err != nil {
		t.Error(err)
	}
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "remit.db")
	open(t, path)
	if _, err := direct(t, path).Exec(`INSERT INTO remit_migrations (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "newer Remit (schema version 9999") {
		t.Fatalf("got %v", err)
	}
}

func TestAnotherKindOfFileIsRefusedAndKept(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "notes.txt"), strings.Repeat("some notes\n", 100)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "not a database") {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadFile(path); string(after) != text {
		t.Error("the file was changed")
	}
}
