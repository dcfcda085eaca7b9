package postgres

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/remit-authz/remit/internal/store"
	"github.com/remit-authz/remit/internal/store/sqlstore"
)

const (
	recordColumns, callColumns = 8, 13

	// The bodies are the last argument of both statements, so that the buffer which takes them need not grow again.
	insertMany = insertInto + `SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::timestamptz[],
		$5::bigint[], $6::bigint[], $7::bigint[], $8::bytea[])` + underEpoch
	underEpoch = ` AS step (session_id, sequence, epoch) WHERE step.epoch = (SELECT epoch FROM controls WHERE id = 1)
		ON CONFLICT DO NOTHING RETURNING session_id, sequence, epoch`

	// insertManyWithCalls indexes the calls of just those steps whose records it stores.
	insertManyWithCalls = `WITH stored AS (` + insertInto + `SELECT * FROM unnest($14::text[], $15::bigint[], $16::bigint[], $17::timestamptz[],
		$18::bigint[], $19::bigint[], $20::bigint[], $21::bytea[])` + underEpoch + `), indexed AS (
		INSERT INTO calls (` + sqlstore.CallColumns + `)
		SELECT c.session_id, c.sequence, value, application, started_at, shadow, tool, verdict, reason, approval_id, asked_at
		FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::bigint[], $5::bigint[], $6::text[], $7::timestamptz[],
			$8::boolean[], $9::text[], $10::text[], $11::text[], $12::text[], $13::timestamptz[]) AS c (record, epoch, ` + sqlstore.CallColumns + `)
		JOIN stored ON (stored.session_id, stored.sequence, stored.epoch) = (c.session_id, c.record, c.epoch)
		ON CONFLICT DO NOTHING)
	SELECT * FROM stored`
)

// slot identifies a step in a batch. Of two that differ only in epoch, at most one passes the epoch check.
type slot struct {
	sessionID       string
	sequence, epoch int64
	// step is its place in the batch.
	step int
}

func (a slot) compare(b slot) int {
	return cmp.Or(cmp.Compare(a.sessionID, b.sessionID), cmp.Compare(a.sequence, b.sequence), cmp.Compare(a.epoch, b.epoch))
}

func (e *engine) appendMany(ctx context.Context, steps []store.Step) ([]error, error) {
	outcomes, slots := make([]error, len(steps)), make([]slot, len(steps))
	for i := range steps {
		outcomes[i], slots[i] = store.ErrConflict, slot{sqlstore.Text(steps[i].SessionID), steps[i].Record.Sequence, steps[i].Epoch, i}
	}
	// Every batch inserts in the same order, so no two can wait for each other. Only the first step for a slot is sent,
	// so a returned row names its writer.
	slices.SortStableFunc(slots, slot.compare)
	slots = slices.CompactFunc(slots, func(a, b slot) bool { return a.compare(b) == 0 })
	t, _ := tables.Get().(*table)
	defer t.release()
	for _, s := range slots {
		t.add(s, &steps[s.step])
	}
	// Rows arrive before the commit. They count only if the whole exchange then ends without an error.
	var stray error
	sql, arguments := t.statement()
	err := e.query(ctx, sql, arguments, func(row [][]byte) {
		stored := slot{sessionID: string(row[0]), sequence: int64(binary.BigEndian.Uint64(row[1])), epoch: int64(binary.BigEndian.Uint64(row[2]))}
		if at, sent := slices.BinarySearchFunc(slots, stored, slot.compare); sent {
			outcomes[slots[at].step] = nil
		} else {
			stray = errors.New("the database stored a row that was not sent")
		}
	})
	return outcomes, cmp.Or(err, stray)
}

func (t *table) add(s slot, step *store.Step) {
	r, c := &t.records, &t.calls
	r[0].addText(s.sessionID)
	r[1].addInteger(s.sequence)
	r[2].addInteger(s.epoch)
	r[3].addTime(step.Record.Time)
	r[4].addInteger(int64(step.Record.Tally.Allowed))
	r[5].addInteger(int64(step.Record.Tally.Asked))
	r[6].addInteger(int64(step.Record.Tally.Denied))
	r[7].addBytes(step.Record.Body)
	for _, call := range step.Calls {
		c[0].addInteger(s.sequence)
		c[1].addInteger(s.epoch)
		c[2].addText(s.sessionID)
		c[3].addInteger(call.Sequence)
		c[4].addInteger(call.Value)
		c[5].addText(sqlstore.Text(call.Application))
		c[6].addTime(call.StartedAt)
		c[7].addBool(call.Shadow)
		c[8].addText(sqlstore.Text(call.Tool))
		c[9].addText(sqlstore.Text(call.Verdict))
		c[10].addText(sqlstore.Text(call.Reason))
		c[11].addText(sqlstore.Text(call.ApprovalID))
		c[12].addTimeOrNull(call.AskedAt)
	}
}

func (t *table) statement() (sql string, arguments [][]byte) {
	sql, arguments = insertMany, make([][]byte, 0, callColumns+recordColumns)
	if len(t.calls[0]) > 0 {
		sql = insertManyWithCalls
		for _, c := range t.calls {
			arguments = append(arguments, c)
		}
	}
	for _, c := range t.records {
		arguments = append(arguments, c)
	}
	return sql, arguments
}
