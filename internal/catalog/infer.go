package catalog

import (
	"fmt"
	"maps"
	"strings"

	"github.com/remit-authz/remit/internal/limit"
)

// Infer works out each tool's facts from its name, description and schema, and then applies the overrides.
func Infer(specs []Spec, overrides Overrides) ([]Tool, error) {
	if err := limit.Tools.Check(len(specs)); err != nil {
		return nil, err
	}
	if err := overrides.Validate(); err != nil {
		return nil, err
	}
	tools, seen := make([]Tool, len(specs)), map[string]bool{}
	for i, spec := range specs {
		if err := checkName(spec.Name, i, seen[spec.Name]); err != nil {
			return nil, err
		}
		seen[spec.Name] = true
		if _, _, err := compileSchema(spec.InputSchema); err != nil {
			return nil, fmt.Errorf("tool %q: %w", spec.Name, err)
		}
		tools[i] = Tool{Spec: spec, Effect: Unknown, Returns: Document, Roles: maps.Clone(overrides[spec.Name].Roles)}
		switch verb, _, _ := strings.Cut(spec.Name, "_"); verb {
		case "get", "list", "read", "search":
			tools[i].Effect = Read
		}
	}
	return tools, nil
}
