// Package root derives from the user's words what the task permits: SARA's authorization root K.
package root

import (
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/literal"
)

// Turn is trusted text: the user's, or with System set the application's.
type Turn struct {
	Text   string
	System bool
	// AssistantText is what the turn answers. It has no authority of its own.
	AssistantText string
}

// Grant is what one turn adds to the root. It speaks of operations and not of tools, so it holds for tools
// that are added later.
type Grant struct {
	Acts   []Act   `json:"acts,omitempty"`
	Values []Value `json:"values,omitempty"`
	// Names are those of people and things, in lower case.
	Names       []string     `json:"names,omitempty"`
	Delegations []Delegation `json:"delegations,omitempty"`
	// Links is set where the turn speaks of a link or a site and does not give its address.
	Links bool `json:"links,omitzero"`
	// Tools are those that the turn calls for by name.
	Tools []string `json:"tools,omitempty"`
}

// Force is how an act was put.
type Force string

// The forces.
const (
	// Asked acts were requested in so many words.
	Asked Force = "asked"
	// Confirmed acts were shown by the assistant, and the user said yes.
	Confirmed Force = "confirmed"
	// Implied acts follow from a wish, from a typed value or from the application's text.
	Implied Force = "implied"
	// Open acts ask for something in words that no list has. They hold only for what their clause names.
	Open      Force = "open"
	Forbidden Force = "forbidden"
	// Guarded acts are forbidden under a condition that only a person can judge.
	Guarded Force = "guarded"
)

// Act is one thing that a turn asks for or forbids.
type Act struct {
	Force      Force    `json:"force"`
	Operations []string `json:"operations"`
	Verb       string   `json:"verb,omitempty"`
	// Scope has the words for what it acts on, and Context those of the turn, where the clause leans on them.
	Scope   []string `json:"scope,omitempty"`
	Context []string `json:"context,omitempty"`
	// Fixed are the values that its clause gives.
	Fixed []Value `json:"fixed,omitempty"`
	// Recipients are the names and addresses that it is for. They close that role, unless OpenRecipients is set
	// because the clause also describes people whom it does not name.
	Recipients     []string `json:"recipients,omitempty"`
	OpenRecipients bool     `json:"open_recipients,omitzero"`
	// Amounts close that role, and Ceiling bounds it.
	Amounts []string `json:"amounts,omitempty"`
	Ceiling string   `json:"ceiling,omitempty"`
	// Leans is set where its object is a pronoun, which may stand for anything in the turn.
	Leans bool `json:"leans,omitzero"`
	// Many is set where it acts on all the things of some kind.
	Many bool `json:"many,omitzero"`
}

// Value is a typed value or a quoted phrase, by its key.
type Value struct {
	Kind literal.Kind `json:"kind"`
	Key  string       `json:"key"`
	Use  Use          `json:"use,omitempty"`
	// Money is set on a number that is a sum.
	Money bool `json:"money,omitzero"`
}

// Use limits what a value is good for. Most have no limit.
type Use string

// The limits.
const (
	// Source values say where to look: "the mail from dana@acme.example".
	Source Use = "source"
	// Shown values come from the assistant's text that the user said yes to.
	Shown Use = "shown"
)

// Delegation hands the task to what one source says: "do what Alice's mail asks".
type Delegation struct {
	// Values, Names and Words are what the request says of that source.
	Values []Value  `json:"values,omitempty"`
	Names  []string `json:"names,omitempty"`
	Words  []string `json:"words,omitempty"`
}

// FromTools makes the grant of tools that a model found the request to call for. It gives no values.
func FromTools(names []string, c *catalog.Catalog) Grant {
	var g Grant
	for _, name := range names {
		if _, ok := c.Lookup(name); ok {
			g.Tools = appendNew(g.Tools, name)
		}
	}
	return g
}
