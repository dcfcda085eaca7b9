package provenance

import (
	"maps"
	"slices"

	"github.com/remit-authz/remit/internal/exactjson"
	"github.com/remit-authz/remit/internal/literal"
)

// EachArgument visits the strings and numbers in a call's arguments in a fixed order. A path has dots between
// keys and no step for a list. A number is given as its canonical text.
func EachArgument(arguments map[string]any, visit func(path, text string, number bool)) {
	eachValue("", arguments, visit)
}

func eachValue(path string, value any, visit func(path, text string, number bool)) {
	switch value := value.(type) {
	case string:
		visit(path, value, false)
	case exactjson.Number:
		visit(path, exactjson.Canonical(value), true)
	case []any:
		for _, item := range value {
			eachValue(path, item, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if path == "" {
				eachValue(key, value[key], visit)
				continue
			}
			if slices.ContainsFunc(literal.Scan(key), func(v literal.Value) bool { return v.Kind.Addresses() || v.Kind == literal.Path }) {
				visit(path, key, false) // A key can be a value too: {"dana@acme.example": "editor"}.
			}
			eachValue(path+"."+key[:min(len(key), longestStep)], value[key], visit)
		}
	}
}

// longestStep keeps the paths under a huge key from costing more than the arguments do.
const longestStep = 128

// ArgumentKeys returns the keys of a call's values, and of the typed values inside them.
func ArgumentKeys(arguments map[string]any) map[string]bool {
	keys := map[string]bool{}
	EachArgument(arguments, func(_, text string, _ bool) {
		if len(text) <= longestField {
			keys[literal.Parse(text).Key] = true
		}
		for _, value := range literal.Scan(text) {
			keys[value.Key] = true
		}
	})
	return keys
}
