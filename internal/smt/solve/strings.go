package solve

import (
	"context"
	"math"

	"github.com/remit-authz/remit/internal/policy/condition"
	"github.com/remit-authz/remit/internal/smt/words"
)

const (
	maxStates = 200_000
	// A smaller conflict only saves rounds with Z3, so it is worth less of a search.
	maxStatesToShrink = 10_000
)

// typicalOfFormat holds only strings in each format. It helps to find a witness and proves nothing.
var typicalOfFormat = map[string]string{
	"date":                  `^[12]\d\d\d-(0[1-9]|1[012])-(0[1-9]|1\d|2[0-8])$`,
	"date-time":             `^[12]\d\d\d-(0[1-9]|1[012])-(0[1-9]|1\d|2[0-8])T[01]\d:[0-5]\d:[0-5]\dZ$`,
	"duration":              `^P\d+D$`,
	"email":                 `^\w+(\.\w+)*@[a-z\d]+(\.[a-z\d]+)+$`,
	"hostname":              `^[a-z\d]+(\.[a-z\d]+)*$`,
	"ipv4":                  `^((1\d\d|[1-9]?\d)\.){3}(1\d\d|[1-9]?\d)$`,
	"ipv6":                  `^[a-f\d]{1,4}::[a-f\d]{1,4}$`,
	"iri":                   typicalURL,
	"iri-reference":         typicalURL,
	"json-pointer":          `^(/\w+)*$`,
	"relative-json-pointer": `^\d(/\w+)*$`,
	"time":                  `^[01]\d:[0-5]\d:[0-5]\dZ$`,
	"uri":                   typicalURL,
	"uri-reference":         typicalURL,
	"uri-template":          typicalURL,
	"uuid":                  `^[a-f\d]{8}(-[a-f\d]{4}){3}-[a-f\d]{12}$`,
}

const typicalURL = `^[a-z]+://[a-z\d.-]+(/[\w./-]*)?$`

// findString leaves formats out of its proof, and guesses at them only for a witness.
func findString(ctx context.Context, facts []fact, maxStates int) (any, bool, error) {
	text, found, err := words.Find(ctx, problemOf(facts, false, maxStates))
	if !found || meets(facts, text) {
		return text, found, err
	}
	if text, found, _ = words.Find(ctx, problemOf(facts, true, maxStates)); found && meets(facts, text) {
		return text, true, nil
	}
	return nil, false, errUnconfirmed
}

func problemOf(facts []fact, guessFormats bool, maxStates int) words.Problem {
	problem := words.Problem{MaxLength: math.MaxInt, MaxStates: maxStates}
	for _, f := range facts {
		patterns := &problem.Avoid
		if f.holds {
			patterns = &problem.Match
		}
		switch c := f.condition; {
		case c.Op == condition.OpLength && f.holds:
			problem.MinLength = max(problem.MinLength, c.Count)
		case c.Op == condition.OpLength:
			problem.MaxLength = min(problem.MaxLength, c.Count-1)
		case c.Op == condition.OpPattern:
			*patterns = append(*patterns, c.Pattern.String())
		case c.Op == condition.OpIn:
			for _, value := range c.Set.Values { // One that holds has been tried member by member.
				problem.Except = append(problem.Except, value.(string))
			}
		case guessFormats:
			*patterns = append(*patterns, typicalOfFormat[c.Name])
		}
	}
	return problem
}
