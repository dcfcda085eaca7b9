// Package postgres is the store for fleets: any number of replicas share one Postgres schema.
package postgres

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/groupcommit"
	"github.com/remit-authz/remit/internal/store/sqlstore"
	"github.com/remit-authz/remit/migrations"
)

const (
	defaultConnections = 10
	connectTimeout     = 5 * time.Second
	pingTimeout        = 2 * time.Second
	// lanes lets one batch be sent and inserted while another waits for the disk.
	lanes = 2

	// Advisory locks belong to the whole database, so both keys depend on the schema. The numbers are arbitrary.
	migrationLock = `(1919249769, hashtext(COALESCE(current_schema(), '')))`
	epochLock     = `(1919249770, 'controls'::regclass::oid::integer)`
)

type engine struct {
	pool       *pgxpool.Pool
	db         *sql.DB
	plainSteps *groupcommit.Queue[store.Step]
}

// Open connects to the database at a URL, and migrates the first schema on its search path.
func Open(ctx context.Context, url string) (store.Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(url, "pool_max_conns=") {
		config.MaxConns = max(defaultConnections, config.MinConns)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	if config.PingTimeout == 0 {
		config.PingTimeout = pingTimeout
	}
	if _, named := config.ConnConfig.RuntimeParams["application_name"]; !named {
		config.ConnConfig.RuntimeParams["application_name"] = "remit"
	}
	seekPrimary(&config.ConnConfig.Config)
	config.AfterConnect = prepareConnection
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	e := &engine{pool: pool, db: stdlib.OpenDBFromPool(pool)}
	e.plainSteps = sqlstore.NewQueue(lanes, e.appendPlain)
	if err := migrate(ctx, config.ConnConfig, e.db); err != nil {
		_ = e.Close()
		return nil, err
	}
	return sqlstore.New(e), nil
}

// prepareConnection overrides the server's defaults where they would break a guarantee: a statement must see
// what was committed while it waited for a lock, and a commit must be on disk.
func prepareConnection(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	_, err := conn.Exec(ctx, `SET default_transaction_isolation = 'read committed';
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`)
	return err
}

// migrate holds its lock on a connection outside the pool, which may have room for only one.
func migrate(ctx context.Context, config *pgx.ConnConfig, db *sql.DB) error {
	ctx, cancel := context.WithTimeout(ctx, sqlstore.MigrationTimeout)
	defer cancel()
	holder, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer holder.Close(ctx)
	if _, err := holder.Exec(ctx, `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10min';
		SELECT pg_advisory_xact_lock`+migrationLock); err != nil {
		return fmt.Errorf("wait for other replicas' migrations: %w", err)
	}
	return migrations.Postgres.Apply(ctx, db)
}

func (e *engine) Reader() *sql.DB    { return e.db }
func (e *engine) SkipLocked() string { return "FOR UPDATE SKIP LOCKED" }

// Begin has the server end a transaction whose client has vanished, so that its locks do not hold up the fleet.
func (e *engine) Begin(ctx context.Context) (*sql.Tx, error) {
	tx, err := e.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '10s'`); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}

func (e *engine) LockEpoch(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock`+epochLock)
	return err
}

func (e *engine) Close() error {
	defer e.pool.Close()
	return e.db.Close()
}
