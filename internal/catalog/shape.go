package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/remit-authz/remit/internal/exactjson"
)

// ShapeError says what to fix in a call. It repeats none of the call's values.
type ShapeError struct {
	UnknownTool       bool
	Argument, Problem string
}

func (e *ShapeError) Error() string { return e.Problem }

// CheckShape returns nil if the tool exists and the arguments, parsed by exactjson, fit its schema.
func (c *Catalog) CheckShape(tool string, arguments map[string]any) *ShapeError {
	found, ok := c.entries[tool]
	if !ok {
		return &ShapeError{UnknownTool: true, Problem: "there is no tool of this name"}
	}
	if arguments == nil {
		arguments = map[string]any{}
	}
	if problem := found.outline.undeclared(arguments, ""); problem != nil {
		return problem
	}
	err := found.schema.Validate(arguments)
	if err == nil {
		return nil
	}
	var invalid *jsonschema.ValidationError
	if !errors.As(err, &invalid) {
		return &ShapeError{Problem: "the arguments do not fit the tool's schema"}
	}
	return describe(deepest(invalid))
}

// outline is the keys that a schema declares, at each level.
type outline struct {
	members map[string]*outline
	items   *outline
	// open objects take keys of the caller's choice.
	open bool
}

// outlineOf shares the outlines of equal sets of branches, which also ends a recursive schema. Past maxOutlines
// it stops looking deeper, and leaves those levels to the schema itself.
func outlineOf(schemas []*jsonschema.Schema, made map[string]*outline) *outline {
	const maxOutlines = 4096
	if len(schemas) == 0 || len(made) > maxOutlines {
		return nil
	}
	var key strings.Builder
	for _, s := range schemas {
		key.WriteString(s.Location + " ")
	}
	if known, ok := made[key.String()]; ok {
		return known
	}
	properties := propertiesOf(schemas)
	o := &outline{members: map[string]*outline{}, open: len(made) > 0 && len(properties) == 0}
	made[key.String()] = o
	for _, s := range schemas {
		o.open = o.open || len(s.PatternProperties) > 0 || s.AdditionalProperties != nil && s.AdditionalProperties != false
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		o.members[name] = outlineOf(properties[name], made)
	}
	o.items = outlineOf(itemsOf(schemas), made)
	return o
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
		for _, key := range slices.Sorted(maps.Keys(value)) {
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

func clip(name string) string {
	const longest = 64
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}

func label(argument string) string { return fmt.Sprintf("argument %q", clip(argument)) }

// deepest picks the most specific cause, and the same one on every run.
func deepest(failure *jsonschema.ValidationError) *jsonschema.ValidationError {
	if len(failure.Causes) == 0 {
		return failure
	}
	leaves := make([]*jsonschema.ValidationError, len(failure.Causes))
	for i, cause := range failure.Causes {
		leaves[i] = deepest(cause)
	}
	return slices.MinFunc(leaves, func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(len(b.InstanceLocation)-len(a.InstanceLocation),
			slices.Compare(a.InstanceLocation, b.InstanceLocation), cmp.Compare(a.SchemaURL, b.SchemaURL))
	})
}

func describe(failure *jsonschema.ValidationError) *ShapeError {
	if len(failure.InstanceLocation) == 0 {
		if required, ok := failure.ErrorKind.(*kind.Required); ok {
			return &ShapeError{Argument: required.Missing[0], Problem: label(required.Missing[0]) + " is required"}
		}
		return &ShapeError{Problem: "the arguments " + requirement(failure.ErrorKind)}
	}
	argument := failure.InstanceLocation[0]
	subject := label(argument)
	if len(failure.InstanceLocation) > 1 {
		subject = "a member of " + subject
	}
	return &ShapeError{Argument: clip(argument), Problem: subject + " " + requirement(failure.ErrorKind)}
}

// requirement quotes the schema only. The library's own messages quote the value, which may be a secret.
func requirement(failure jsonschema.ErrorKind) string {
	switch failure := failure.(type) {
	case *kind.Type:
		return "must be of type " + strings.Join(failure.Want, " or ")
	case *kind.Enum:
		return "must be one of " + exactjson.Canonical(failure.Want)
	case *kind.Const:
		return "must be " + exactjson.Canonical(failure.Want)
	case *kind.Required:
		return "must have " + strings.Join(failure.Missing, ", ")
	case *kind.Pattern:
		return "must match " + failure.Want
	case *kind.Minimum:
		return "must be at least " + failure.Want.RatString()
	case *kind.Maximum:
		return "must be at most " + failure.Want.RatString()
	}
	if keyword := failure.KeywordPath(); len(keyword) > 0 {
		return fmt.Sprintf("must satisfy %q in the tool's schema", keyword[0])
	}
	return "must fit the tool's schema"
}
