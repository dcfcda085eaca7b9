package condition

import (
	"crypto/sha256"
	"encoding/binary"
)

// The constant conditions.
var (
	Always  = seal(Condition{Op: OpAll})
	Never   = seal(Condition{Op: OpAny})
	Unknown = seal(Condition{Op: OpUnknown})
)

func seal(c Condition) *Condition {
	text := append(make([]byte, 0, 256), byte(c.Op), byte(c.Kind))
	for _, count := range []int{c.Count, c.Index, len(c.Name)} {
		text = binary.AppendUvarint(text, uint64(count))
	}
	text = append(text, c.Name...)
	if c.Number != nil {
		text = appendNumberKey(text, c.Number)
		c.nearest, _ = c.Number.Float64()
	}
	if c.Set != nil {
		text = c.Set.appendKeys(text)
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
func Is(kind Kind) *Condition { return ofKind[kind] }

// Nearly every condition has these, so they are shared.
var ofKind, ofOtherKind = func() (is, isNot []*Condition) {
	for _, kind := range Kinds {
		is = append(is, seal(Condition{Op: OpKind, Kind: kind}))
		isNot = append(isNot, Not(is[kind]))
	}
	return is, isNot
}()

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
func only(kind Kind, c *Condition) *Condition { return Any(ofOtherKind[kind], c) }
