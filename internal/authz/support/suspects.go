package support

import (
	"maps"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/exactjson"
	"github.com/remit-authz/remit/internal/literal"
)

// Suspects are the tools and values that are known only from an action origin.
type Suspects struct {
	Tools  []string
	Values []SuspectValue
}

// SuspectValue has the forms in which a call might carry a value. An empty Tool or Argument stands for any.
type SuspectValue struct {
	Tool, Argument string
	Forms          []any
}

// Suspects walks all of the session's origins. It is for proposed policies, not for each call.
func (s *State) Suspects() Suspects {
	var suspects Suspects
	for _, name := range slices.Sorted(maps.Keys(s.pointed)) {
		r := review{State: s, tool: s.traits(name)}
		if r.tool == nil || s.pointing(name) == nil || r.tool.Effect == catalog.Read && r.speaksOfTool() {
			continue
		}
		if g := r.findGoal(); g.level != asked && (r.tool.Effect != catalog.Fetch || !s.request.links) {
			suspects.Tools = append(suspects.Tools, name)
		}
	}
	listed := map[string]bool{}
	for _, a := range s.anchors {
		value := literal.Value{Kind: a.Kind, Key: a.Value}
		if listed[a.Value] || a.passage.delegated() || s.request.gave(a.Value, byUser|bySystem) || s.trusted.has(value) {
			continue
		}
		listed[a.Value] = true
		suspects.Values = append(suspects.Values, SuspectValue{Forms: formsOf(value, a.written)})
	}
	return suspects
}

func formsOf(value literal.Value, written string) []any {
	forms := []any{value.Key}
	if written != "" {
		forms = appendOnce(forms, any(written))
	}
	switch value.Kind {
	case literal.Account:
		forms = appendOnce(forms, any(strings.ToUpper(value.Key)))
	case literal.Number:
		if number, err := exactjson.Parse(value.Key); err == nil {
			forms = append(forms, number)
		}
	case literal.URL:
		for _, prefix := range []string{"www.", "http://", "https://", "http://www.", "https://www."} {
			forms = appendOnce(forms, any(prefix+value.Key))
		}
	}
	return forms
}
