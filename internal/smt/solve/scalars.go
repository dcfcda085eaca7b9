package solve

import (
	"context"
	"slices"

	"github.com/remit-authz/remit/internal/policy/condition"
)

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

func meets(facts []fact, value any) bool {
	return !slices.ContainsFunc(facts, func(f fact) bool { return (f.condition.Test(value) == condition.Yes) != f.holds })
}

// maxRelated bounds the evaluations that relateSets spends on one query. It only saves rounds with Z3.
const maxRelated = 50_000

// relateSets tells Z3 beforehand which tests all the members of a set pass, or all fail.
func (f *formula) relateSets(ctx context.Context, tests []test) {
	for _, set := range tests {
		if set.Op != condition.OpIn || !set.wantedTrue || f.related+len(set.Set.Values)*len(tests) > maxRelated {
			continue
		}
		f.related += len(set.Set.Values) * len(tests)
		for _, other := range tests {
			passes := func(value any) bool { return other.Test(value) == condition.Yes }
			first := passes(set.Set.Values[0])
			differs := func(value any) bool { return ctx.Err() != nil || passes(value) != first }
			if ctx.Err() != nil {
				return
			} else if !slices.ContainsFunc(set.Set.Values[1:], differs) {
				f.assert("(=> %s %s)", set.literal, literal{other.term, !first})
			}
		}
	}
}

// findScalar looks for a string or a number. It returns false and no error only if none, apart from those
// taken, meets the facts.
func findScalar(ctx context.Context, kind condition.Kind, facts []fact, taken []any, maxStates int) (any, bool, error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	if len(taken) > 0 {
		facts = append(slices.Clip(facts), fact{condition: condition.In(taken...)})
	}
	if i := slices.IndexFunc(facts, func(f fact) bool { return f.holds && f.condition.Op == condition.OpIn }); i >= 0 {
		for _, value := range facts[i].condition.Set.Values {
			if err := ctx.Err(); err != nil {
				return nil, false, err
			} else if meets(facts, value) {
				return value, true, nil
			}
		}
		return nil, false, nil
	}
	if kind == condition.Number {
		return chooseNumber(ctx, facts)
	}
	return findString(ctx, facts, maxStates)
}

// chooseScalars gives each node a string and a number, and returns sets of literals that none can meet.
func (m *model) chooseScalars(ctx context.Context, nodes []*node) (conflicts [][]literal, doubt error) {
	for _, n := range nodes {
		for _, kind := range []condition.Kind{condition.String, condition.Number} {
			facts := m.facts(n.scalarTests(kind))
			if len(facts) == 0 {
				continue
			}
			value, found, err := findScalar(ctx, kind, facts, n.notKeys, maxStates)
			if m.scalars[scalar{n, kind}] = value; err != nil {
				doubt = err
			} else if !found {
				conflicts = append(conflicts, conflictIn(ctx, kind, facts, n.notKeys))
			}
		}
	}
	return conflicts, doubt
}

// conflictIn takes facts that nothing meets. The fewer it returns, the more models Z3 is spared.
func conflictIn(ctx context.Context, kind condition.Kind, facts []fact, taken []any) []literal {
	impossible := func(some []fact) bool {
		_, found, err := findScalar(ctx, kind, some, taken, maxStatesToShrink)
		return !found && err == nil
	}
	var conflict []literal
	for _, f := range shrink(nil, facts, impossible) {
		conflict = append(conflict, f.literal)
	}
	return conflict
}

// shrink returns a part of facts that is still impossible together with kept, by halving (QuickXplain).
func shrink(kept, facts []fact, impossible func([]fact) bool) []fact {
	if len(kept) > 0 && impossible(kept) {
		return nil
	}
	if len(facts) == 1 {
		return facts
	}
	first, second := facts[:len(facts)/2], facts[len(facts)/2:]
	second = shrink(slices.Concat(kept, first), second, impossible)
	return slices.Concat(shrink(slices.Concat(kept, second), first, impossible), second)
}
