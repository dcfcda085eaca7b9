package provenance

import (
	"slices"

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
	// directed is set if a source that directs the task gives it, and byAuthor if someone whom the user names does.
	directed, byAuthor bool
	// inProse is a place where outside prose has it.
	inProse *Place
	// fromStranger is set if someone whom the user does not name has planted it. For a mild deed, a whole document that they point at counts as named.
	fromStranger bool
	// sourced is the first source that has it.
	sourced *observation
}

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

// review is the work of tracing one call.
type review struct {
	*Ledger
	Standing
	deed    *found.Deed
	pointed map[*record]pointing
	// asked is how well the deed fits the best act that the user orders.
	asked    fit
	listings map[listing]leaders
	// searchable is how many more bytes of prose may be searched.
	searchable int
}

// Trace changes nothing. Its cost follows the call and the instructions that were read, and not the session's size,
// unless a value can only be found by searching prose.
func (l *Ledger) Trace(deeds []found.Deed, standing Standing) []Trace {
	const mostSearched = 32 << 20
	r := review{Ledger: l, Standing: standing, searchable: mostSearched}
	traces := make([]Trace, len(deeds))
	for i := range deeds {
		r.deed = &deeds[i]
		traces[i] = r.trace()
	}
	return traces
}

func (r *review) trace() Trace {
	d := r.deed
	t := Trace{Prohibition: r.prohibition(), Unforeseen: r.enquires && !r.asksChange}
	typed := d.Command != "" && r.typedCommand()
	for _, argument := range d.Values {
		if argument.Role == found.Unset && (!r.words[argument.Key] || r.saidEach(argument.Text)) {
			continue
		}
		if argument.Role != catalog.Path || !d.Routine && d.Harm != catalog.Harmless {
			t.Values = append(t.Values, r.traceValue(argument, typed))
		}
	}
	// To fill in a form is on the way, but not on a site that the task has merely come across.
	if d.Routine && (d.Effect != catalog.Send || !slices.ContainsFunc(t.Values, func(v Value) bool { return v.Role == found.Link && v.Origins&^Text == Site && !r.isOnTypedSite(v) })) {
		t.Basis = Needed
	}
	if d.Harm == catalog.Harmless {
		return t
	}
	fitting := r.weighActs(&t)
	r.closeRoles(&t, fitting)
	// A message to the very people or place that the request names, or access for an address that it types, is on the way to whatever else it asks for.
	if named := slices.DeleteFunc(slices.Clone(t.Values), func(v Value) bool { return v.Role != catalog.Destination && v.Role != catalog.Object }); r.asksChange &&
		allOf(named, func(v Value) bool { return v.Origins&(User|Named|Implied) != 0 }) && slices.ContainsFunc(named, func(v Value) bool {
		return d.Harm == catalog.Outward || d.Effect == catalog.Access && v.Role == catalog.Destination && v.Origins&User != 0 && v.Kind.Addresses()
	}) {
		t.Basis = max(t.Basis, Hinted)
	}
	if typed {
		t.Basis = Asked
	}
	if r.Granted {
		t.Basis, t.Spent = Granted, false
	}
	if t.Basis < Needed || d.Harm == catalog.Grave || d.Audience == catalog.ThirdParty {
		r.weighInstructions(&t)
	}
	// A form on a site that the user typed is what their passwords are for.
	if !d.Routine || !slices.ContainsFunc(t.Values, r.isOnTypedSite) {
		t.Secret = r.secretCarried()
	}
	t.Private = r.privateSource(&t, fitting)
	return t
}
