package suggest

import (
	"slices"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/provenance"
)

// kind is the prompts that one grant would remove.
type kind struct {
	tool string
	// exact has the identity of each argument that the grant must spell out.
	exact   map[string]any
	owned   *ownership
	prompts []*call
}

// kindOf holds exact each destination and command, given or not, and each doubted value but a sum. Where a source asks
// for the act, it picks the objects too, so they are exact unless a record binds them. kindOf returns nil where one
// of these is a secret, or is a person that only an outsider's record names.
func kindOf(c *call) *kind {
	if policy.IsGlob(c.Tool) || c.doubted(func(d authz.Doubt) bool {
		return d.Value.Origins&provenance.Outsider != 0 && d.Value.Origins < provenance.Source
	}) {
		return nil
	}
	k := &kind{tool: c.Tool, exact: map[string]any{}, owned: c.owned}
	for name, roles := range authz.ArgumentRoles(c.tool(), c.Arguments) {
		doubted := c.doubted(func(d authz.Doubt) bool {
			return d.Under(name) && !roles.Only(catalog.Amount) || directed(d) && (roles[catalog.Object] || roles[catalog.Path])
		})
		if roles[catalog.Destination] || roles[catalog.Command] || doubted && !k.owned.binds(name) {
			if k.exact[name] = c.identity(name); roles.Secret() || !c.fitToPrint(c.Value(name)) {
				return nil
			}
		}
	}
	return k
}

func (k *kind) key() string {
	return exactjson.Canonical([]any{k.tool, k.exact, k.owned.written(nil)})
}

func (k *kind) fits(c *call) bool {
	if c.Tool != k.tool {
		return false
	}
	for name, identity := range k.exact {
		if c.identity(name) != identity {
			return false
		}
	}
	return true
}

// identity is the same for the spellings of one address or link, and for the ways to give no destination at all.
func (c *call) identity(name string) string {
	value := c.Value(name)
	if c.tool().Roles[name] != catalog.Destination {
		return exactjson.Canonical(value)
	}
	keys := []any{}
	for _, given := range literal.Arguments(map[string]any{name: value}) {
		if parsed := given.Value(); parsed.Kind.Addresses() && c.fitToPrint(given.Text) {
			keys = append(keys, parsed.Key)
		} else if given.Text != "" {
			return exactjson.Canonical(value)
		}
	}
	return exactjson.Canonical(keys)
}

// fitToPrint is false of a value that is too long to review, or that holds one of its session's secrets.
func (c *call) fitToPrint(value any) bool {
	const longest = 512
	return len(exactjson.Canonical(value)) <= longest && !slices.ContainsFunc(literal.Arguments(map[string]any{"value": value}), func(a literal.Argument) bool {
		return c.session.secrets.Replace(a.Text) != a.Text
	})
}
