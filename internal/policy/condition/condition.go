// Package condition reduces JSON Schemas to a few operators, and evaluates them.
//
// The evaluator and the comparison read the same tree, so they cannot differ on what a keyword means.
package condition

import (
	"crypto/sha256"
	"fmt"
	"math/big"

	"github.com/remit-authz/remit/internal/exactjson"
)

// Kind is a JSON value's type.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Boolean
	Number
	String
	Array
	Object
)

// Kinds lists every kind.
var Kinds = []Kind{Null, Boolean, Number, String, Array, Object}

func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// KindOf panics on a value that exactjson does not produce.
func KindOf(value any) Kind {
	switch value.(type) {
	case nil:
		return Null
	case bool:
		return Boolean
	case exactjson.Number:
		return Number
	case string:
		return String
	case []any:
		return Array
	case map[string]any:
		return Object
	default:
		panic(fmt.Sprintf("%T is not a JSON value", value))
	}
}

// Op is an operator. Unlike a JSON Schema keyword, one that concerns a kind of value is false of other kinds.
type Op uint8

// The operators, with the fields that they use.
const (
	OpUnknown    Op = iota // Maybe, whatever the value.
	OpAll                  // Every one of Parts holds.
	OpAny                  // At least one of Parts holds.
	OpOne                  // Exactly one of Parts holds.
	OpNot                  // Parts[0] does not hold.
	OpSurely               // Parts[0] is Yes. This is never Maybe.
	OpKind                 // The value is of Kind.
	OpIn                   // The value equals one of Set.
	OpAbove                // A number greater than Number.
	OpBelow                // A number less than Number.
	OpMultiple             // A multiple of Number.
	OpLength               // A string of at least Count code points.
	OpPattern              // A string in which Pattern is found.
	OpFormat               // A string in the format Name.
	OpUnique               // An array with no two items equal.
	OpItem                 // An array whose item at Index exists and meets Parts[0].
	OpItems                // An array in which at least Count items from Index on meet Parts[0].
	OpProperty             // An object whose property Name exists and meets Parts[0].
	OpProperties           // An object in which at least Count values meet Parts[0] under keys that meet Parts[1].
)

// ID is equal for conditions that are built alike.
type ID [sha256.Size]byte

// Condition is an immutable test of one value.
type Condition struct {
	ID      ID
	Op      Op
	Kind    Kind
	Parts   []*Condition
	Set     *Set
	Number  *big.Rat
	Pattern *Pattern
	Name    string
	Count   int
	Index   int

	nearest float64 // To Number.
	unsure  bool
	size    int // Operators, with shared parts counted each time that they are used.
}

// The constant conditions.
var (
	Always  = seal(Condition{Op: OpAll})
	Never   = seal(Condition{Op: OpAny})
	Unknown = seal(Condition{Op: OpUnknown})
)

func seal(c Condition) *Condition {
	text := fmt.Appendf(nil, "%d %d %d %d %q %v ", c.Op, c.Kind, c.Count, c.Index, c.Name, c.Number)
	if c.Set != nil {
		text = c.Set.appendKeys(text)
	}
	if c.Number != nil {
		c.nearest, _ = c.Number.Float64()
	}
	c.size, c.unsure = 1, c.Op == OpUnknown
	for _, part := range c.Parts {
		text = append(text, part.ID[:]...)
		c.unsure = c.unsure || part.unsure && c.Op != OpSurely
		c.size = min(c.size+part.size, operators.Max+1)
	}
	c.ID = sha256.Sum256(text)
	return &c
}

// All holds when every part does.
func All(parts ...*Condition) *Condition { return join(OpAll, Always, Never, parts) }

// Any holds when some part does.
func Any(parts ...*Condition) *Condition { return join(OpAny, Never, Always, parts) }

func join(op Op, neutral, deciding *Condition, parts []*Condition) *Condition {
	var kept []*Condition
	for _, part := range parts {
		if part == deciding {
			return deciding
		} else if part != neutral {
			kept = append(kept, part)
		}
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	default:
		return seal(Condition{Op: op, Parts: kept})
	}
}

// Not holds when c does not.
func Not(c *Condition) *Condition {
	switch {
	case c == Always:
		return Never
	case c == Never:
		return Always
	case c.Op == OpNot:
		return c.Parts[0]
	default:
		return seal(Condition{Op: OpNot, Parts: []*Condition{c}})
	}
}

// Surely is No where c is Maybe.
func Surely(c *Condition) *Condition {
	if !c.unsure {
		return c
	}
	return seal(Condition{Op: OpSurely, Parts: []*Condition{c}})
}

// Possibly is Yes where c is Maybe.
func Possibly(c *Condition) *Condition { return Not(Surely(Not(c))) }

// Unsure reports whether the condition can be Maybe.
func (c *Condition) Unsure() bool { return c.unsure }

// Is holds for values of one kind.
func Is(kind Kind) *Condition { return seal(Condition{Op: OpKind, Kind: kind}) }

// In holds for the given values.
func In(values ...any) *Condition { return seal(Condition{Op: OpIn, Set: newSet(values)}) }

// Matches holds for strings in which the pattern is found.
func Matches(pattern *Pattern) *Condition {
	return seal(Condition{Op: OpPattern, Pattern: pattern, Name: pattern.String()})
}

// Item holds for arrays whose item at index exists and meets c.
func Item(index int, c *Condition) *Condition {
	return seal(Condition{Op: OpItem, Index: index, Parts: []*Condition{c}})
}

// Items holds for arrays in which at least count items, from an index on, meet c.
func Items(count, from int, c *Condition) *Condition {
	return seal(Condition{Op: OpItems, Count: count, Index: from, Parts: []*Condition{c}})
}

// Property holds for objects whose named property exists and meets c.
func Property(name string, c *Condition) *Condition {
	return seal(Condition{Op: OpProperty, Name: name, Parts: []*Condition{c}})
}

// Properties holds for objects in which at least count properties meet both conditions.
func Properties(count int, key, value *Condition) *Condition {
	return seal(Condition{Op: OpProperties, Count: count, Parts: []*Condition{value, key}})
}

// only makes c hold for values of other kinds, as a keyword does.
func only(kind Kind, c *Condition) *Condition { return Any(Not(Is(kind)), c) }
