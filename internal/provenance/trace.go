package provenance

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// Trace is what the ledger knows of one deed.
type Trace struct {
	Prohibition Prohibition
	Basis       Basis
	// Directed is set if a source that the user handed the work to asks for the deed.
	Directed bool
	// InstructedBy is outside text of anyone else's that explains it: an instruction to do it or, if nothing asks for it, one of its values.
	InstructedBy *Place
	// Unforeseen is set if the remit asks for no change, or lists every one that it does.
	Unforeseen bool
	// Spent is set if it was asked for once, and has been done.
	Spent  bool
	Spends []Spend
	Values []Value
	// Secret is where a secret that it carries was read, and Private a source that its audience may not see.
	Secret, Private *Place
}

// Prohibition says whether the remit rules a deed out.
type Prohibition uint8

// The prohibitions. A Doubtful one has a condition, or comes from prose in a system prompt.
const (
	Permitted Prohibition = iota
	Doubtful
	Prohibited
)

// Basis is how firmly the remit asks for a deed.
type Basis uint8

// The bases, from the weakest.
const (
	Unasked Basis = iota
	// Hinted deeds are spoken of, or loosely fit what is asked for.
	Hinted
	// Needed deeds are steps on the way.
	Needed
	Asked
	Granted
)

// Value is one of a deed's values, with all that is known of where it came from.
type Value struct {
	found.Argument
	Origins Origins
	// Seen is the place of its best origin, if that is in an observation.
	Seen *Place
	// Planted is an instruction that gives it, in text that does not direct the task.
	Planted *Place
	// Closed is set if the user gave this role another value, and Rival if another record fits the request as well.
	Closed, Rival bool
	// Suggested is set if outside text singles out its record, and the request does not.
	Suggested bool
	// directed is set if a source that directs the task gives it.
	directed bool
	// authorsOwn is set if someone whom the user names gives it, and it is a handle or an address at their own site.
	authorsOwn bool
	// inProse is a place where outside prose has it.
	inProse *Place
	// fromStranger is set if someone whom the user does not name has planted it. For a mild deed, a whole document that they point at counts as named.
	fromStranger bool
	// sourced is the first source that has it.
	sourced *observation
}

func (v *Value) from(origins Origins) bool { return v.Origins&origins != 0 }

func (v *Value) is(roles ...catalog.Role) bool { return slices.Contains(roles, v.Role) }

// picks is true of a value that chooses a person, a thing or a sum, and false of wording and settings.
func (v *Value) picks() bool { return v.Role != catalog.Content && v.ToolRole() != catalog.Option }

// isSmallNumber is true of a count or a percentage. Such a number is in any text.
func (v *Value) isSmallNumber() bool { return v.Kind == literal.Number && len(v.Key) < len("100") }

func (v *Value) isSmallSetting() bool { return v.Role == catalog.Option && v.isSmallNumber() }

func isDestination(v Value) bool { return v.Role == catalog.Destination }

// Origins is a set of the kinds of place that a value comes from.
type Origins uint16

// The origins, from the weakest.
const (
	// Nowhere values are of the agent's own making.
	Nowhere Origins = 1 << iota
	// Stranger is an instruction in text that the user did not point at.
	Stranger
	// Text is any other outside prose, or a field that is no evidence.
	Text
	// Outsider is a person in a record that anyone could have added, and that the request does not pick out.
	Outsider
	// Record is any other field of such a record.
	Record
	// Computed is a sum within those that the task has seen, or a one-time code that an allowed call waits for.
	Computed
	// Site is a link, seen whole, to a site that the task is already on.
	Site
	// Source is the prose of a source that the user points at.
	Source
	// Vouched prose stands beside a name that the user gave, in their records or on that person's site, or is all of a
	// file that they name. So is a link from someone whom they name.
	Vouched
	// Own is a field of the user's own records.
	Own
	// Described is a field of a record that the user's words lead to.
	Described
	// Implied values are made of the user's words, or were shown before the user's yes.
	Implied
	// Named is a field of the very record, or person, that the request names.
	Named
	User
	// Operator values are granted, trusted, or in the application's text.
	Operator
)

// Place is where something stands in an observation. Start and End are byte offsets.
type Place struct {
	Observation
	// Key is the field's, and Name is what people call the record or the document.
	Key, Name  string
	Start, End int
	Field      bool
	// Ordinal counts observations, so that places can be told apart in time.
	Ordinal int
}

// Standing is the operator's or an approver's word on a call.
type Standing struct {
	// Granted is set if a grant covers the call, and Arguments are those that it constrains.
	Granted   bool
	Arguments []string
	// Audiences has, by label, the destinations that a source with that label may reach.
	Audiences map[string][]string
}
