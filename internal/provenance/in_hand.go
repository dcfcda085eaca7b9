package provenance

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/policy/grant"
	"github.com/remit-authz/remit/internal/reading/found"
)

// InHand goes by exact values and not by pointing, which follows a source's text to whatever that text mentions.
func (r records) InHand(tool string) (inHand []grant.Record) {
	var named []*record
	var newest *observation
	latest := copies{}
	for _, o := range slices.Backward(r.observations) {
		if o.call == nil || !(policy.Tools{tool}).Has(o.Tool) || !latest.is(o) {
			continue
		}
		if newest == nil {
			newest = o
		}
		fetchedByName := r.namesAll(o)
		for _, in := range o.records[0].outermost() {
			if fetchedByName || in.ownID() != "" && r.names(literal.Parse(in.ownID())) {
				named = append(named, in)
			}
		}
	}
	things := keep(named, (*record).isThing)
	alone := !anyOf(things, func(in *record) bool { return in != things[0] && !in.isCopyOf(things[0]) })
	for _, in := range named {
		inHand = append(inHand, boundRecord{r, in, alone})
	}
	awaited := anyOf(r.sources, func(s found.Source) bool { return s.Key != "" && s.Tool != "" && (policy.Tools{tool}).Has(s.Tool) })
	if named != nil || awaited || newest == nil {
		return inHand
	}
	for _, in := range newest.records[0].outermost() {
		if !r.steered(in) {
			inHand = append(inHand, boundRecord{records: r, in: in})
		}
	}
	return inHand
}

// isThing tells a ticket from a mapping that only wraps one.
func (in *record) isThing() bool { return in.ownID() != "" || in.authors() != nil }

// outermost has the wrappers too, for a dotted key to start from. It stops at each thing,
// so that a ticket's comments and related tickets are not in hand with it.
func (in *record) outermost() []*record {
	all := []*record{in}
	for child := in.child; child != nil && !in.isThing(); child = child.sibling {
		all = append(all, child.outermost()...)
	}
	return all
}

// names says whether the user or the remit gave a value as a thing. A bare number may have been a sum or a count.
func (r records) names(value literal.Value) bool {
	as := asObject | asSource
	if value.Kind != literal.Number {
		as |= asAnything
	}
	return r.typed[value.Key]&as != 0 || anyOf(r.sources, func(s found.Source) bool { return s.Key == value.Key && s.Key != "" })
}

// namesAll is true of a single thing that was fetched by the user's and the application's values alone.
func (r records) namesAll(o *observation) bool {
	terms := o.call.terms
	return !o.Listing && !o.call.searches && anyOf(terms, r.names) &&
		!anyOf(terms, func(term literal.Value) bool { return r.typed[term.Key] == 0 && !r.names(term) })
}

// steered says whether outside text may have led to a record: it speaks of the record's id or of a term of the
// lookup, or the id was no field of an earlier result.
func (r records) steered(in *record) bool {
	if len(in.call.terms) > mostTerms || in.ownID() != "" && r.spokenOf(in.ownID(), in) {
		return true
	}
	return anyOf(in.call.terms, func(term literal.Value) bool {
		listed := in.Listing || in.call.searches || r.wasFieldBefore(term.Key, in.observation)
		return r.typed[term.Key] == 0 && (!listed || (term.Kind != literal.Text || !in.Listing) && r.spokenOf(term.Key, in))
	})
}

func (b boundRecord) Contested(value string) bool {
	return !b.alone && b.spokenOf(literal.Parse(value).Key, b.in)
}

// spokenOf looks for a value in outside text that is neither the record's own nor its author's. Past the bound on
// searching, it may be there.
func (r records) spokenOf(key string, in *record) bool {
	for _, o := range r.observations {
		for i := 0; i < len(o.parts) && o.Outside; i++ {
			text := &o.parts[i]
			if !r.maySearch(text.text) || hasPhrase(text.text, key) && text.isSomeonesWord() && !text.belongsTo(in, key) {
				return true
			}
		}
	}
	return false
}

// isSomeonesWord is true of prose, of a title, and of any field of a record that has an author, who may have filled it in.
func (p *part) isSomeonesWord() bool {
	return p.slot == found.Prose || p.slot == found.Title || p.authors() != nil
}

// belongsTo is true of text in a copy of the record, in one by the same author, and in the very thing that a value is the id of.
func (p *part) belongsTo(in *record, key string) bool {
	sameAuthor := func(author *part) bool {
		return anyOf(in.authors(), func(own *part) bool { return literal.Fold(own.text) == literal.Fold(author.text) })
	}
	return p.call != nil && (p.record == in || p.isCopyOf(in) || slices.Contains(p.ids(), key) || anyOf(p.authors(), sameAuthor))
}
