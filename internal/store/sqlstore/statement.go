package sqlstore

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"

	"github.com/remit-authz/remit/internal/store"
)

// Statement is SQL with its arguments, as the drivers take them.
type Statement struct {
	SQL       string
	Arguments []any
}

func statement(text string, arguments ...any) Statement { return Statement{}.add(text, arguments...) }

// add appends SQL, in which each ? stands for the next argument.
func (s Statement) add(text string, arguments ...any) Statement {
	var numbered strings.Builder
	for _, argument := range arguments {
		before, after, _ := strings.Cut(text, "?")
		s.Arguments = append(s.Arguments, bind(argument))
		numbered.WriteString(before + "$" + strconv.Itoa(len(s.Arguments)))
		text = after
	}
	s.SQL += " " + numbered.String() + text
	return s
}

// andIf adds a condition, where a filter has set it.
func (s Statement) andIf(set bool, condition string, arguments ...any) Statement {
	if !set {
		return s
	}
	return s.add("AND "+condition, arguments...)
}

// page ends a query with the conditions, order and limit of a page.
func (s Statement) page(timeColumn string, page store.Page) Statement {
	s = s.andIf(!page.AfterTime.IsZero(), "("+timeColumn+", id) < (?, ?)", page.AfterTime, page.AfterID).
		add("ORDER BY " + timeColumn + " DESC, id DESC")
	if page.Size > 0 {
		s = s.add("LIMIT ?", page.Size)
	}
	return s
}

// run returns the number of rows changed.
func (s Statement) run(ctx context.Context, tx *sql.Tx) (int, error) {
	result, err := tx.ExecContext(ctx, s.SQL, s.Arguments...)
	if err != nil {
		return 0, err
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}

// RunAll runs statements in order, up to the first that fails.
func RunAll(ctx context.Context, tx *sql.Tx, statements ...Statement) error {
	for _, s := range statements {
		if _, err := s.run(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}

type querier interface {
	QueryContext(ctx context.Context, query string, arguments ...any) (*sql.Rows, error)
}

// collect reads each row into the fields that columns points at.
func collect[T any](ctx context.Context, db querier, s Statement, columns func(*T) []any) ([]T, error) {
	rows, err := db.QueryContext(ctx, s.SQL, s.Arguments...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := scan(rows, columns(&row)); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return all, nil
}

// read is collect outside a transaction.
func read[T any](ctx context.Context, s *Store, query Statement, columns func(*T) []any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	return collect(ctx, s.engine.Reader(), query, columns)
}

// first takes the one row of a result.
func first[T any](rows []T, err error) (row T, _ error) {
	if err != nil {
		return row, err
	}
	if len(rows) == 0 {
		return row, store.ErrNotFound
	}
	return rows[0], nil
}

func oneColumn[T string | int64 | time.Time](value *T) []any { return []any{value} }
