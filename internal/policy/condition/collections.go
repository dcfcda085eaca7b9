package condition

import (
	"errors"
	"maps"
	"slices"

	"github.com/remit-authz/remit/internal/policy/document"
)

func (k keyword) array() (*Condition, error) {
	switch k.name {
	case "prefixItems":
		parts, err := k.schemas()
		if err != nil {
			return nil, err
		}
		for i, part := range parts {
			parts[i] = Not(Item(i, Not(part)))
		}
		return All(parts...), nil
	case "items":
		item, err := k.sibling("items")
		if err != nil {
			return nil, err
		}
		prefix, _ := k.siblings["prefixItems"].([]any)
		return Not(Items(1, len(prefix), Not(item))), nil
	case "contains":
		return k.contains()
	case "uniqueItems":
		if unique, ok := k.value.(bool); !ok {
			return nil, errors.New("expected true or false")
		} else if !unique {
			return Always, nil
		}
		return only(Array, seal(Condition{Op: OpUnique})), nil
	default:
		if _, err := WholeNumber(k.value); err != nil {
			return nil, err
		}
		return k.partOf("contains")
	}
}

func (k keyword) contains() (*Condition, error) {
	item, err := k.sibling("contains")
	if err != nil {
		return nil, err
	}
	enough, notTooMany := Items(1, 0, item), Always
	// These two keywords report their own faults.
	if least, err := WholeNumber(k.siblings["minContains"]); err == nil {
		enough = Items(least, 0, item)
	}
	if most, err := WholeNumber(k.siblings["maxContains"]); err == nil {
		notTooMany = Not(Items(most+1, 0, item))
	}
	return All(only(Array, enough), notTooMany), nil
}

func (k keyword) object() (*Condition, error) {
	switch k.name {
	case "required":
		return required(k.value)
	case "properties":
		return k.eachSchema(func(name string, value *Condition) (*Condition, error) {
			return Not(Property(name, Not(value))), nil
		})
	case "patternProperties":
		return k.eachSchema(func(source string, value *Condition) (*Condition, error) {
			pattern, err := k.pattern(source)
			if err != nil {
				return nil, err
			}
			return Not(Properties(1, Matches(pattern), Not(value))), nil
		})
	case "dependentSchemas":
		return k.eachSchema(func(name string, then *Condition) (*Condition, error) {
			return Any(Not(Property(name, Always)), then), nil
		})
	case "dependentRequired":
		return k.eachEntry(func(name string, names any) (*Condition, error) {
			then, err := required(names)
			if err != nil {
				return nil, err
			}
			return Any(Not(Property(name, Always)), then), nil
		})
	case "propertyNames":
		key, err := k.sibling(k.name)
		if err != nil {
			return nil, err
		}
		return Not(Properties(1, Not(key), Always)), nil
	default:
		return k.additionalProperties()
	}
}

func required(value any) (*Condition, error) {
	names, ok := document.Texts(value)
	if !ok || KindOf(value) != Array {
		return nil, errors.New("expected a list of property names")
	}
	parts := make([]*Condition, len(names))
	for i, name := range names {
		parts[i] = Property(name, Always)
	}
	return only(Object, All(parts...)), nil
}

func (k keyword) additionalProperties() (*Condition, error) {
	value, err := k.sibling(k.name)
	if err != nil {
		return nil, err
	}
	var names []any
	properties, _ := k.siblings["properties"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		names = append(names, name)
	}
	declared := []*Condition{In(names...)}
	patterns, _ := k.siblings["patternProperties"].(map[string]any)
	for _, source := range slices.Sorted(maps.Keys(patterns)) {
		pattern, err := k.pattern(source)
		if err != nil {
			return nil, k.holder.To("patternProperties", source).Errorf("%w", err)
		}
		declared = append(declared, Matches(pattern))
	}
	return Not(Properties(1, Not(Any(declared...)), Not(value))), nil
}

// eachEntry joins a condition for each entry of a mapping.
func (k keyword) eachEntry(build func(string, any) (*Condition, error)) (*Condition, error) {
	entries, ok := k.value.(map[string]any)
	if !ok {
		return nil, errors.New("expected a mapping")
	}
	var parts []*Condition
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		part, err := build(name, entries[name])
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return All(parts...), nil
}

func (k keyword) eachSchema(build func(string, *Condition) (*Condition, error)) (*Condition, error) {
	return k.eachEntry(func(name string, source any) (*Condition, error) {
		part, err := k.schema(source, k.holder.To(k.name, name))
		if err != nil {
			return nil, err
		}
		return build(name, part)
	})
}
