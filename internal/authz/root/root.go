// Package root derives from the user's words what the task permits: SARA's authorization root K.
package root

import "github.com/remit-authz/remit/internal/catalog"

// Turn is trusted text: the user's, or with System set the application's.
type Turn struct {
	Text   string
	System bool
	// AssistantText is what the turn answers. It has no authority of its own.
	AssistantText string
}

// Grant is what one turn adds to the root.
type Grant struct {
	// Tools are those that the turn calls for by name.
	Tools []string `json:"tools,omitempty"`
}

// Item is one permission, for showing to people.
type Item struct {
	Effect, Operation, Scope string
	Fixed                    []string
}

// Derive reads a turn.
func Derive(_ Turn, _ *catalog.Catalog) Grant { return Grant{} }

// FromTools makes the grant of tools that a model found the request to call for.
func FromTools(names []string, c *catalog.Catalog) Grant {
	var g Grant
	for _, name := range names {
		if _, ok := c.Lookup(name); ok {
			g.Tools = append(g.Tools, name)
		}
	}
	return g
}

// Items lists what the grant permits.
func (g Grant) Items() []Item {
	var items []Item
	for _, name := range g.Tools {
		items = append(items, Item{Operation: name})
	}
	return items
}
