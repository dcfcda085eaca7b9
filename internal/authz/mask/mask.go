// Package mask hides credentials from the people who read a session.
package mask

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/exactjson"
)

// Hidden stands in place of a credential.
const Hidden = "[masked]"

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
	w := walker{copies: true, byName: true, misshapen: c.Misshapen}
	masked := w.walk(value, "", c.Credentials, false)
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
