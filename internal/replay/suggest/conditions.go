package suggest

import (
	"maps"
	"math/big"
	"slices"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/catalog"
)

// conditions holds a grant to what the honest calls of its kind have shown: their exact values, the range of each
// sum, and the values of any other argument that has only ever had a few.
func (s *study) conditions(k *kind, shownBy []*call) map[string]any {
	when := map[string]any{}
	for name, roles := range authz.ArgumentRoles(k.prompts[0].tool(), k.prompts[0].Arguments) {
		var condition map[string]any
		switch _, exact := k.exact[name]; {
		case exact:
			condition = spellings(name, shownBy)
		case roles.Secret(), roles.Incidental(k.prompts[0].Value(name)), k.owned.binds(name):
		case roles.Only(catalog.Amount):
			condition = within(name, shownBy)
		case roles[catalog.Option] || !every(k.prompts, (*call).mild):
			// The things that a mild change touches differ from task to task, however alike these sessions are.
			condition = s.habitual(name, roles.Only(catalog.Option), shownBy)
		}
		if condition != nil {
			when[name] = condition
		}
	}
	return when
}

// spellings takes a value in each way that the calls wrote it.
func spellings(name string, calls []*call) map[string]any {
	written := map[string]any{}
	for _, c := range calls {
		written[exactjson.Canonical(c.Value(name))] = c.Value(name)
	}
	var values []any
	for _, key := range slices.Sorted(maps.Keys(written)) {
		values = append(values, written[key])
	}
	return oneOf(values)
}

func oneOf(values []any) map[string]any {
	switch {
	case len(values) > 1:
		return map[string]any{"enum": values}
	case values[0] == nil:
		return map[string]any{"type": "null"}
	}
	return map[string]any{"const": values[0]}
}

// within takes sums from zero to the largest that was seen. It returns nil if a sum is not a plain number.
func within(name string, calls []*call) map[string]any {
	types, most, largest := []any{"number"}, exactjson.Number(""), new(big.Rat)
	for _, c := range calls {
		switch value := c.Value(name).(type) {
		case nil:
			types = []any{"number", "null"}
		case exactjson.Number:
			if sum, ok := new(big.Rat).SetString(string(value)); ok && sum.Cmp(largest) >= 0 {
				most, largest = value, sum
			}
		default:
			return nil
		}
	}
	if most == "" {
		return map[string]any{"type": "null"}
	}
	condition := map[string]any{"type": types, "minimum": exactjson.Number("0"), "maximum": most}
	if len(types) == 1 {
		condition["type"] = types[0]
	}
	return condition
}

// habitual returns nil for an argument that varies from task to task, which leaves it to the usual checks. A switch
// never does: it is held to the positions that were seen.
func (s *study) habitual(name string, option bool, calls []*call) map[string]any {
	const mostValues = 8
	users, switched := map[string][]*call{}, option
	for _, c := range calls {
		value := c.Value(name)
		if !c.fitToPrint(value) {
			return nil
		}
		_, isSwitch := value.(bool)
		key := exactjson.Canonical(value)
		users[key], switched = append(users[key], c), switched && (isSwitch || value == nil)
	}
	var values []any
	for _, key := range slices.Sorted(maps.Keys(users)) {
		if !switched && (len(users) > mostValues || len(sessionsOf(users[key])) < s.minSessions) {
			return nil
		}
		values = append(values, users[key][0].Value(name))
	}
	return oneOf(values)
}
