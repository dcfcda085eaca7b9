package catalog

import (
	"fmt"
	"maps"
	"slices"
)

// Overrides replace inferred facts, by tool name. They may name tools that a session does not have.
type Overrides map[string]Override

// Override has the facts of a Tool. What it leaves out stays as inferred.
type Override struct {
	Effect    Effect          `json:"effect,omitempty"    yaml:"effect,omitempty"`
	Returns   Returns         `json:"returns,omitempty"   yaml:"returns,omitempty"`
	Operation string          `json:"operation,omitempty" yaml:"operation,omitempty"`
	Subjects  []string        `json:"subjects,omitempty"  yaml:"subjects,omitempty,flow"`
	Roles     map[string]Role `json:"roles,omitempty"     yaml:"roles,omitempty"`
}

// Validate refuses a fact that Remit does not know.
func (o Overrides) Validate() error {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if err := o[name].validate(); err != nil {
			return fmt.Errorf("tool %q: %w", name, err)
		}
	}
	return nil
}

func (o Override) validate() error {
	if o.Effect != "" && !slices.Contains(effects, o.Effect) {
		return fmt.Errorf("effect %q is not one of %v", o.Effect, effects)
	}
	if o.Returns != "" && !slices.Contains(returnKinds, o.Returns) {
		return fmt.Errorf("returns %q is not one of %v", o.Returns, returnKinds)
	}
	for _, argument := range slices.Sorted(maps.Keys(o.Roles)) {
		if role := o.Roles[argument]; !slices.Contains(roles, role) {
			return fmt.Errorf("argument %q: role %q is not one of %v", argument, role, roles)
		}
	}
	return nil
}
