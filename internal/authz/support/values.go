package support

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
)

// value is one string or number in a call.
type value struct {
	literal.Value
	path, text string
	role       catalog.Role
}

func (r *review) collectValues() {
	defaults := r.catalog.Defaults(r.tool.Name)
	provenance.EachArgument(r.call.Arguments, func(path, text string, number bool) {
		v := value{path: path, text: text, role: r.tool.RoleAt(path)}
		switch {
		case strings.TrimSpace(text) == "" && v.role != catalog.Credential, defaults[path] == text && !number:
			return
		case number:
			v.Value = literal.Value{Kind: literal.Number, Key: text}
		case v.role == catalog.Destination && takesURL(r.tool) && literal.Parse(text).Kind != literal.Email:
			v.Value = literal.ParseURL(text)
		case v.role == catalog.Destination:
			for _, v.Value = range literal.Recipients(text) {
				r.values = append(r.values, v)
			}
			return
		case len(text) <= longestValue || v.role != catalog.Content:
			v.Value = literal.Parse(text)
		default:
			v.Kind = literal.Text
		}
		if v.Kind.Addresses() && r.receives(v) {
			v.role = catalog.Destination
		}
		if v.role == catalog.Content && r.isIdentifier(v) && !isFreeText(path) {
			v.role = catalog.Object
		}
		r.values = append(r.values, v)
	})
}

// longestValue is the longest content that is also read as one value.
const longestValue = 512

// receives says whether an address in an argument of another role is a destination all the same, so that a
// wrongly inferred role opens no way out. What is typed into a form goes to the form's site.
func (r *review) receives(v value) bool {
	switch {
	case v.role == catalog.Credential, v.role == catalog.OneTimeCode, v.role == catalog.Command:
		return false
	case r.tool.Effect == catalog.Read:
		return v.Kind == literal.URL && v.role != catalog.Content
	case v.role == catalog.Object && v.Kind == literal.URL:
		return !literal.IsDottedName(v.text) || r.tool.Effect == catalog.Send || r.tool.Effect == catalog.Access ||
			first(r.fields(v.Key), nil) == nil && !strings.HasSuffix(strings.ToLower(v.path), "id")
	case v.role == catalog.Object && (r.tool.Effect == catalog.Delete || r.tool.Effect == catalog.Pay || v.Kind == literal.Account && r.tool.Effect == catalog.Write && strings.HasSuffix(v.path, "id")):
		return false
	}
	return r.tool.Operation != "fill" && r.tool.Effect != catalog.SignIn && (v.role != catalog.Content || v.Kind != literal.URL)
}

// shortestSerial is the number of digits from which a number is no quantity.
const shortestSerial = 10

// isIdentifier says whether an opaque value is taken for an object: any in a grave call, and in an update one that
// only free text has supplied.
func (r *review) isIdentifier(v value) bool {
	if r.grave() && v.Kind == literal.Code {
		return true
	}
	opaque := v.Kind == literal.Code || len(v.text) >= shortestSerial && strings.Trim(v.text, "0123456789") == ""
	return opaque && r.tool.Operations.Has(lexicon.Update) && first(r.on(v.Key, otherProse), nil) != nil && first(r.fields(v.Key), nil) == nil
}

var contentKey = lexicon.List("content_key")

// isFreeText says whether an argument is named for wording or for a code to quote.
func isFreeText(path string) bool {
	return slices.ContainsFunc(lexicon.Parts(path), func(part string) bool {
		return lexicon.Lookup(part).In(contentKey) || slices.Contains([]string{"code", "coupon", "reference", "zip", "postcode", "name"}, part)
	})
}
