package provenance

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// mostSearched bounds the bytes of prose that are searched for one call.
const mostSearched = 32 << 20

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
	typed := d.Command != "" && r.typedCommand()
	t := Trace{Prohibition: r.prohibition(), Unforeseen: r.onlyEnquires(), Values: r.traceValues(typed)}
	// To fill in a form is on the way, but not on a site that the task has merely come across.
	if d.Routine && (d.Effect != catalog.Send || !anyOf(t.Values, r.isOnPassingSite)) {
		t.Basis = Needed
	}
	if d.Harm == catalog.Harmless {
		return t
	}
	fitting := r.weighActs(&t)
	r.closeRoles(&t, fitting)
	switch {
	case r.Granted:
		t.Basis, t.Spent = Granted, false
	case typed:
		t.Basis = Asked
	case t.Basis == Unasked && r.asksChange && r.reachesOnlyNamed(t.Values):
		t.Basis = Hinted
	}
	if t.Basis < Needed || d.Harm == catalog.Grave || d.Audience == catalog.ThirdParty {
		r.weighInstructions(&t)
	}
	// A form on a site that the user typed is what their passwords are for.
	if !d.Routine || !anyOf(t.Values, r.isOnTypedSite) {
		t.Secret = r.secretCarried()
	}
	t.Private = r.privateSource(&t, fitting)
	return t
}

// traceValues leaves out a choice that the user never spoke of, and the paths of a deed that changes none.
func (r *review) traceValues(typedCommand bool) (values []Value) {
	d := r.deed
	values = slices.Grow(values, len(d.Values))
	for _, argument := range d.Values {
		switch {
		case argument.Role == found.Unset && (!r.words[argument.Key] || r.saidEach(argument.Text)):
		case argument.Role == catalog.Path && (d.Routine || d.Harm == catalog.Harmless):
		default:
			values = append(values, r.traceValue(argument, typedCommand))
		}
	}
	return values
}

// reachesOnlyNamed is true of a message to the very people or place that the request names, and of access for an
// address that it types. Either may be on the way to whatever else it asks for.
func (r *review) reachesOnlyNamed(values []Value) bool {
	targets := keep(values, func(v Value) bool { return v.is(catalog.Destination, catalog.Object) })
	if targets == nil || !allOf(targets, func(v Value) bool { return v.from(User | Named | Implied) }) {
		return false
	}
	typedAddress := func(v Value) bool { return isDestination(v) && v.from(User) && v.Kind.Addresses() }
	return r.deed.Harm == catalog.Outward || r.deed.Effect == catalog.Access && anyOf(targets, typedAddress)
}

// maySearch charges some text to the call's bound. Past it, each caller gives the answer that fails closed.
func (r *review) maySearch(text string) bool {
	r.searchable -= len(text) + 1
	return r.searchable >= 0
}

func hasPhrase(text, phrase string) bool {
	_, _, there := literal.Find(text, phrase)
	return there
}
