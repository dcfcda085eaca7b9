package exactjson

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit-authz/remit/internal/base/limit"
)

// Keys returns an object's keys in order. It is small enough to inline, so that a few keys stay on the caller's stack.
func Keys(object map[string]any) []string { return sortKeys(make([]string, 0, 8), object) }

func sortKeys(keys []string, object map[string]any) []string {
	keys = slices.Grow(keys, len(object))
	for key := range object {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// Canonical writes a parsed value as JSON with sorted keys and plain decimal numbers, so that equal values
// have equal text.
func Canonical(value any) string {
	if number, isNumber := value.(Number); isNumber {
		return plainDecimal(number)
	}
	return string(AppendCanonical(make([]byte, 0, 64), value))
}

// AppendCanonical is Canonical into the caller's memory.
func AppendCanonical(out []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		out = append(out, '{')
		for i, key := range Keys(value) {
			if i > 0 {
				out = append(out, ',')
			}
			out, _ = jsontext.AppendQuote(out, key)
			out = AppendCanonical(append(out, ':'), value[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = AppendCanonical(out, item)
		}
		return append(out, ']')
	case string:
		out, _ = jsontext.AppendQuote(out, value) // Parsed strings are valid Unicode.
		return out
	case Number:
		return append(out, plainDecimal(value)...)
	case bool:
		return strconv.AppendBool(out, value)
	default:
		return append(out, "null"...)
	}
}

// plainDecimal keeps the written form where the plain one would be past the size that Parse takes.
func plainDecimal(number Number) string {
	if whole, err := strconv.ParseInt(string(number), 10, 64); err == nil {
		if '1' <= number[0] && number[0] <= '9' {
			return string(number)
		}
		return strconv.FormatInt(whole, 10)
	}
	exact, ok := new(big.Rat).SetString(string(number))
	if !ok {
		return string(number)
	}
	places, _ := exact.FloatPrec()
	if plain := exact.FloatString(places); len(plain) <= limit.NumberSize.Max {
		return plain
	}
	return string(number)
}
