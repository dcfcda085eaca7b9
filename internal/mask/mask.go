// Package mask hides credentials from the people who read a session.
package mask

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/exactjson"
)

// Hidden stands in place of a credential.
const Hidden = "[masked]"

// Arguments returns a copy without the values at these dotted paths, and those values. A list adds no step.
func Arguments(arguments map[string]any, paths []string) (masked any, secrets []string) {
	return hide(arguments, paths, false)
}

// Call is a tool call as a log holds it.
type Call struct {
	// Arguments is the text that was sent, and Credentials are the dotted paths of the credentials in it.
	Arguments   string
	Credentials []string
	// Misshapen calls may not fit the catalog, so their credentials are also looked for by name.
	Misshapen bool
}

// Secrets returns the values that the call gives as credentials.
func (c Call) Secrets() []string {
	if len(c.Credentials) == 0 && !c.Misshapen {
		return nil
	}
	value, _ := exactjson.Parse(c.Arguments)
	_, secrets := hide(value, c.Credentials, c.Misshapen)
	return secrets
}

// Call returns the arguments without their credentials, and without known secrets in their other values. Text that
// is no JSON object could hold a credential anywhere, so it is hidden whole if there is a sign of one.
func (m *Masker) Call(c Call) string {
	value, _ := exactjson.Parse(c.Arguments)
	if _, isObject := value.(map[string]any); !isObject {
		if strings.TrimSpace(c.Arguments) != "" && (len(c.Credentials) > 0 || NamesSecret(c.Arguments)) {
			return Hidden
		}
		return m.Replace(c.Arguments)
	}
	masked, _ := hide(value, c.Credentials, c.Misshapen)
	if text := exactjson.Canonical(m.value(masked, true)); text != exactjson.Canonical(value) {
		return text
	}
	return c.Arguments
}

// value masks after parsing, so that no choice of escapes hides a secret from the search. The outermost keys
// are the names of arguments, and stay.
func (m *Masker) value(value any, outermost bool) any {
	switch value := value.(type) {
	case map[string]any:
		members := make(map[string]any, len(value))
		for i, key := range slices.Sorted(maps.Keys(value)) {
			name := key
			if !outermost {
				name = m.Replace(key)
			}
			for _, taken := members[name]; taken; _, taken = members[name] {
				name = fmt.Sprint(name, " ", i+1)
			}
			members[name] = m.value(value[key], false)
		}
		return members
	case []any:
		for i, item := range value {
			value[i] = m.value(item, false)
		}
	case string, exactjson.Number:
		if text := fmt.Sprint(value); text != Hidden {
			if masked := m.Replace(text); masked != text {
				return masked
			}
		}
	}
	return value
}

func hide(arguments any, paths []string, byName bool) (masked any, secrets []string) {
	var walk func(value any, ahead []string, hidden bool) any
	walk = func(value any, ahead []string, hidden bool) any {
		switch value := value.(type) {
		case map[string]any:
			members := make(map[string]any, len(value))
			for _, key := range slices.Sorted(maps.Keys(value)) {
				named := slices.Contains(ahead, key) || byName && NamesSecret(key)
				members[key] = walk(value[key], below(ahead, key), hidden || named)
			}
			return members
		case []any:
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = walk(item, ahead, hidden)
			}
			return items
		case string, exactjson.Number:
			if hidden {
				secrets = append(secrets, fmt.Sprint(value))
				return Hidden
			}
		}
		return value
	}
	return walk(arguments, paths, false), secrets
}

// below returns what is left of the paths that lead through a key.
func below(paths []string, key string) (rests []string) {
	for _, path := range paths {
		if rest, through := strings.CutPrefix(path, key+"."); through {
			rests = append(rests, rest)
		}
	}
	return rests
}
