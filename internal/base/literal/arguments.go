package literal

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/exactjson"
)

// Argument is one string or number in a call.
type Argument struct {
	// Path has dots between keys, and leaves out list indexes.
	Path string
	// Text is a number's canonical form.
	Text   string
	Number bool
}

// Arguments lists the strings and numbers of a call in a fixed order. The usual few stay on the caller's stack.
func Arguments(arguments map[string]any) []Argument {
	return appendArguments(make([]Argument, 0, 8), "", arguments)
}

func appendArguments(list []Argument, path string, value any) []Argument {
	// This keeps the paths under a huge key from costing more than the arguments do.
	const longestStep = 128
	switch value := value.(type) {
	case string:
		return append(list, Argument{path, value, false})
	case exactjson.Number:
		return append(list, Argument{path, exactjson.Canonical(value), true})
	case []any:
		for _, item := range value {
			list = appendArguments(list, path, item)
		}
	case map[string]any:
		for _, key := range exactjson.Keys(value) {
			if path == "" {
				list = appendArguments(list, key, value[key])
				continue
			}
			// A key can be a value too: {"dana@acme.example": "editor"}.
			if slices.ContainsFunc(Scan(key), func(v Value) bool { return v.Kind.Addresses() || v.Kind == Path }) {
				list = append(list, Argument{path, key, false})
			}
			list = appendArguments(list, path+"."+key[:min(len(key), longestStep)], value[key])
		}
	}
	return list
}

// Value reads the argument as one value.
func (a Argument) Value() Value {
	const longest = 2048
	switch {
	case a.Number:
		return Value{Kind: Number, Key: a.Text}
	case len(a.Text) > longest:
		return Value{Kind: Text, Key: a.Text}
	}
	return Parse(a.Text)
}
