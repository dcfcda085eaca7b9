package catalog

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/remit-authz/remit/internal/exactjson"
	"github.com/remit-authz/remit/internal/schema"
)

// compileSchema returns an input schema parsed and compiled. Makers seldom say truly which draft they
// follow, so it is read under the newest draft that it fits.
func compileSchema(text jsontext.Value) (any, *jsonschema.Schema, error) {
	if len(text) == 0 || text.Kind() == 'n' {
		text = jsontext.Value(`{"type":"object","properties":{}}`)
	}
	document, err := exactjson.Parse(string(text))
	if err != nil {
		return nil, nil, fmt.Errorf("input schema: %w", err)
	}
	if _, ok := document.(map[string]any); !ok {
		return nil, nil, errors.New("the input schema is not an object")
	}
	portable, _ := withNullTypes(document).(map[string]any)
	delete(portable, "$schema")
	var first error
	for _, draft := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7, jsonschema.Draft4} {
		compiler := schema.NewCompiler()
		compiler.DefaultDraft(draft)
		compiler.UseRegexpEngine(compilePattern)
		compiled, err := schema.Compile(compiler, portable)
		if err == nil {
			return document, compiled, nil
		} else if first == nil {
			first = err
		}
	}
	return nil, nil, fmt.Errorf("input schema: %w", first)
}

// withNullTypes copies a schema, and rewrites OpenAPI's "nullable" as a type.
func withNullTypes(node any) any {
	switch node := node.(type) {
	case []any:
		items := make([]any, len(node))
		for i, item := range node {
			items[i] = withNullTypes(item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(node))
		for key, member := range node {
			members[key] = withNullTypes(member)
		}
		if name, ok := members["type"].(string); ok && name != "null" && members["nullable"] == true {
			members["type"] = []any{name, "null"}
		}
		return members
	}
	return node
}

var ecmaEscape = regexp.MustCompile(`\\u([0-9a-fA-F]{4})`)

// compilePattern leaves a pattern that needs backtracking (look-around, back-references) to the tool. No
// authority rests on it: policies and support check the value itself.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(ecmaEscape.ReplaceAllString(pattern, `\x{$1}`)); err == nil {
		return compiled, nil
	}
	return uncheckedPattern(pattern), nil
}

type uncheckedPattern string

func (p uncheckedPattern) String() string        { return string(p) }
func (uncheckedPattern) MatchString(string) bool { return true }

// branches returns the schemas that describe one value: those given, and all that they refer to or combine.
func branches(schemas ...*jsonschema.Schema) []*jsonschema.Schema {
	var found []*jsonschema.Schema
	seen := map[*jsonschema.Schema]bool{nil: true}
	var visit func(...*jsonschema.Schema)
	visit = func(schemas ...*jsonschema.Schema) {
		for _, s := range schemas {
			if seen[s] {
				continue
			}
			seen[s], found = true, append(found, s)
			visit(s.Ref, s.RecursiveRef, s.Then, s.Else)
			visit(s.AllOf...)
			visit(s.AnyOf...)
			visit(s.OneOf...)
		}
	}
	visit(schemas...)
	return found
}

// itemsOf returns the branches that describe the members of a list.
func itemsOf(schemas []*jsonschema.Schema) []*jsonschema.Schema {
	var items []*jsonschema.Schema
	for _, s := range schemas {
		items = append(append(items, s.Items2020), s.PrefixItems...)
		switch older := s.Items.(type) {
		case *jsonschema.Schema:
			items = append(items, older)
		case []*jsonschema.Schema:
			items = append(items, older...)
		}
	}
	return branches(items...)
}

// propertiesOf returns the branches that describe each declared member of an object.
func propertiesOf(schemas []*jsonschema.Schema) map[string][]*jsonschema.Schema {
	properties := map[string][]*jsonschema.Schema{}
	for _, s := range schemas {
		for name, property := range s.Properties {
			properties[name] = append(properties[name], property)
		}
	}
	for _, name := range slices.Collect(maps.Keys(properties)) {
		properties[name] = branches(properties[name]...)
	}
	return properties
}

func defaultsOf(compiled *jsonschema.Schema) map[string]any {
	defaults := map[string]any{}
	for name, property := range propertiesOf(branches(compiled)) {
		if at := slices.IndexFunc(property, func(s *jsonschema.Schema) bool { return s.Default != nil }); at >= 0 {
			defaults[name] = *property[at].Default
		}
	}
	return defaults
}
