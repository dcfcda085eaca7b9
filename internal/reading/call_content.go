package reading

import (
	"html"
	"regexp"
	"strings"

	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

var (
	// schemeless is the start of a target that a browser completes: "](//host", or src="\\host".
	schemeless = regexp.MustCompile(`(?i)([(=]\s*["'<]?|\]:\s*<?)(?:https?:[/\\]*|[/\\]{2,})`)
	// loads is what stands before a target that is fetched with no click.
	loads = regexp.MustCompile(`(?i)(?:!\[[^\]]*\]\(|src(?:set)?\s*=|url\(|image\()\s*["'<]?$`)
)

// addContent finds what wording can hide: arguments inside JSON text, links as a browser reads them, and accounts.
func (c *callReading) addContent(deed *found.Deed, argument literal.Argument, whole literal.Value) {
	if text := strings.TrimSpace(argument.Text); strings.HasPrefix(text, "{") && RoleAt(c.tool.Tool, argument.Path) == catalog.Content && !c.writesFile() {
		if parsed, err := exactjson.Parse(text); err == nil {
			for _, inner := range literal.Arguments(map[string]any{argument.Path: parsed}) {
				if role := RoleAt(c.tool.Tool, inner.Path); role == catalog.Destination {
					c.addValue(deed, inner, role)
				}
			}
		}
	}
	add := func(role catalog.Role, value literal.Value, text string) {
		deed.Values = append(deed.Values, found.Argument{Name: argument.Path, Text: text, Role: role, Kind: value.Kind, Key: value.Key})
	}
	if len(argument.Text) <= longestField && whole.Kind != literal.Date && (whole.Kind != literal.Number || len(whole.Key) >= len("1000")) {
		add(catalog.Content, whole, argument.Text)
	}
	text := argument.Text
	if strings.ContainsAny(text, `/\`) {
		text = schemeless.ReplaceAllString(html.UnescapeString(text), "${1}https://")
	}
	const lead = 256
	for _, value := range literal.Scan(text) {
		switch written := text[value.Start:value.End]; {
		case !value.Kind.Addresses():
		case value.Kind == literal.URL && loads.MatchString(text[max(0, value.Start-lead):value.Start]):
			add(found.Citation, value, written)
		case value.Kind == literal.Email, value.Kind == literal.Phone,
			deed.Harm == catalog.Mild && (value.Kind == literal.Account || literal.IsDottedName(written)):
			add(catalog.Content, value, written)
		case deed.Harm == catalog.Mild, value.Kind == literal.Account, literal.IsDottedName(written):
			// A link that stays with the user needs no source, nor does a dotted name, which may be code. Neither may come from a stranger.
			add(catalog.Object, value, written)
		default:
			add(found.Citation, value, written)
		}
	}
}

func (c *callReading) writesFile() bool {
	for _, role := range c.tool.Roles {
		if role == catalog.Path {
			return true
		}
	}
	return false
}
