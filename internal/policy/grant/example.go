package grant

import (
	"maps"
	"slices"

	"github.com/remit-authz/remit/internal/policy"
)

// Example is made-up records, one for each of a grant's lookups. They go with a call to make a witness.
type Example []*ExampleRecord

// ExampleRecord is one of them.
type ExampleRecord struct {
	From   string              `json:"from"`
	InHand bool                `json:"in_hand,omitzero"`
	Fields map[string][]string `json:"fields"`
}

// Example returns records that meet the grant's bindings for a call, and have no other field.
func (g *Grant) Example(call policy.Call) (example Example) {
	arguments, named := leavesOf(call, nil), map[string]*ExampleRecord{}
	for _, lookup := range g.Lookups {
		named[lookup.Name] = &ExampleRecord{From: lookup.Tool, InHand: lookup.InHand, Fields: map[string][]string{}}
		example = append(example, named[lookup.Name])
	}
	for _, b := range g.Bindings {
		if given := arguments[b.Argument]; given != nil {
			named[b.Field.Record].Fields[b.Field.Key] = []string{textOf(given.values[0])}
		}
	}
	for _, lookup := range slices.Backward(g.Lookups) {
		for key, other := range lookup.Where {
			own, others := named[lookup.Name].Fields, named[other.Record].Fields
			shared := slices.Compact(slices.Concat(own[key], others[other.Key]))
			if len(shared) == 0 {
				shared = []string{other.String()}
			}
			own[key], others[other.Key] = shared, shared
		}
	}
	return example
}

// Tool implements Record.
func (r *ExampleRecord) Tool() string { return r.From }

// Field implements Record.
func (r *ExampleRecord) Field(key string) []string { return r.Fields[key] }

// Keys implements Record.
func (r *ExampleRecord) Keys() []string { return slices.Sorted(maps.Keys(r.Fields)) }

// Contested implements Record.
func (*ExampleRecord) Contested(string) bool { return false }

// Allowed implements Records.
func (Example) Allowed() []policy.Call { return nil }

// Holding implements Records. It returns them all, and a grant checks each.
func (e Example) Holding(string) (records []Record) {
	for _, record := range e {
		records = append(records, record)
	}
	return records
}

// InHand implements Records.
func (e Example) InHand(string) []Record {
	return slices.DeleteFunc(slices.Clone(e), func(r *ExampleRecord) bool { return !r.InHand }).Holding("")
}
