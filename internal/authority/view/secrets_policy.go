package view

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/authz/mask"
	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/reading/secret"
)

// inPolicy returns the values that a policy allows for credentials.
func (s *Secrets) inPolicy(p *policy.Policy) (secrets []mask.Secret) {
	if p == nil || s.catalog == nil {
		return nil
	}
	for _, tool := range s.catalog.Tools() {
		for _, rule := range p.RulesFor(tool.Name) {
			if rule.Verdict != verdict.Allow || len(rule.When) == 0 {
				continue
			}
			credentials := credentialPaths(tool)
			for _, clause := range rule.When {
				for _, value := range literalsOf(clause.Source, clause.Argument, credentials) {
					secrets = append(secrets, mask.Secret{Value: value})
				}
			}
		}
	}
	s.InPolicy = s.InPolicy || len(secrets) > 0
	return secrets
}

func credentialPaths(tool catalog.Tool) []string {
	paths := mask.PasswordFields(tool.InputSchema)
	for path, role := range tool.Roles {
		if role == catalog.Credential || role == catalog.OneTimeCode {
			paths = append(paths, path)
		}
	}
	return paths
}

// literalsOf returns the credentials among the literals of a JSON Schema that describes the value at a path.
func literalsOf(schema any, path string, credentials []string) (values []string) {
	alternatives, _ := schema.([]any)
	for _, alternative := range alternatives {
		values = append(values, literalsOf(alternative, path, credentials)...)
	}
	given := func(literal any) []string {
		return mask.Call{Arguments: exactjson.Canonical(map[string]any{path: literal}), Credentials: credentials}.Given()
	}
	keywords, _ := schema.(map[string]any)
	for _, keyword := range exactjson.Keys(keywords) {
		switch operand := keywords[keyword]; keyword {
		case "const", "enum":
			values = append(values, given(operand)...)
		case "pattern":
			// Parsing is slow, and few patterns are for a credential.
			if !slices.Contains(credentials, path) && secret.Named(path) == "" {
				continue
			}
			if literal, exact := exactPattern(fmt.Sprint(operand)); exact {
				values = append(values, given(literal)...)
			}
		case "properties":
			properties, _ := operand.(map[string]any)
			for _, name := range exactjson.Keys(properties) {
				values = append(values, literalsOf(properties[name], path+"."+name, credentials)...)
			}
		default:
			values = append(values, literalsOf(operand, path, credentials)...)
		}
	}
	return values
}

// exactPattern returns the text of a pattern such as ^a\.b$, which names one value.
func exactPattern(pattern string) (literal string, exact bool) {
	parsed, err := syntax.Parse(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$"), syntax.Perl)
	if err != nil || parsed.Op != syntax.OpLiteral {
		return "", false
	}
	return string(parsed.Rune), true
}
