package solve

import (
	"context"
	"maps"
	"slices"

	"github.com/remit-authz/remit/internal/policy/condition"
)

// node is an unknown JSON value. It has a value of every kind, and its kind says which of them counts.
type node struct {
	kind    string // An Int: a condition.Kind.
	isKind  map[condition.Kind]literal
	isTrue  literal
	unique  literal
	numbers []test
	strings []test
	notKeys []any // Where the node is a key: those of the object's named properties.

	array, object collection
}

func (n *node) scalarTests(kind condition.Kind) []test {
	if kind == condition.Number {
		return n.numbers
	}
	return n.strings
}

// test is a literal that stands for a condition on a node.
type test struct {
	literal
	*condition.Condition
	sure bool
}

func (f *formula) newNode() *node {
	n := &node{kind: f.declare("Int"), isKind: map[condition.Kind]literal{}}
	f.assert("(<= %d %s %d)", condition.Null, n.kind, condition.Object)
	f.nodes = append(f.nodes, n)
	return n
}

// encode works from the outside in: only once every test of a node is known can it be given enough members.
func encode(ctx context.Context, goal *condition.Condition) (f *formula, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = errTooLarge
		}
	}()
	f = &formula{encoded: map[encoding]literal{}}
	f.goal = f.holds(goal, f.newNode(), true)
	f.assert("%s", f.goal)
	f.goal.want()
	for i := 0; i < len(f.nodes); i++ {
		f.orderBounds(f.nodes[i])
		f.relateSets(ctx, f.nodes[i].strings)
		f.relateSets(ctx, f.nodes[i].numbers)
		f.defineArray(ctx, f.nodes[i])
		f.defineObject(ctx, f.nodes[i])
	}
	return f, nil
}

// holds returns a literal for "c is Yes" if sure is set, and for "c is not No" otherwise.
func (f *formula) holds(c *condition.Condition, n *node, sure bool) literal {
	key := encoding{c.ID, n, sure || !c.Unsure()}
	l, ok := f.encoded[key]
	if !ok {
		l = f.translate(c, n, key.sure)
		f.encoded[key] = l
	}
	return l
}

func (f *formula) translate(c *condition.Condition, n *node, sure bool) literal {
	parts := func(sure bool) []literal {
		literals := make([]literal, len(c.Parts))
		for i, part := range c.Parts {
			literals[i] = f.holds(part, n, sure)
		}
		return literals
	}
	// The kind comes first, so that a model never blames a string test for a value that is no string.
	tested := func(kind condition.Kind, tests *[]test) literal {
		*tests = append(*tests, test{f.fresh(), c, sure})
		return f.and(f.is(n, kind), (*tests)[len(*tests)-1].literal)
	}
	switch c.Op {
	case condition.OpUnknown:
		return constant(!sure)
	case condition.OpAll:
		return f.and(parts(sure)...)
	case condition.OpAny:
		return f.or(parts(sure)...)
	case condition.OpOne:
		return f.and(f.or(parts(sure)...), f.atLeastTwo(parts(!sure)).not())
	case condition.OpNot:
		return parts(!sure)[0].not()
	case condition.OpSurely:
		return parts(true)[0]
	case condition.OpKind:
		return f.is(n, c.Kind)
	case condition.OpIn:
		switch kind, uniform := commonKind(c.Set.Values); {
		case uniform && kind == condition.String:
			return tested(kind, &n.strings)
		case uniform && kind == condition.Number:
			return tested(kind, &n.numbers)
		default:
			return f.member(c.Set.Values, n)
		}
	case condition.OpAbove, condition.OpBelow, condition.OpMultiple:
		return tested(condition.Number, &n.numbers)
	case condition.OpLength, condition.OpPattern, condition.OpFormat:
		return tested(condition.String, &n.strings)
	case condition.OpItem, condition.OpItems:
		return tested(condition.Array, &n.array.tests)
	case condition.OpProperty, condition.OpProperties:
		return tested(condition.Object, &n.object.tests)
	case condition.OpUnique:
		// All that Z3 is told: a short array is unique. Whether a longer one can be is left to the witness.
		n.unique = f.fresh()
		return f.and(f.is(n, condition.Array), f.or(f.holds(condition.Items(2, 0, condition.Always), n, true).not(), n.unique))
	default:
		panic("an operator has no encoding")
	}
}

func (f *formula) is(n *node, kind condition.Kind) literal {
	if _, ok := n.isKind[kind]; !ok {
		n.isKind[kind] = f.define(f.fresh(), "(= %s %d)", n.kind, kind)
	}
	return n.isKind[kind]
}

func (f *formula) atLeastTwo(parts []literal) literal {
	one, two := no, no
	for _, part := range parts {
		one, two = f.or(one, part), f.or(two, f.and(one, part))
	}
	return two
}

func commonKind(values []any) (kind condition.Kind, uniform bool) {
	for i, value := range values {
		if i > 0 && condition.KindOf(value) != kind {
			return kind, false
		}
		kind = condition.KindOf(value)
	}
	return kind, true
}

// member splits a set by kind, and spells out its arrays and objects.
func (f *formula) member(values []any, n *node) literal {
	var strings, numbers []any
	var options []literal
	for _, value := range values {
		switch value := value.(type) {
		case nil:
			options = append(options, f.is(n, condition.Null))
		case bool:
			if n.isTrue == no {
				n.isTrue = f.fresh()
			}
			options = append(options, f.and(f.is(n, condition.Boolean), literal{n.isTrue.term, !value}))
		case string:
			strings = append(strings, value)
		case []any, map[string]any:
			options = append(options, f.holds(spelledOut(value), n, true))
		default:
			numbers = append(numbers, value)
		}
	}
	for _, scalars := range [][]any{strings, numbers} {
		if len(scalars) > 0 {
			options = append(options, f.holds(condition.In(scalars...), n, true))
		}
	}
	return f.or(options...)
}

func spelledOut(value any) *condition.Condition {
	parts := []*condition.Condition{condition.Is(condition.KindOf(value))}
	if items, ok := value.([]any); ok {
		for i, item := range items {
			parts = append(parts, condition.Item(i, condition.In(item)))
		}
		return condition.All(append(parts, condition.Not(condition.Items(len(items)+1, 0, condition.Always)))...)
	}
	object, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		parts = append(parts, condition.Property(key, condition.In(object[key])))
	}
	return condition.All(append(parts, condition.Not(condition.Properties(len(object)+1, condition.Always, condition.Always)))...)
}
