package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// outline is the keys that a schema declares, at each level.
type outline struct {
	members map[string]*outline
	items   *outline
	// open objects take keys of the caller's choice.
	open bool
}

// outliner shares the outlines of equal sets of branches, which also ends a recursive schema.
type outliner struct {
	made map[string]*outline
	// work counts the branches that were looked at. Past a bound, deeper levels are left to the schema itself.
	work int
}

func (m *outliner) outline(schemas []*jsonschema.Schema) *outline {
	const mostWork = 1 << 15
	var key strings.Builder
	for i := 0; i < len(schemas) && m.work <= mostWork; i++ {
		key.WriteString(schemas[i].Location + " ")
	}
	if known, ok := m.made[key.String()]; ok || key.Len() == 0 {
		return known
	}
	properties, items, isRoot := propertiesOf(schemas), itemsOf(schemas), len(m.made) == 0
	m.work += len(schemas)
	if !isRoot && len(properties)+len(items) == 0 {
		return nil
	}
	o := &outline{members: map[string]*outline{}}
	m.made[key.String()] = o
	o.open = slices.ContainsFunc(schemas, takesAnyKey) ||
		!isRoot && !slices.ContainsFunc(schemas, func(s *jsonschema.Schema) bool { return len(s.Properties) > 0 })
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		m.work += len(properties[name])
		o.members[name] = m.outline(properties[name])
	}
	o.items = m.outline(items)
	return o
}

func takesAnyKey(s *jsonschema.Schema) bool {
	rest := s.UnevaluatedProperties
	return len(s.PatternProperties) > 0 || s.AdditionalProperties != nil && s.AdditionalProperties != false ||
		rest != nil && (rest.Bool == nil || *rest.Bool)
}

func (o *outline) undeclared(value any, argument string) *ShapeError {
	if o == nil {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			if problem := o.items.undeclared(item, argument); problem != nil {
				return problem
			}
		}
	case map[string]any:
		if o.hasOnlyScalars(value) {
			return nil
		}
		for _, key := range exactjson.Keys(value) {
			member, declared := o.members[key]
			if !declared && !o.open {
				return o.refuse(key, argument)
			}
			if problem := member.undeclared(value[key], cmp.Or(argument, key)); problem != nil {
				return problem
			}
		}
	}
	return nil
}

func (o *outline) refuse(key, argument string) *ShapeError {
	known := cmp.Or(strings.Join(slices.Sorted(maps.Keys(o.members)), ", "), "none")
	if argument != "" {
		return &ShapeError{Argument: argument,
			Problem: fmt.Sprintf("%s has a key that its schema does not declare (it takes: %s)", label(argument), known)}
	}
	return &ShapeError{Argument: clip(key), Problem: fmt.Sprintf("the tool does not take %s (it takes: %s)", label(key), known)}
}

// hasOnlyScalars spares the usual call the sorting that makes a refusal name the same key each time.
func (o *outline) hasOnlyScalars(object map[string]any) bool {
	for key, member := range object {
		switch member.(type) {
		case []any, map[string]any:
			return false
		}
		if _, declared := o.members[key]; !declared && !o.open {
			return false
		}
	}
	return true
}
