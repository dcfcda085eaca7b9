package schema

import "github.com/santhosh-tekuri/jsonschema/v6"

// combinations checks the keywords that apply other schemas to the same value.
func (c *checker) combinations(s *jsonschema.Schema, value any, hops int) result {
	r := held
	for _, part := range s.AllOf {
		r = r.and(c.check(part, value, hops))
	}
	if len(s.AnyOf) > 0 {
		r = r.and(c.anyOf(s, value, hops))
	}
	if len(s.OneOf) > 0 {
		r = r.and(c.oneOf(s, value, hops))
	}
	if s.Not != nil {
		r = r.and(result{outcome: holds - c.check(s.Not, value, hops).outcome, schema: s, keyword: "not"})
	}
	if s.If != nil {
		r = r.and(c.conditional(s, value, hops))
	}
	return r
}

func (c *checker) anyOf(s *jsonschema.Schema, value any, hops int) (best result) {
	for _, branch := range s.AnyOf {
		switch r := c.check(branch, value, hops); {
		case r.outcome == holds:
			return r
		case r.outcome == undecided:
			best = r
		case best.outcome == fails:
			best = best.closer(r)
		}
	}
	return best
}

func (c *checker) oneOf(s *jsonschema.Schema, value any, hops int) (best result) {
	var branches [holds + 1]int
	for _, branch := range s.OneOf {
		r := c.check(branch, value, hops)
		if branches[r.outcome]++; r.outcome == fails {
			best = best.closer(r)
		}
	}
	switch {
	case branches[holds] > 1:
		return verdictOn(false, s, "oneOf")
	case branches[undecided] > 0:
		return result{outcome: undecided}
	case branches[holds] == 1:
		return held
	}
	return best
}

func (c *checker) conditional(s *jsonschema.Schema, value any, hops int) result {
	switch c.check(s.If, value, hops).outcome {
	case holds:
		return c.check(s.Then, value, hops)
	case fails:
		return c.check(s.Else, value, hops)
	default:
		if then := c.check(s.Then, value, hops); then.outcome == c.check(s.Else, value, hops).outcome {
			return then
		}
		return result{outcome: undecided}
	}
}

// provided gives the result of a schema that applies only as surely as its condition holds.
func provided(condition outcome, r result) result {
	r.outcome = max(r.outcome, holds-condition)
	return r
}

func combines(s *jsonschema.Schema) bool {
	return len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) > 0 || s.Not != nil || s.If != nil
}
