package solve

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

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

// chooseStrings gives each node a string, and returns sets of literals that no string can meet.
func (m *model) chooseStrings(ctx context.Context, nodes []*node) (conflicts [][]literal, doubt error) {
	for _, n := range nodes {
		facts := m.facts(n.strings)
		if len(facts) == 0 {
			continue
		}
		text, found, err := findString(ctx, facts, n.notKeys, maxStates)
		if err != nil {
			doubt = err
		} else if !found {
			impossible := func(some []fact) bool {
				_, found, err := findString(ctx, some, n.notKeys, maxStatesToShrink)
				return !found && err == nil
			}
			var conflict []literal
			for _, f := range shrink(nil, facts, impossible) {
				conflict = append(conflict, f.literal)
			}
			conflicts = append(conflicts, conflict)
		}
		m.strings[n] = text
	}
	return conflicts, doubt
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

// findString returns false and no error only if no string, apart from those taken, meets the facts.
func findString(ctx context.Context, facts []fact, taken []any, maxStates int) (string, bool, error) {
	if ctx.Err() != nil {
		return "", false, words.ErrTooHard
	}
	if len(taken) > 0 {
		facts = append(slices.Clip(facts), fact{condition: condition.In(taken...)})
	}
	if i := slices.IndexFunc(facts, func(f fact) bool { return f.holds && f.condition.Op == condition.OpIn }); i >= 0 {
		for _, value := range facts[i].condition.Set.Values {
			if ctx.Err() != nil {
				return "", false, words.ErrTooHard
			} else if firstBroken(facts, value) < 0 {
				return value.(string), true, nil
			}
		}
		return "", false, nil
	}
	text, found, err := words.Find(ctx, problemOf(facts, false, maxStates))
	if !found || firstBroken(facts, text) < 0 {
		return text, found, err
	}
	if text, found, _ = words.Find(ctx, problemOf(facts, true, maxStates)); found && firstBroken(facts, text) < 0 {
		return text, true, nil
	}
	return "", false, errUnconfirmed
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
			*patterns = append(*patterns, alternatives(c.Set.Values))
		case guessFormats:
			*patterns = append(*patterns, typicalOfFormat[c.Name])
		}
	}
	return problem
}

// alternatives returns a pattern for exactly these strings.
func alternatives(texts []any) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text.(string))
	}
	slices.Sort(quoted) // The parser shares the prefixes of neighbours.
	return `^(?:` + strings.Join(quoted, "|") + `)$`
}
