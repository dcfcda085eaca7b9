package condition

import (
	"errors"
	"fmt"
)

func (k keyword) logical() (*Condition, error) {
	switch k.name {
	case "not":
		part, err := k.sibling("not")
		if err != nil {
			return nil, err
		}
		return Not(part), nil
	case "if":
		return k.conditional()
	case "then", "else":
		return k.partOf("if")
	}
	parts, err := k.schemas()
	switch {
	case err != nil:
		return nil, err
	case k.name == "allOf":
		return All(parts...), nil
	case k.name == "anyOf":
		return Any(parts...), nil
	default:
		return seal(Condition{Op: OpOne, Parts: parts}), nil
	}
}

func (k keyword) conditional() (*Condition, error) {
	var parts [3]*Condition
	for i, name := range []string{"if", "then", "else"} {
		var err error
		if parts[i], err = k.sibling(name); err != nil {
			return nil, err
		}
	}
	return All(Any(Not(parts[0]), parts[1]), Any(parts[0], parts[2])), nil
}

// partOf is for a keyword that a sibling compiles.
func (k keyword) partOf(sibling string) (*Condition, error) {
	if _, ok := k.siblings[sibling]; !ok {
		return nil, fmt.Errorf("this keyword would not be enforced without %q", sibling)
	}
	return Always, nil
}

// sibling compiles the schema under a keyword. An absent one holds for every value.
func (k keyword) sibling(name string) (*Condition, error) {
	source, ok := k.siblings[name]
	if !ok {
		return Always, nil
	}
	return k.schema(source, k.holder.To(name))
}

func (k keyword) schemas() ([]*Condition, error) {
	sources, _ := k.value.([]any)
	if len(sources) == 0 {
		return nil, errors.New("expected a list of one or more schemas")
	}
	parts := make([]*Condition, len(sources))
	for i, source := range sources {
		var err error
		if parts[i], err = k.schema(source, k.holder.To(k.name, i)); err != nil {
			return nil, err
		}
	}
	return parts, nil
}
