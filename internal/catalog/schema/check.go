package schema

import (
	"reflect"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A check may take baseSteps, and stepsPerByte more for each byte of the value, up to mostSteps. Steps are counted and
// not timed, so that the answer is the same on every machine.
const baseSteps, stepsPerByte, mostSteps = 500_000, 64, 32_000_000

// Check returns nil unless a value, parsed by exactjson, surely does not fit a schema from CompileInput.
//
// The library's validator takes exponential time and memory on a recursive union. This one tries each definition
// once on each part of the value. It asserts no format. A pattern that needs backtracking is left to the tool: no
// authority rests on it, because policies and support check the value itself.
func Check(s *jsonschema.Schema, value any) *Fault {
	c := checker{root: value, budget: baseSteps}
	r := c.check(s, value, 0)
	if c.steps > c.budget {
		return &Fault{OverBudget: true}
	} else if r.outcome == fails {
		return r.describe()
	}
	return nil
}

type checker struct {
	root          any
	steps, budget int
	known         map[attempt]result
	programs      map[string]program
}

// attempt is a definition with a scalar, or with the address of an object or a list.
type attempt struct {
	schema *jsonschema.Schema
	value  any
}

// spend reports whether the budget covers the work. Once it does not, no result means anything.
func (c *checker) spend(steps int) bool {
	if c.steps += steps; c.steps > c.budget && c.budget == baseSteps {
		c.budget = min(baseSteps+stepsPerByte*sizeOf(c.root), mostSteps)
	}
	return c.steps <= c.budget
}

// sizeOf is about the length of a value's JSON, and is never zero.
func sizeOf(value any) int {
	size := 4
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += sizeOf(item)
		}
	case map[string]any:
		for key, member := range value {
			size += len(key) + sizeOf(member)
		}
	}
	return size
}

// check takes the number of references that have been followed since the last step into the value.
func (c *checker) check(s *jsonschema.Schema, value any, hops int) result {
	switch {
	case s == nil:
		return held
	case !c.spend(1):
		return result{outcome: undecided}
	case s.Bool != nil:
		return verdictOn(*s.Bool, s, "")
	}
	r := c.assertions(s, value)
	if r.outcome == fails {
		return r
	}
	switch value := value.(type) {
	case map[string]any:
		r = r.and(c.object(s, value, hops))
	case []any:
		r = r.and(c.list(s, value))
	}
	for _, target := range references(s) {
		if target != nil {
			r = r.and(c.follow(target, value, hops))
		}
	}
	if combines(s) {
		r = r.and(c.combinations(s, value, hops))
	}
	if r.outcome != fails && (s.UnevaluatedProperties != nil || s.UnevaluatedItems != nil) {
		r = r.and(c.unevaluated(s, value, hops))
	}
	return r
}

// references reads a dynamic one as a plain one, which it is in a schema that has one resource.
func references(s *jsonschema.Schema) [3]*jsonschema.Schema {
	targets := [3]*jsonschema.Schema{s.Ref, s.RecursiveRef}
	if s.DynamicRef != nil {
		targets[2] = s.DynamicRef.Ref
	}
	return targets
}

// follow remembers results, since only references let a schema reach one definition by many ways.
func (c *checker) follow(target *jsonschema.Schema, value any, hops int) result {
	const mostHops, worthKeeping = 64, 16
	if target == nil {
		return held
	} else if hops == mostHops {
		return verdictOn(false, target, "$ref")
	}
	key := attempt{target, value}
	switch value := value.(type) {
	case map[string]any, []any:
		key.value = reflect.ValueOf(value).UnsafePointer()
	case string:
		c.spend(len(value) / bytesPerStep)
	}
	if r, done := c.known[key]; done {
		return r
	}
	before := c.steps
	r := c.check(target, value, hops+1)
	if c.steps-before > worthKeeping {
		if c.known == nil {
			c.known = map[attempt]result{}
		}
		// The charge bounds the memory that a check holds.
		c.spend(worthKeeping)
		c.known[key] = r
	}
	return r
}
