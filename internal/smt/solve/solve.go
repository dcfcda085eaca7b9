// Package solve finds a JSON value that meets a condition, or proves that there is none.
//
// Z3 decides the logic, and the shapes and counts of arrays and objects. To Z3 each test of a string or a number
// is a bare Boolean: this package checks the combination that Z3 picks, and tells it those that cannot hold.
// So no text from a policy is ever written into a query.
package solve

import (
	"context"
	"errors"
	"math/big"
	"strings"

	"github.com/remit-authz/remit/internal/policy/condition"
)

// Solver is an SMT solver in incremental mode.
type Solver interface {
	Send(commands string)
	Check(ctx context.Context) (bool, error)
	Values(ctx context.Context, names []string) (map[string]*big.Int, error)
}

// Undecided is an error that leaves the solver fit for use.
type Undecided struct{ error }

var errUnconfirmed = errors.New("the difference rests on a format, on uniqueItems, on a part of the tool's schema " +
	"that the comparison does not decide, or on a value too large to send")

// maxGuesses bounds the models that are tried and come to nothing.
const maxGuesses = 24

// Find returns a value that surely meets goal and that confirm accepts. If it returns false and no error, no
// value meets goal.
func Find(ctx context.Context, solver Solver, goal *condition.Condition, confirm func(any) bool) (any, bool, error) {
	f, err := encode(ctx, goal)
	if err != nil {
		return nil, false, Undecided{err}
	}
	solver.Send("(push)" + f.declarations.String() + f.assertions.String())
	defer solver.Send("(pop)")
	var doubt error // Once set, a model has been ruled out without proof.
	for guesses := 0; guesses < maxGuesses; {
		if satisfiable, err := solver.Check(ctx); err != nil {
			return nil, false, err
		} else if !satisfiable {
			return nil, false, doubt
		}
		values, err := solver.Values(ctx, f.names)
		if err != nil {
			return nil, false, err
		}
		m := newModel(values, f.goal)
		conflicts, err := m.chooseScalars(ctx, f.nodes)
		if len(conflicts) == 0 {
			if err == nil {
				if value, ok := m.build(ctx, f.nodes[0]); ok && confirm(value) {
					return value, true, nil
				}
				err = errUnconfirmed
			}
			doubt, conflicts = Undecided{err}, [][]literal{m.leaves}
			guesses++
		}
		for _, conflict := range conflicts {
			solver.Send("(assert (not " + application("and", "true", conflict) + "))")
		}
	}
	return nil, false, doubt
}

func application(operator, neutral string, parts []literal) string {
	var text strings.Builder
	text.WriteString("(" + operator + " " + neutral)
	for _, part := range parts {
		text.WriteString(" " + part.String())
	}
	return text.String() + ")"
}
