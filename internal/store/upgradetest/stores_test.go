package upgradetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/remit-authz/remit/internal/store/pgtest"
)

// dialect moves a database to and from a file, with none of Remit's code.
type dialect struct {
	name, file string
	// restore returns the address of a new database with this content, or an empty one for nil.
	restore func(t *testing.T, content []byte) string
	dump    func(t *testing.T, address string) []byte
}

var dialects = []dialect{
	{"sqlite", "sqlite.db", restoreSQLite, dumpSQLite},
	{"postgres", "postgres.sql", restorePostgres, dumpPostgres},
}

func restoreSQLite(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "remit.db")
	must(t, os.WriteFile(path, content, 0o600))
	return "sqlite:" + path
}

// dumpSQLite needs the store closed, which moves the write-ahead log into the file.
func dumpSQLite(t *testing.T, address string) []byte {
	return read(t, strings.TrimPrefix(address, "sqlite:"))
}

func restorePostgres(t *testing.T, content []byte) string {
	address := pgtest.URL(t)
	conn, err := pgx.Connect(t.Context(), address)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), string(content))
	must(t, err)
	return address
}

// particular are the lines of a dump that tie it to psql, to one version of Postgres or to its schema.
var particular = regexp.MustCompile(`(?m)^(--.*|\\.*|SET .*|CREATE SCHEMA .*|SELECT pg_catalog.set_config.*|)\n`)

func dumpPostgres(t *testing.T, address string) []byte {
	conn, err := pgx.Connect(t.Context(), address)
	must(t, err)
	defer conn.Close(t.Context())
	var programs string
	must(t, conn.QueryRow(t.Context(), `SELECT setting FROM pg_config WHERE name = 'BINDIR'`).Scan(&programs))
	server, schema, _ := strings.Cut(address, "&search_path=")
	command := exec.Command(filepath.Join(programs, "pg_dump"), "--column-inserts", "--no-owner", "--no-privileges", "--schema", schema, server)
	command.Stderr = os.Stderr
	dump, err := command.Output()
	must(t, err)
	return particular.ReplaceAll([]byte(strings.ReplaceAll(string(dump), schema+".", "")), nil)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
