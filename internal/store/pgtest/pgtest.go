// Package pgtest runs real Postgres servers on loopback for tests and benchmarks. None outlives its process.
package pgtest

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// shared serves all of a test binary. Nothing crashes it, so it need not wait for the disk.
var shared = sync.OnceValues(func() (*Server, error) { return Start("fsync=off", "max_connections=300") })

// URL returns the address of a new, empty schema. It already has a query, so add parameters with "&".
func URL(t testing.TB) string {
	t.Helper()
	server, err := shared()
	if err != nil {
		t.Fatalf("start Postgres: %v", err)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	if err := execute(t.Context(), server.URL(), "CREATE SCHEMA "+schema); err != nil {
		t.Fatalf("create a schema: %v", err)
	}
	return server.URL() + "&search_path=" + schema
}

func execute(ctx context.Context, url, statement string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
