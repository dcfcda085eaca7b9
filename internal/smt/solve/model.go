package solve

import (
	"context"
	"math/big"
	"slices"
	"strconv"

	"github.com/remit-authz/remit/internal/exactjson"
	"github.com/remit-authz/remit/internal/limit"
	"github.com/remit-authz/remit/internal/policy/condition"
)

// model is Z3's assignment. Z3 gives every test a value, but only those that the goal needs bind the witness.
type model struct {
	values  map[string]*big.Int
	needed  map[*term]bool
	leaves  []literal // Those needed, each as it is true.
	strings map[*node]string
	size    int // About that of the witness so far, in bytes.
}

func newModel(values map[string]*big.Int, goal literal) *model {
	m := &model{values: values, needed: map[*term]bool{}, strings: map[*node]string{}}
	m.need(goal)
	return m
}

func (m *model) isTrue(l literal) bool {
	return (l.term != nil && m.values[l.name].Sign() != 0) != l.negated
}

// need marks enough of a literal's parts to fix its value.
func (m *model) need(l literal) {
	if l.term == nil || m.needed[l.term] {
		return
	}
	m.needed[l.term] = true
	holds := m.isTrue(literal{term: l.term})
	if l.kind != disjunction {
		m.leaves = append(m.leaves, literal{l.term, !holds})
	}
	for _, part := range l.parts {
		if m.isTrue(part) == holds {
			m.need(part)
			if holds && l.kind == disjunction {
				return
			}
		}
	}
}

// fact is a test whose result the witness must have.
type fact struct {
	condition *condition.Condition
	holds     bool
	literal   literal // As it is true.
}

func (m *model) facts(tests []test) []fact {
	var facts []fact
	for _, t := range tests {
		if holds := m.isTrue(t.literal); m.needed[t.term] {
			facts = append(facts, fact{t.Condition, holds, literal{t.term, !holds}})
		}
	}
	return facts
}

func firstBroken(facts []fact, value any) int {
	return slices.IndexFunc(facts, func(f fact) bool { return (f.condition.Test(value) == condition.Yes) != f.holds })
}

func (m *model) build(ctx context.Context, n *node) (any, bool) {
	if m.size += 2 + len(m.strings[n]); limit.ArgumentsSize.Check(m.size) != nil || ctx.Err() != nil {
		return nil, false
	}
	switch condition.Kind(m.values[n.kind].Int64()) {
	case condition.Boolean:
		return m.isTrue(n.isTrue), true
	case condition.Number:
		return m.number(n)
	case condition.String:
		return m.strings[n], true
	case condition.Array:
		return m.array(ctx, n)
	case condition.Object:
		return m.object(ctx, n)
	default:
		return nil, true
	}
}

func (m *model) copies(of member) int {
	switch copies := m.values[of.copies]; {
	case !m.isTrue(of.present):
		return 0
	case copies == nil:
		return 1
	case copies.Cmp(big.NewInt(int64(limit.ArgumentsSize.Max))) > 0:
		return limit.ArgumentsSize.Max // Enough for build to refuse.
	default:
		return int(copies.Int64())
	}
}

func (m *model) array(ctx context.Context, n *node) (any, bool) {
	items := []any{}
	uniqueness := m.needed[n.unique.term]
	for _, of := range n.array.members {
		for range m.copies(of) {
			item, ok := m.build(ctx, of.value)
			if ok && uniqueness && m.isTrue(n.unique) {
				item, ok = m.unlike(ctx, items, item, of.value, n.array.tests)
			}
			if !ok {
				return nil, false
			}
			items = append(items, item)
		}
	}
	if uniqueness && !m.isTrue(n.unique) && len(items) > 1 && len(condition.In(items...).Set.Values) == len(items) {
		items[len(items)-1] = items[len(items)-2]
	}
	return items, true
}

// unlike guesses at an item that is not yet taken and that the array's tests judge as they do the given one.
func (m *model) unlike(ctx context.Context, taken []any, item any, of *node, tests []test) (any, bool) {
	repeats := condition.In(taken...)
	if repeats.Test(item) == condition.No {
		return item, true
	}
	var guesses []any
	for _, t := range slices.Concat(of.strings, of.numbers) {
		if t.Op == condition.OpIn {
			guesses = append(guesses, t.Set.Values...)
		}
	}
	texts := slices.DeleteFunc(slices.Clone(taken), func(value any) bool { return condition.KindOf(value) != condition.String })
	if text, found, _ := findString(ctx, m.facts(of.strings), texts, maxStates); found {
		guesses = append(guesses, text)
	}
	base, _ := item.(exactjson.Number)
	whole, _ := strconv.Atoi(string(base))
	for step := range len(taken) + 1 {
		guesses = append(guesses, exactjson.Number(strconv.Itoa(whole+step)), exactjson.Number(strconv.Itoa(whole-step)))
	}
	for _, guess := range append(guesses, true, false) {
		differs := func(t test) bool { return t.Parts[0].Test(guess) != t.Parts[0].Test(item) }
		if ctx.Err() == nil && repeats.Test(guess) == condition.No && !slices.ContainsFunc(tests, differs) {
			return guess, true
		}
	}
	return nil, false
}

func (m *model) object(ctx context.Context, n *node) (any, bool) {
	object := map[string]any{}
	var invented []any
	for _, of := range n.object.members {
		for range m.copies(of) {
			key, ok := of.name, true
			if of.key != nil {
				key, ok, _ = findString(ctx, m.facts(of.key.strings), slices.Concat(of.key.notKeys, invented), maxStates)
				invented = append(invented, key)
			}
			if ok {
				object[key], ok = m.build(ctx, of.value)
			}
			if !ok {
				return nil, false
			}
		}
	}
	return object, true
}
