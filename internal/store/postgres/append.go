package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/sqlstore"
)

const (
	insertInto = `INSERT INTO records (session_id, sequence, epoch, recorded_at, allowed, asked, denied, body) `
	insertOne  = insertInto + `SELECT $1, $2, epoch, $4, $5, $6, $7, $8 FROM controls WHERE id = 1 AND epoch = $3 RETURNING 1`

	notNullViolation = "23502"
	uniqueViolation  = "23505"
)

// Append sends a step once, through pgx itself, which never repeats a statement. A lost reply is an error:
// a second try could not tell its own row from another writer's.
func (e *engine) Append(ctx context.Context, step store.Step) error {
	changes := append(sqlstore.IndexChanges(step), sqlstore.Charges(step)...)
	if len(changes) == 0 {
		return e.plainSteps.Submit(ctx, step)
	}
	// A pipeline is one round trip and one transaction. The lock keeps a session from entering the index
	// unseen by a StopApplication that is under way.
	var batch pgx.Batch
	batch.Queue(`SELECT pg_advisory_xact_lock_shared` + epochLock)
	for _, s := range slices.Concat([]sqlstore.Statement{sqlstore.InsertRecord(step)}, changes, sqlstore.InsertCalls(step.Calls)) {
		batch.Queue(s.SQL, s.Arguments...)
	}
	return asConflict(e.pool.SendBatch(ctx, &batch).Close())
}

// asConflict recognises a sequence number that is taken, an epoch that has moved, and a budget that has run out.
func asConflict(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && (failure.TableName == "records" || failure.TableName == "budgets") &&
		(failure.Code == uniqueViolation || failure.Code == notNullViolation) {
		return store.ErrConflict
	}
	return err
}

// appendPlain lets a lone step fail on its key, since ON CONFLICT would cost each success a second entry in the write-ahead log.
func (e *engine) appendPlain(ctx context.Context, steps []store.Step) ([]error, error) {
	if len(steps) > 1 || len(steps[0].Calls) > 0 {
		return e.appendMany(ctx, steps)
	}
	step, record := &steps[0], &steps[0].Record
	numbers := [...]int64{
		record.Sequence, step.Epoch, microseconds(record.Time), int64(record.Tally.Allowed), int64(record.Tally.Asked), int64(record.Tally.Denied),
	}
	arguments, encoded := append(make([][]byte, 0, recordColumns), []byte(sqlstore.Text(step.SessionID))), make([]byte, 0, 8*len(numbers))
	for _, number := range numbers {
		encoded = binary.BigEndian.AppendUint64(encoded, uint64(number))
		arguments = append(arguments, encoded[len(encoded)-8:])
	}
	outcome := store.ErrConflict
	err := asConflict(e.query(ctx, insertOne, append(arguments, sqlstore.Blob(record.Body)), func([][]byte) { outcome = nil }))
	if errors.Is(err, store.ErrConflict) {
		return []error{err}, nil
	}
	return []error{outcome}, err
}
