// Package storage opens the store that a URL names, and keeps its password out of messages.
package storage

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/postgres"
	"github.com/remit-authz/remit/internal/store/sqlite"
)

const (
	sqlitePrefix = "sqlite:"
	mask         = "xxxxx"
)

// Neither error repeats the address: in a malformed one, there is no telling which part is the password.
var (
	errScheme    = errors.New("the database must be sqlite:PATH, sqlite::memory: or a postgres:// URL")
	errMalformed = errors.New("the Postgres URL is malformed: percent-encode any of @ / ? # & % or a space " +
		"in a user name, password or parameter (@ is %40)")
)

// Open opens and migrates sqlite:PATH, sqlite::memory: or a postgres:// or postgresql:// URL.
func Open(ctx context.Context, address string) (store.Store, error) {
	opened, err := open(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("open database %s: %w", Redact(address), err)
	}
	return opened, nil
}

func open(ctx context.Context, address string) (store.Store, error) {
	path, isSQLite := strings.CutPrefix(address, sqlitePrefix)
	switch {
	case isSQLite && path == ":memory:":
		return sqlite.OpenMemory(ctx)
	case isSQLite && path != "":
		return sqlite.Open(ctx, path)
	}
	if _, err := parsePostgres(address); err != nil {
		return nil, err
	}
	return postgres.Open(ctx, address)
}

// Redact makes an address safe to show. It masks the password, and leaves out the parameters, which may hold one.
func Redact(address string) string {
	if strings.HasPrefix(address, sqlitePrefix) {
		return address
	}
	parsed, err := parsePostgres(address)
	if err != nil {
		return mask
	}
	parsed.RawQuery = ""
	return parsed.Redacted()
}

// parsePostgres refuses a URL in which part of a password could be taken for a host, database or parameter,
// since the driver and the server both repeat those in their errors.
func parsePostgres(address string) (*url.URL, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, errScheme
	}
	at := strings.LastIndex(rest, "@")
	parsed, err := url.Parse(address)
	if err != nil || strings.Contains(rest, "#") || strings.ContainsAny(rest[:max(at, 0)], "@/?") {
		return nil, errMalformed
	}
	for parameter := range strings.FieldsFuncSeq(parsed.RawQuery, func(r rune) bool { return r == '&' }) {
		if _, err := url.QueryUnescape(parameter); err != nil || !strings.Contains(parameter, "=") {
			return nil, errMalformed
		}
	}
	return parsed, nil
}
