package view

import (
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/mask"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/verdict"
)

// Secrets gathers a session's credentials from its events: those that calls gave, and those that a task policy
// names as an allowed value. The zero value is ready for the first event.
type Secrets struct {
	// InPolicy says that a policy's digest could confirm a guess at a credential.
	InPolicy bool

	values []string
	// paths are the credential arguments, by tool.
	paths map[string][]string
}

// Add takes the next event.
func (s *Secrets) Add(e event.Event) {
	switch e := e.(type) {
	case *event.Catalog:
		s.addTools(e.Tools())
	case *event.Decided:
		s.values = append(s.values, Call(e).Secrets()...)
	case *event.AgentStarted:
		s.addPolicy(e.Policy.Policy)
	case *event.Proposed:
		s.addPolicy(e.Policy.Policy)
	}
}

// Masker hides the credentials of the events so far.
func (s *Secrets) Masker() *mask.Masker { return mask.Secrets(s.values) }

// Call is a decided call, ready to be masked.
func Call(e *event.Decided) mask.Call {
	return mask.Call{Arguments: e.Arguments, Credentials: e.Credentials, Misshapen: !e.WellShaped}
}

func (s *Secrets) addTools(tools []catalog.Tool) {
	s.paths = map[string][]string{}
	for _, tool := range tools {
		for path, role := range tool.Roles {
			if role == catalog.Credential || role == catalog.OneTimeCode {
				s.paths[tool.Name] = append(s.paths[tool.Name], path)
			}
		}
	}
}

func (s *Secrets) addPolicy(p *policy.Policy) {
	if p == nil {
		return
	}
	known := len(s.values)
	for _, tool := range slices.Sorted(maps.Keys(s.paths)) {
		for _, rule := range p.RulesFor(tool) {
			for _, clause := range rule.When {
				if rule.Verdict == verdict.Allow {
					s.addSchema(clause.Source, clause.Argument, s.paths[tool])
				}
			}
		}
	}
	s.InPolicy = s.InPolicy || len(s.values) > known
}

// addSchema takes the literals of a JSON Schema that describes the value at a path.
func (s *Secrets) addSchema(schema any, path string, credentials []string) {
	if alternatives, isList := schema.([]any); isList {
		for _, alternative := range alternatives {
			s.addSchema(alternative, path, credentials)
		}
	}
	keywords, _ := schema.(map[string]any)
	for keyword, operand := range keywords {
		switch properties, _ := operand.(map[string]any); keyword {
		case "const", "enum":
			_, values := mask.Arguments(map[string]any{path: operand}, credentials)
			s.values = append(s.values, values...)
		case "pattern":
			if literal, exact := exactPattern(fmt.Sprint(operand)); exact && slices.Contains(credentials, path) {
				s.values = append(s.values, literal)
			}
		case "properties":
			for name, property := range properties {
				s.addSchema(property, path+"."+name, credentials)
			}
		default:
			s.addSchema(operand, path, credentials)
		}
	}
}

// exactPattern returns the text of a pattern such as ^a\.b$, which names one value.
func exactPattern(pattern string) (literal string, exact bool) {
	parsed, err := syntax.Parse(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$"), syntax.Perl)
	if err != nil || parsed.Op != syntax.OpLiteral {
		return "", false
	}
	return string(parsed.Rune), true
}
