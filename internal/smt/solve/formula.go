package solve

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/remit-authz/remit/internal/policy/condition"
)

const maxNames = 100_000

var errTooLarge = errors.New("the conditions are too large to compare")

// term is a Boolean constant of the query. One with parts holds when enough of them do.
type term struct {
	name  string
	parts []literal
	kind  termKind

	wantedTrue, wantedFalse bool // Whether that value can help the goal.
}

type termKind uint8

const (
	leaf        termKind = iota
	disjunction          // One part is enough.
	threshold            // Parts have weights, which must add up.
)

// literal is a term or its negation. With no term it is the constant false or true.
type literal struct {
	*term
	negated bool
}

var no, yes = literal{}, literal{negated: true}

func (l literal) not() literal { return literal{l.term, !l.negated} }

// want records that the goal may gain from l holding. Every term grows with its parts, so that passes down.
func (l literal) want() {
	if l.term == nil {
		return
	}
	wanted := &l.wantedTrue
	if l.negated {
		wanted = &l.wantedFalse
	}
	if !*wanted {
		*wanted = true
		l.wantParts()
	}
}

func (t *term) wantParts() {
	for _, part := range t.parts {
		if t.wantedTrue {
			part.want()
		}
		if t.wantedFalse {
			part.not().want()
		}
	}
}

func (l literal) String() string {
	switch {
	case l.term == nil:
		return strconv.FormatBool(l.negated)
	case l.negated:
		return "(not " + l.name + ")"
	default:
		return l.name
	}
}

// formula is a query under construction. Its text holds only numbers and names that it made up.
type formula struct {
	declarations, assertions strings.Builder
	names                    []string
	nodes                    []*node
	goal                     literal
	encoded                  map[encoding]literal
	related                  int // The evaluations that relateSets has spent.
}

type encoding struct {
	condition condition.ID
	node      *node
	sure      bool
}

func (f *formula) declare(sort string) string {
	if len(f.names) == maxNames {
		panic(errTooLarge)
	}
	name := "v" + strconv.Itoa(len(f.names))
	f.names = append(f.names, name)
	fmt.Fprintf(&f.declarations, "(declare-const %s %s)\n", name, sort)
	return name
}

func (f *formula) assert(format string, arguments ...any) {
	fmt.Fprintf(&f.assertions, "(assert "+format+")\n", arguments...)
}

func (f *formula) fresh() literal { return literal{term: &term{name: f.declare("Bool")}} }

func (f *formula) define(l literal, format string, arguments ...any) literal {
	f.assert("(= %s %s)", l, fmt.Sprintf(format, arguments...))
	return l
}

// defineAny makes l, which is fresh, hold when some part does.
func (f *formula) defineAny(l literal, parts []literal) literal {
	l.kind, l.parts = disjunction, parts
	return f.define(l, "%s", application("or", "false", parts))
}

func (f *formula) or(parts ...literal) literal {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part literal) bool { return part == no })
	switch {
	case len(parts) == 0:
		return no
	case slices.Contains(parts, yes):
		return yes
	case len(parts) == 1:
		return parts[0]
	default:
		return f.defineAny(f.fresh(), parts)
	}
}

func (f *formula) and(parts ...literal) literal {
	negated := make([]literal, len(parts))
	for i, part := range parts {
		negated[i] = part.not()
	}
	return f.or(negated...).not()
}

func constant(holds bool) literal { return literal{negated: holds} }
