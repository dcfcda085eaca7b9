package storage

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit-authz/remit/internal/store/pgtest"
)

func TestEachKindOfAddressOpens(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, address := range []string{
		"sqlite::memory:", "sqlite:relative/remit.db", "sqlite:" + filepath.Join(t.TempDir(), "remit.db"),
		"sqlite://" + filepath.Join(t.TempDir(), "remit.db"),
	} {
		wantToOpen(t, address)
	}
	if found, _ := filepath.Glob("*"); len(found) != 1 || found[0] != "relative" {
		t.Errorf("the working folder holds %v", found)
	}
}

func TestBothPostgresSchemesOpen(t *testing.T) {
	wantToOpen(t, pgtest.URL(t))
	wantToOpen(t, strings.Replace(pgtest.URL(t), "postgres://", "postgresql://", 1))
}

func wantToOpen(t *testing.T, address string) {
	t.Helper()
	s, err := Open(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if epoch, err := s.Epoch(t.Context()); err != nil || epoch != 1 {
		t.Errorf("%s: epoch %d, %v", address, epoch, err)
	}
}

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"sqlite:/var/lib/remit.db":                         "sqlite:/var/lib/remit.db",
		"postgres://remit:secret@db:5432/remit":            "postgres://remit:xxxxx@db:5432/remit",
		"postgresql://db/remit?password=secret":            "postgresql://db/remit",
		"postgres://remit:secret@a:5432,b:5433/remit":      "postgres://remit:xxxxx@a:5432,b:5433/remit",
		"postgres://remit:s%40cret@[::1]:5432/remit":       "postgres://remit:xxxxx@[::1]:5432/remit",
		"postgres:///remit?host=/run/postgresql&user=dana": "postgres:///remit",
		"postgres://remit:12/secret@db/remit":              mask,
		"host=db password=secret":                          mask,
	} {
		if got := Redact(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestNoErrorHoldsAPassword(t *testing.T) {
	server, err := url.Parse(pgtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, form := range []string{
		"postgres://postgres:%s@HOST/postgres",
		"postgres://postgres:%s@HOST/postgres?sslmode=wrong",
		"postgres://postgres:%s@HOST/postgres?pool_max_conns=many",
		"postgres://postgres@HOST/postgres?password=%s",
		"postgres://postgres@HOST/postgres?pass%%77ord=%s&connect_timeout=soon",
		"postgres://postgres:%s@HOST:port/postgres",
		" postgres://postgres:%s@HOST/postgres",
		"mysql://postgres:%s@HOST/postgres",
		"host=HOST password=%s",
	} {
		for _, separator := range []string{"", "@", "/", "?", "#", "%", "%40", " ", ":", "&", "'", "\n"} {
			address := fmt.Sprintf(strings.Replace(form, "HOST", server.Host, 1), "hunter"+separator+"gatherer")
			_, err := Open(t.Context(), address)
			if shown := fmt.Sprint(err, Redact(address)); err == nil || strings.Contains(shown, "hunter") || strings.Contains(shown, "gatherer") {
				t.Errorf("%q gave %s", address, shown)
			}
		}
	}
}

func TestAnUnknownAddressIsToldTheChoices(t *testing.T) {
	for _, address := range []string{"", "sqlite:", "remit.db"} {
		if _, err := Open(t.Context(), address); err == nil || !strings.Contains(err.Error(), "sqlite:PATH") {
			t.Errorf("%q gave %v", address, err)
		}
	}
}
