package policy

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/remit-authz/remit/internal/exactjson"
	"github.com/remit-authz/remit/internal/limit"
	"github.com/remit-authz/remit/internal/policy/condition"
	"github.com/remit-authz/remit/internal/policy/document"
	"github.com/remit-authz/remit/internal/verdict"
)

var layerKeys = []string{"name", "priority", "default", "application", "user", "rules", "limits"}

// Parse reads a task policy: YAML, JSON, or Progent's generated form. Errors give the name, a line and the cause.
func Parse(name string, text []byte) (*Policy, error) { return decode(name, text, taskPolicy) }

// ParseLayer reads an operator's file.
func ParseLayer(name string, text []byte) (*Layer, error) {
	return decode(name, text, func(value any) (*Layer, error) { return layer(name, value) })
}

// ParseAny reads a task policy or the rules and limits of a layer.
func ParseAny(name string, text []byte) (*Policy, error) {
	parsed, err := ParseAsLayer(name, text)
	if err != nil {
		return nil, err
	}
	return parsed.Policy, nil
}

// ParseAsLayer reads either kind of file. A task policy comes back as a layer with no name or scope.
func ParseAsLayer(name string, text []byte) (*Layer, error) {
	return decode(name, text, func(value any) (*Layer, error) {
		fields, _ := value.(map[string]any)
		if _, ranked := fields["priority"]; ranked || fields["default"] != nil {
			return layer(name, value)
		}
		parsed, err := taskPolicy(value)
		if err != nil {
			return nil, err
		}
		return &Layer{Policy: parsed}, nil
	})
}

func decode[T any](name string, text []byte, interpret func(any) (*T, error)) (*T, error) {
	if err := limit.PolicySize.Check(len(text)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return document.Decode(name, text, interpret)
}

func taskPolicy(value any) (*Policy, error) {
	if entries, ok := value.([]any); ok {
		return progentPolicy(entries)
	}
	return new(builder).policy(document.AsObject(value, nil, "rules", "limits"))
}

func layer(file string, value any) (*Layer, error) {
	top := document.AsObject(value, nil, layerKeys...)
	top.Require("priority", "default")
	parsed := &Layer{
		Name:        top.Text("name", limit.NameSize),
		Application: top.Text("application", limit.NameSize),
		User:        top.Text("user", limit.NameSize),
	}
	if parsed.Name == "" {
		parsed.Name = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	}
	number, _ := top.Fields["priority"].(exactjson.Number)
	var err error
	if parsed.Priority, err = strconv.Atoi(string(number)); err != nil {
		top.Fail("priority", "expected a whole number")
	}
	b := &builder{passes: top.Choice("default", "pass", "deny") == "pass"}
	if parsed.Policy, err = b.policy(top); err != nil {
		return nil, err
	}
	return parsed, nil
}

// progentPolicy reads [{"name": TOOL, "args": {ARGUMENT: SCHEMA}}], each entry of which is an allow rule.
func progentPolicy(entries []any) (*Policy, error) {
	b := &builder{}
	for i, value := range entries {
		entry := document.AsObject(value, document.Path{i}, "name", "args")
		entry.Require("name")
		b.addRule(&Rule{Tools: toolsAt(entry, "name"), Verdict: verdict.Allow}, entry, "args")
		if entry.Err != nil {
			return nil, entry.Err
		}
	}
	return b.finish()
}

type builder struct {
	compiler condition.Compiler
	rules    []*Rule
	limits   []*Limit
	passes   bool
}

func (b *builder) policy(top *document.Object) (*Policy, error) {
	rules, limits := top.List("rules"), top.List("limits")
	if top.Err != nil {
		return nil, top.Err
	}
	for i, value := range rules {
		if err := b.rule(value, document.Path{"rules", i}); err != nil {
			return nil, err
		}
	}
	for i, value := range limits {
		parsed, err := parseLimit(value, document.Path{"limits", i})
		if err != nil {
			return nil, err
		}
		b.limits = append(b.limits, parsed)
	}
	return b.finish()
}

func (b *builder) rule(value any, at document.Path) error {
	entry := document.AsObject(value, at, "tool", "effect", "when", "fallback", "message")
	entry.Require("tool", "effect")
	rule := &Rule{Tools: toolsAt(entry, "tool"), Message: entry.Text("message", limit.NoteSize)}
	fallback := entry.Choice("fallback", "deny", "ask", "terminate")
	switch {
	case entry.Choice("effect", "allow", "forbid") == "allow":
		rule.Verdict = verdict.Allow
		if fallback != "" {
			entry.Fail("fallback", "only a forbid rule has a fallback")
		}
	case fallback == "ask":
		rule.Verdict = verdict.Ask
	default:
		rule.Terminate = fallback == "terminate"
	}
	b.addRule(rule, entry, "when")
	return entry.Err
}

func (b *builder) addRule(rule *Rule, entry *document.Object, conditionsKey string) {
	when := entry.Mapping(conditionsKey)
	for _, argument := range slices.Sorted(maps.Keys(when)) {
		if entry.Err != nil {
			return
		}
		clause := Clause{Argument: argument, Source: when[argument], Path: entry.Path.To(conditionsKey, argument)}
		clause.Condition, entry.Err = b.compiler.Compile(clause.Source, clause.Path)
		rule.When = append(rule.When, clause)
	}
	rule.position, rule.Path = len(b.rules), entry.Path
	rule.Name = document.Path{"rules", rule.position}.String()
	b.rules = append(b.rules, rule)
}

func toolsAt(entry *document.Object, key string) Tools {
	names, ok := document.Texts(entry.Fields[key])
	if !ok || len(names) == 0 || slices.Contains(names, "") {
		entry.Fail(key, `expected a tool's name, a list of names, or "*"`)
	}
	for _, name := range names {
		if err := limit.NameSize.Check(len(name)); err != nil {
			entry.Fail(key, "%w", err)
		} else if strings.Contains(name, AnyTool) && !Tools(names).All() {
			entry.Fail(key, `"*" stands alone, for every tool: list the names that you mean`)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (b *builder) finish() (*Policy, error) {
	policy := &Policy{rules: b.rules, limits: b.limits, passes: b.passes, byTool: map[string][]*Rule{}}
	for _, rule := range b.rules {
		for _, tool := range rule.Tools {
			policy.byTool[tool] = append(policy.byTool[tool], rule)
		}
	}
	canonical := exactjson.Canonical(policy.asDocument())
	// The stored form may be longer or deeper than what was written, and must always be read back.
	if err := limit.PolicySize.Check(len(canonical)); err != nil {
		return nil, fmt.Errorf("written as JSON, the %w", err)
	}
	if _, err := exactjson.Parse(canonical); err != nil {
		return nil, err
	}
	policy.json = []byte(canonical)
	policy.version = digest(policy.json)
	return policy, nil
}
