package sqlstore

import (
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Text is a string as a text column holds it. Postgres takes neither NUL nor invalid UTF-8, so a string with
// either is kept as a Go string literal. So is one that starts with a quote, which keeps the mapping one to one.
func Text(s string) string {
	if strings.HasPrefix(s, `"`) || strings.ContainsRune(s, 0) || !utf8.ValidString(s) {
		return strconv.Quote(s)
	}
	return s
}

// Blob keeps an empty slice from becoming NULL.
func Blob(b []byte) []byte {
	if b == nil {
		return []byte{}
	}
	return b
}

// nullable makes the zero time NULL.
func nullable(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t
}

func bind(argument any) any {
	switch value := argument.(type) {
	case string:
		return Text(value)
	case []byte:
		return Blob(value)
	}
	return argument
}

// scan reads a row, undoing Text and giving times in UTC. NULL leaves a string or a time zero.
func scan(rows *sql.Rows, targets []any) error {
	for i, target := range targets {
		switch target := target.(type) {
		case *string:
			targets[i] = (*textColumn)(target)
		case *time.Time:
			targets[i] = (*timeColumn)(target)
		}
	}
	return rows.Scan(targets...)
}

type textColumn string

func (c *textColumn) Scan(source any) error {
	var column sql.NullString
	err := column.Scan(source)
	if err == nil && strings.HasPrefix(column.String, `"`) {
		column.String, err = strconv.Unquote(column.String)
	}
	*c = textColumn(column.String)
	return err
}

type timeColumn time.Time

func (c *timeColumn) Scan(source any) error {
	switch value := source.(type) {
	case nil:
	case time.Time:
		*c = timeColumn(value.UTC())
	case int64:
		*c = timeColumn(time.UnixMicro(value).UTC())
	default:
		return fmt.Errorf("a %T is not a time", source)
	}
	return nil
}
