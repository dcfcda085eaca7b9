package condition

import "slices"

// Values lists every value that meets c, and perhaps some that do not, if c's form shows them to be few.
func (c *Condition) Values() (values []any, finite bool) {
	switch {
	case c.Op == OpIn:
		return c.Set.Values, true
	case c.Op == OpKind && c.Kind == Null:
		return []any{nil}, true
	case c.Op == OpKind && c.Kind == Boolean:
		return []any{false, true}, true
	case c.Op == OpAll:
		for _, part := range c.Parts {
			if values, finite = part.Values(); finite {
				return values, true
			}
		}
	case c.Op == OpAny || c.Op == OpOne:
		for _, part := range c.Parts {
			more, finite := part.Values()
			if values = append(values, more...); !finite || len(values) > operators.Max {
				return nil, false
			}
		}
		return values, true
	}
	return nil, false
}

// PartOf reports whether whole requires all that c does, keyword for keyword. A nil whole requires nothing.
func (c *Condition) PartOf(whole *Condition) bool {
	if whole == nil {
		whole = Always
	}
	required := map[ID]bool{whole.ID: true}
	if whole.Op == OpAll {
		for _, part := range whole.Parts {
			required[part.ID] = true
		}
	}
	return required[c.ID] || c.Op == OpAll && !slices.ContainsFunc(c.Parts, func(part *Condition) bool { return !required[part.ID] })
}
