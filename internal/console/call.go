package console

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authz/support"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/exactjson"
	"github.com/remit-authz/remit/internal/mask"
)

// argumentView is one argument, whole, with where its values came from.
type argumentView struct {
	Name, Value string
	Sources     []sourceView
	Doubted     bool

	credential, copied bool
}

// Leaks reports a mask in a value that is not itself a credential.
func (a *argumentView) Leaks() bool {
	return a.copied || !a.credential && a.Value != mask.Hidden && strings.Contains(a.Value, mask.Hidden)
}

// Long values scroll in a box of their own.
func (a *argumentView) Long() bool { return len(a.Value) > 900 || strings.Count(a.Value, "\n") > 12 }

type sourceView struct {
	Label, Tone string
	// Part is the value that this is about, where that is not the whole argument.
	Part, Explanation string
	Origins           []*remitv1.Origin
}

// newCallView lists every argument of a call, the doubted ones first.
func newCallView(call *remitv1.Call, decision *remitv1.Decision) []*argumentView {
	arguments := splitArguments(call.GetArguments())
	byName := map[string]*argumentView{}
	for _, argument := range arguments {
		byName[argument.Name] = argument
	}
	for _, checked := range decision.GetArguments() {
		argument := owner(byName, checked.GetName())
		if argument == nil {
			argument = &argumentView{Name: checked.GetName(), Value: checked.GetValue()}
			arguments, byName[argument.Name] = append(arguments, argument), argument
		}
		argument.add(checked, decision.GetReasons())
	}
	doubted := slices.DeleteFunc(slices.Clone(arguments), func(a *argumentView) bool { return !a.Doubted })
	return append(doubted, slices.DeleteFunc(arguments, func(a *argumentView) bool { return a.Doubted })...)
}

func splitArguments(text string) (arguments []*argumentView) {
	value, _ := exactjson.Parse(text)
	members, isObject := value.(map[string]any)
	if !isObject && strings.TrimSpace(text) != "" {
		return []*argumentView{{Name: "(unreadable)", Value: text}}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		arguments = append(arguments, &argumentView{Name: name, Value: display(members[name])})
	}
	return arguments
}

// display shows a string as the tool will get it, and anything else as JSON.
func display(value any) string {
	const shortLine = 80
	if text, isString := value.(string); isString && text != "" {
		return text
	}
	text := jsontext.Value(exactjson.Canonical(value))
	if len(text) > shortLine {
		_ = text.Indent(jsontext.WithIndent("  ")) // Canonical text is valid.
	}
	return string(text)
}

// owner finds the argument that a dotted path leads into.
func owner(byName map[string]*argumentView, path string) *argumentView {
	for byName[path] == nil && strings.Contains(path, ".") {
		path = path[:strings.LastIndex(path, ".")]
	}
	return byName[path]
}

func (a *argumentView) add(checked *remitv1.ArgumentSupport, reasons []*remitv1.Reason) {
	source := sourceView{Explanation: checked.GetExplanation(), Origins: checked.GetOrigins()}
	source.Label, source.Tone = describeSource(checked)
	if part := checked.GetValue(); part != a.Value && !strings.HasSuffix(part, "…") {
		source.Part = part
	}
	repeats := func(r *remitv1.Reason) bool { return strings.HasSuffix(r.GetExplanation(), source.Explanation) }
	if source.Label == fromUser || slices.ContainsFunc(reasons, repeats) {
		source.Explanation = ""
	}
	a.Sources = append(a.Sources, source)
	role := catalog.Role(checked.GetRole())
	a.credential = a.credential || role == catalog.Credential || role == catalog.OneTimeCode
	a.copied = a.copied || strings.Contains(checked.GetValue(), mask.Hidden)
	a.Doubted = a.Doubted || checked.GetSupport() == remitv1.Support_SUPPORT_UNSUPPORTED
}

const fromUser = "From the user"

func describeSource(checked *remitv1.ArgumentSupport) (label, tone string) {
	has := func(kind string) bool {
		return slices.ContainsFunc(checked.GetOrigins(), func(o *remitv1.Origin) bool { return o.GetKind() == kind })
	}
	switch checked.GetSupport() {
	case remitv1.Support_SUPPORT_USER_BOUND:
		if has(support.OriginOperator) {
			return "From the operator", "allow"
		} else if has(support.OriginField) || has(support.OriginProse) {
			return "Named by the user", "allow"
		}
		return fromUser, "allow"
	case remitv1.Support_SUPPORT_HISTORY_BOUND:
		return "From a result", "allow"
	case remitv1.Support_SUPPORT_SAFE_DEFAULT:
		return "Needs no source", "plain"
	}
	switch {
	case has(support.OriginAction):
		return "From an instruction in outside text", "deny"
	case has(support.OriginProse):
		return "From outside text", "ask"
	case has(support.OriginField):
		return "From a record, in doubt", "ask"
	default:
		return "No support", "ask"
	}
}
