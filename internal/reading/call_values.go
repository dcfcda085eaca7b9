package reading

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

// addValue takes an address for a destination under any argument's name, so that a wrong role opens no way out.
func (c *callReading) addValue(deed *found.Deed, argument literal.Argument, role catalog.Role) {
	add := func(role catalog.Role, value literal.Value) {
		deed.Values = append(deed.Values, found.Argument{Name: argument.Path, Text: argument.Text, Role: role, Kind: value.Kind, Key: value.Key})
	}
	value := argument.Value()
	if role != catalog.Credential && role != catalog.OneTimeCode && role != catalog.Destination && deed.Effect != catalog.SignIn {
		deed.Carries = append(deed.Carries, argument.Text)
	}
	isLink := value.Kind == literal.URL && !literal.IsDottedName(argument.Text)
	switch role {
	case catalog.Destination:
		if isLink || c.tool.Returns == catalog.Document && value.Kind != literal.Email {
			add(found.Link, literal.ParseURL(argument.Text))
			return
		}
		for _, recipient := range literal.Recipients(argument.Text) {
			add(role, recipient)
		}
		return
	case catalog.Object:
		if isLink {
			role, value = found.Link, literal.ParseURL(argument.Text)
		} else if isPersonsAddress(value) && deed.Effect != catalog.Delete && deed.Effect != catalog.Pay {
			role = catalog.Destination
		}
	case catalog.Content:
		if deed.Effect == catalog.SignIn {
			return
		}
		// What is typed into a form goes to the form's site.
		if c.tool.Operation == "fill" && value.Kind.Addresses() {
			break
		}
		if role = c.roleOfContent(deed, argument, value); role == catalog.Content {
			c.addContent(deed, argument, value)
			return
		}
	case catalog.Credential:
		if deed.Effect == catalog.Access || lexicon.Split(argument.Path).Has("new") {
			role = found.NewCredential
		}
	case catalog.Currency:
		if code := lexicon.Lookup(value.Key).Currency; code != "" {
			value = literal.Value{Kind: literal.Text, Key: code}
		}
	}
	add(role, value)
}

// roleOfContent finds an argument that was taken for wording, and that is wholly an address, an id or a choice.
func (c *callReading) roleOfContent(deed *found.Deed, argument literal.Argument, value literal.Value) catalog.Role {
	namedForWording := func() bool { return lexicon.Split(argument.Path).Last().In(contentKey) }
	isWord := (value.Kind == literal.Text || value.Kind == literal.Code) && len(argument.Text) <= longestField
	switch {
	case isPersonsAddress(value) && !c.tool.stores && (value.Kind != literal.Phone || !namedForWording()):
		return catalog.Destination
	case value.Kind == literal.Code && slices.Contains(c.tool.refers, argument.Path):
		return catalog.Object
	case isWord && deed.Harm == catalog.Grave && !namedForWording():
		return catalog.Option
	}
	return catalog.Content
}

func isPersonsAddress(value literal.Value) bool {
	return value.Kind.Addresses() && value.Kind != literal.URL
}
