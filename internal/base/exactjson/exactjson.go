// Package exactjson parses JSON so that every reader of the same text would agree on its meaning.
//
// Values are nil, bool, string, Number, []any and map[string]any.
package exactjson

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit-authz/remit/internal/base/limit"
)

// Number is a JSON number as it was written.
type Number = stdjson.Number

// lent is a decoder with the copy of the text that it reads.
type lent struct {
	decoder jsontext.Decoder
	text    bytes.Buffer
	done    func()
}

var decoders sync.Pool

// Decoder lends a decoder of a text until done is called. A new one costs more than a short text does.
func Decoder(text string) (decoder *jsontext.Decoder, done func()) {
	const largestKept = 64 << 10
	l, reused := decoders.Get().(*lent)
	if !reused {
		made := new(lent)
		made.done = func() {
			if made.text.Cap() <= largestKept {
				decoders.Put(made)
			}
		}
		l = made
	}
	l.text.Reset()
	l.text.WriteString(text)
	l.decoder.Reset(&l.text)
	return &l.decoder, l.done
}

// Parse reads one value. It refuses duplicate keys, invalid Unicode, and nesting or numbers past their limits.
func Parse(text string) (any, error) {
	decoder, done := Decoder(text)
	defer done()
	value, err := parser{decoder, text}.value()
	if errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	} else if err != nil {
		return nil, err
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the JSON value")
	}
	return value, nil
}

type parser struct {
	*jsontext.Decoder
	text string
}

// token also returns a string's or a number's text, which shares the source's memory unless it has an escape.
func (p parser) token() (token jsontext.Token, text string, err error) {
	from := p.InputOffset()
	if token, err = p.ReadToken(); err != nil {
		return token, "", err
	}
	text = p.text[from:p.InputOffset()]
	switch kind := token.Kind(); {
	case kind == '0':
		return token, strings.TrimLeftFunc(text, func(r rune) bool { return r <= ' ' || r == ',' || r == ':' }), nil
	case kind != '"':
		return token, "", nil
	case strings.IndexByte(text, '\\') >= 0:
		return token, token.String(), nil
	}
	return token, text[strings.IndexByte(text, '"')+1 : len(text)-1], nil
}

func (p parser) value() (any, error) {
	token, text, err := p.token()
	if err != nil {
		return nil, err
	}
	if err := limit.Nesting.Check(p.StackDepth()); err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return p.object()
	case '[':
		return p.array()
	case '"':
		return text, nil
	case '0':
		return Number(text), CheckNumber(Number(text))
	case 't', 'f':
		return token.Bool(), nil
	default:
		return nil, nil
	}
}

func (p parser) object() (any, error) {
	object := map[string]any{}
	for p.PeekKind() != '}' {
		_, key, err := p.token()
		if err != nil {
			return nil, err
		}
		if object[key], err = p.value(); err != nil {
			return nil, err
		}
	}
	_, err := p.ReadToken()
	return object, err
}

func (p parser) array() (any, error) {
	array := []any{}
	for p.PeekKind() != ']' {
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		array = append(array, item)
	}
	_, err := p.ReadToken()
	return array, err
}

// CheckNumber refuses a number such as 1e9999999, whose exact value is far larger than its text.
func CheckNumber(number Number) error {
	if err := limit.NumberSize.Check(len(number)); err != nil {
		return err
	}
	at := max(strings.IndexByte(string(number), 'e'), strings.IndexByte(string(number), 'E'))
	if at < 0 {
		return nil
	}
	exponent, err := strconv.ParseInt(string(number[at+1:]), 10, 16)
	if err != nil {
		return &limit.Error{Bound: limit.NumberExponent}
	}
	return limit.NumberExponent.Check(int(max(exponent, -exponent)))
}
