package solve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/policy/condition"
)

// collection is an unknown array or object of any size. It has the members that tests name, then a few
// representatives, each of which stands for any number of members that the tests cannot tell apart.
type collection struct {
	tests   []test
	members []member
}

type member struct {
	present literal
	copies  string // An Int, for a representative.
	name    string // For a named property.
	key     *node  // For an object's representative.
	value   *node
}

func (f *formula) addRepresentatives(c *collection, keyed bool) []member {
	named := len(c.members)
	for range representatives(c.tests) {
		m := member{copies: f.declare("Int"), value: f.newNode()}
		f.assert("(>= %s 0)", m.copies)
		m.present = f.define(f.fresh(), "(> %s 0)", m.copies)
		if keyed {
			m.key = f.newNode()
			f.assert("%s", f.is(m.key, condition.String))
		}
		c.members = append(c.members, m)
	}
	return c.members[named:]
}

// representatives returns how many are enough for every collection to have a likeness that serves the goal as
// well. For each predicate keep as many matching members as its highest threshold, or all there are. The other
// members meet only predicates that are past caring, so copies of one of them can replace them. Nor are there
// more kinds of member than combinations of predicates. A predicate that the goal only wants no member to meet
// needs none kept: no copy meets it unless its original did.
func representatives(tests []test) int {
	type predicate struct {
		value, key condition.ID
		sure       bool
	}
	thresholds := map[predicate]int{}
	counted := 0
	for _, t := range tests {
		if t.Op != condition.OpItems && t.Op != condition.OpProperties {
			continue
		}
		if counted = 1; t.Count <= 1 && !t.wantedTrue {
			continue
		}
		if p := (predicate{t.Parts[0].ID, t.Parts[len(t.Parts)-1].ID, t.sure}); p.value != condition.Always.ID || p.key != p.value {
			thresholds[p] = max(thresholds[p], t.Count, 1)
		}
	}
	total := 0
	for _, count := range thresholds {
		total += count
	}
	if total == len(thresholds) { // A copy of any member disturbs no threshold of one.
		return max(total, counted)
	}
	return min(total+1, 1<<min(len(thresholds), 30))
}

func (f *formula) defineArray(ctx context.Context, n *node) {
	array, named := &n.array, 0
	for _, t := range array.tests {
		if named = max(named, t.Index); t.Op == condition.OpItem {
			named = max(named, t.Index+1)
		}
	}
	previous := yes
	for range named {
		m := member{present: f.fresh(), value: f.newNode()}
		f.assert("(=> %s %s)", m.present, previous)
		array.members, previous = append(array.members, m), m.present
	}
	for _, m := range f.addRepresentatives(array, false) {
		f.assert("(=> %s %s)", m.present, previous)
	}
	for _, t := range array.tests {
		if t.Op == condition.OpItem {
			f.defineCount(ctx, t, 1, array.members[t.Index:t.Index+1])
		} else {
			f.defineCount(ctx, t, t.Count, array.members[t.Index:])
		}
	}
}

func (f *formula) defineObject(ctx context.Context, n *node) {
	object, position := &n.object, map[string]int{}
	for _, t := range object.tests {
		if t.Op == condition.OpProperty {
			position[t.Name] = 0
		} else {
			addListedKeys(t.Parts[1], position)
		}
	}
	var names []any
	for i, name := range slices.Sorted(maps.Keys(position)) {
		position[name], names = i, append(names, name)
		object.members = append(object.members, member{present: f.fresh(), name: name, value: f.newNode()})
	}
	for _, m := range f.addRepresentatives(object, true) {
		m.key.notKeys = names
	}
	for _, t := range object.tests {
		if t.Op == condition.OpProperty {
			f.defineCount(ctx, t, 1, object.members[position[t.Name]:][:1])
		} else {
			f.defineCount(ctx, t, t.Count, object.members)
		}
	}
}

// addListedKeys names the keys that a condition lists, because a representative could repeat one.
func addListedKeys(key *condition.Condition, names map[string]int) {
	if key.Op == condition.OpIn {
		for _, value := range key.Set.Values {
			if name, ok := value.(string); ok {
				names[name] = 0
			}
		}
	}
	for _, part := range key.Parts {
		addListedKeys(part, names)
	}
}

// defineCount makes a test's literal hold when at least count of the members meet it.
func (f *formula) defineCount(ctx context.Context, t test, count int, members []member) {
	var sum strings.Builder
	parts := make([]literal, len(members))
	for i, m := range members {
		if ctx.Err() != nil {
			panic(errTooLarge)
		}
		if keyFits := f.keyFits(t, m); keyFits != no {
			parts[i] = f.and(m.present, keyFits, f.holds(t.Parts[0], m.value, t.sure))
		}
		fmt.Fprintf(&sum, " (ite %s %s 0)", parts[i], cmp.Or(m.copies, "1"))
	}
	if count == 1 {
		f.defineAny(t.literal, parts)
	} else {
		t.kind, t.parts = threshold, parts
		f.define(t.literal, "(>= (+ 0%s) %d)", sum.String(), count)
	}
	t.wantParts()
}

func (f *formula) keyFits(t test, m member) literal {
	switch {
	case t.Op != condition.OpProperties:
		return yes
	case m.key != nil:
		return f.holds(t.Parts[1], m.key, t.sure)
	default:
		truth := t.Parts[1].Test(m.name)
		return constant(truth == condition.Yes || truth == condition.Maybe && !t.sure)
	}
}
