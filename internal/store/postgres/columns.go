package postgres

import (
	"context"
	"encoding/binary"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// column is an array in Postgres's binary form. A batch is sent as columns whose memory serves the next batch too,
// where pgx would box each element and copy each body into several new buffers.
type column []byte

// An array starts with its dimensions, a flag that the server ignores, its elements' type, its length and its first index.
const lengthAt = 12

func (c *column) element(oid uint32, size int) {
	if len(*c) == 0 {
		for _, field := range [...]uint32{1, 0, oid, 0, 1} {
			*c = binary.BigEndian.AppendUint32(*c, field)
		}
	}
	binary.BigEndian.PutUint32((*c)[lengthAt:], binary.BigEndian.Uint32((*c)[lengthAt:])+1)
	*c = binary.BigEndian.AppendUint32(*c, uint32(size))
}

func (c *column) addBytes(value []byte) {
	c.element(pgtype.ByteaOID, len(value))
	*c = append(*c, value...)
}

func (c *column) addText(value string) {
	c.element(pgtype.TextOID, len(value))
	*c = append(*c, value...)
}

func (c *column) addInteger(value int64) {
	c.element(pgtype.Int8OID, 8)
	*c = binary.BigEndian.AppendUint64(*c, uint64(value))
}

func (c *column) addBool(value bool) {
	c.element(pgtype.BoolOID, 1)
	if *c = append(*c, 0); value {
		(*c)[len(*c)-1] = 1
	}
}

func (c *column) addTime(value time.Time) {
	c.element(pgtype.TimestamptzOID, 8)
	*c = binary.BigEndian.AppendUint64(*c, uint64(microseconds(value)))
}

// microseconds is a time as Postgres counts it.
func microseconds(t time.Time) int64 {
	const year2000 = 946_684_800_000_000
	return t.UnixMicro() - year2000
}

func (c *column) addTimeOrNull(value time.Time) {
	if value.IsZero() {
		c.element(pgtype.TimestamptzOID, -1)
	} else {
		c.addTime(value)
	}
}

// table has a statement's arguments.
type table struct {
	records [recordColumns]column
	calls   [callColumns]column
}

var tables = sync.Pool{New: func() any { return new(table) }}

func (t *table) release() {
	const largestKept = 256 << 10
	size := 0
	for _, columns := range [][]column{t.records[:], t.calls[:]} {
		for i := range columns {
			size, columns[i] = size+cap(columns[i]), columns[i][:0]
		}
	}
	if size <= largestKept {
		tables.Put(t)
	}
}

var allBinary = []int16{pgx.BinaryFormatCode}

// query calls visit with each row of the result, in binary form.
func (e *engine) query(ctx context.Context, sql string, arguments [][]byte, visit func(row [][]byte)) error {
	conn, err := e.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	var prepared *pgconn.StatementDescription
	if prepared, err = conn.Conn().Prepare(ctx, sql, sql); err != nil {
		return err
	}
	rows := conn.Conn().PgConn().ExecStatement(ctx, prepared, arguments, allBinary, allBinary)
	for rows.NextRow() {
		visit(rows.Values())
	}
	_, err = rows.Close()
	return err
}
