package postgres

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/pgtest"
	"github.com/remit-authz/remit/internal/store/storetest"
)

func open(t testing.TB, url string) store.Store {
	t.Helper()
	return storetest.Open(t, func() (store.Store, error) { return Open(t.Context(), url) })
}

func connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

func execute(t testing.TB, conn *pgx.Conn, statement string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), statement)
	must(t, err)
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func bodies(t *testing.T, s store.Store, sessionID string) (all []string) {
	t.Helper()
	records, _, err := s.Load(t.Context(), sessionID, 1)
	must(t, err)
	for _, record := range records {
		all = append(all, string(record.Body))
	}
	return all
}

// bareEngine lets a test choose the batches.
func bareEngine(t *testing.T, url string) *engine {
	t.Helper()
	pool, err := pgxpool.New(t.Context(), url)
	must(t, err)
	t.Cleanup(pool.Close)
	return &engine{pool: pool}
}

func TestConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (store.Store, store.Store) {
		url := pgtest.URL(t)
		return open(t, url), open(t, url)
	})
}

func TestReplicasStartAtOnce(t *testing.T) {
	url := pgtest.URL(t) + "&pool_max_conns=1"
	must(t, storetest.Together(8, func(i int) error {
		s, err := Open(t.Context(), url)
		if err != nil {
			return err
		}
		return errors.Join(s.Append(t.Context(), storetest.Starting(strconv.Itoa(i))), s.Close())
	})...)
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	url := pgtest.URL(t)
	open(t, url)
	execute(t, connect(t, url), `INSERT INTO remit_migrations (version_id, is_applied) VALUES (9999, true)`)
	if _, err := Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), "newer Remit (schema version 9999") {
		t.Fatalf("got %v", err)
	}
}

func TestUnsafeDefaultsAreOverridden(t *testing.T) {
	for given, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		conn := connect(t, pgtest.URL(t)+"&default_transaction_isolation=serializable&synchronous_commit="+given)
		var commit, isolation string
		must(t, prepareConnection(t.Context(), conn), conn.QueryRow(t.Context(),
			`SELECT current_setting('synchronous_commit'), current_setting('transaction_isolation')`).Scan(&commit, &isolation))
		if commit != want || isolation != "read committed" {
			t.Errorf("from %s: got %s and %s", given, commit, isolation)
		}
	}
}

func TestEarlierConfigurationsAreKept(t *testing.T) {
	url := pgtest.URL(t)
	s := open(t, url)
	for _, version := range []string{"a", "b", "a"} {
		must(t, s.PublishConfiguration(t.Context(), store.Configuration{Version: version}))
	}
	var history string
	must(t, connect(t, url).QueryRow(t.Context(), `SELECT string_agg(version, '' ORDER BY epoch) FROM configurations`).Scan(&history))
	if history != "aba" {
		t.Errorf("got %q", history)
	}
}

func TestEachStepOfABatchHasItsOwnOutcome(t *testing.T) {
	url := pgtest.URL(t)
	s := open(t, url)
	must(t, s.Append(t.Context(), storetest.Plain("s", 1, "earlier")))
	stale := storetest.Plain("s", 2, "stale")
	stale.Epoch = 0
	got, err := bareEngine(t, url).appendMany(t.Context(), []store.Step{
		storetest.Plain("s", 3, "last"), storetest.Plain("s", 1, "taken"), stale,
		storetest.Plain("s", 2, "winner"), storetest.Plain("s", 2, "rival"), storetest.Plain("\x00", 1, "nul"),
	})
	must(t, err)
	if want := []error{nil, store.ErrConflict, store.ErrConflict, nil, store.ErrConflict, nil}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := bodies(t, s, "s"); !slices.Equal(got, []string{"earlier", "winner", "last"}) {
		t.Errorf("stored %v", got)
	}
}

func TestBatchesInOppositeOrdersDoNotDeadlock(t *testing.T) {
	url := pgtest.URL(t)
	open(t, url)
	// Slow rows make the batches overlap.
	execute(t, connect(t, url), `CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.01); RETURN NEW; END';
		CREATE TRIGGER slow BEFORE INSERT ON records FOR EACH ROW EXECUTE FUNCTION slow()`)
	e := bareEngine(t, url)
	must(t, storetest.Together(4, func(i int) error {
		var steps []store.Step
		for n := range 30 {
			steps = append(steps, storetest.Plain(strconv.Itoa(n), 1, "x"))
		}
		if i%2 == 1 {
			slices.Reverse(steps)
		}
		_, err := e.appendMany(t.Context(), steps)
		return err
	})...)
}

func TestAPlainStepWaitsForNoOtherRow(t *testing.T) {
	url := pgtest.URL(t)
	s := open(t, url)
	must(t, s.Append(t.Context(), storetest.Starting("s")))
	execute(t, connect(t, url), `BEGIN; SELECT pg_advisory_xact_lock`+epochLock+`; UPDATE controls SET epoch = epoch + 1;
		LOCK sessions, approvals; SELECT FROM records FOR UPDATE`)
	must(t, s.Append(t.Context(), storetest.Plain("s", 2, "x")))
}
