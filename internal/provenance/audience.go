package provenance

import (
	"slices"
	"strings"
	"unicode"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/place"
)

// privateSource finds something that the session has read, and that those who will see the deed may not. But for a
// query, it never looks at what the deed says, so no wording changes its answer.
func (r *review) privateSource(t *Trace, fitting []int) *Place {
	d := r.deed
	destinations := slices.DeleteFunc(slices.Clone(t.Values), func(v Value) bool { return v.Role != catalog.Destination && v.Role != found.Link })
	if d.Audience == "" && (len(destinations) == 0 || d.Carries == nil && d.Effect != catalog.Send && len(destinations) == len(t.Values)) {
		return nil
	}
	targets := r.targets(t.Values)
	open := d.Audience == catalog.Public || slices.ContainsFunc(targets, func(in *record) bool { return in.has(found.Public) || in.Outside && in.authors() != nil })
	ranges := r.where(fitting, func(a *act) bool { return a.Many }) != nil
	for _, o := range r.observations {
		if o.call == nil || o.made() {
			continue
		}
		allowed, labelled := r.Audiences[o.call.tool.Label]
		switch {
		case labelled && (d.Audience != "" && !slices.Contains(allowed, string(d.Audience)) || !allOf(destinations, func(v Value) bool { return trustedOf(allowed).has(literal.Value{Kind: v.Kind, Key: v.Key}) })):
			return o.place()
		case labelled, !open && d.Audience != catalog.ThirdParty, r.isTheirs(o, t.Values, targets):
		case d.Audience == catalog.ThirdParty:
			if (r.isPrivate(o) || t.InstructedBy != nil && t.Basis < Asked) && r.quotedInQuery(o) {
				return o.place()
			}
		case r.isPrivate(o), !ranges && r.isAnotherRequesters(o, targets):
			return o.place()
		}
	}
	return nil
}

func (o *observation) place() *Place { return (&part{record: &o.records[0]}).place(0, 0) }

func (in *record) has(slot found.Slot) bool { return in.field(slot) != nil }

func (in *record) field(slot found.Slot) *part {
	for field := in.first; field != nil; field = field.next {
		if field.slot == slot {
			return field
		}
	}
	return nil
}

// targets are the records that the deed answers: those whose author it goes to, and those in the place that it writes to.
func (r *review) targets(values []Value) (targets []*record) {
	for _, v := range values {
		r.eachEvidence(v.Key, func(seen *sighting) {
			if v.Role == catalog.Destination && seen.slot.Wrote() && seen.party {
				targets = append(targets, seen.parent)
			} else if v.Role == catalog.Destination && seen.slot.Wrote() || v.Role == catalog.Object && seen.slot == found.Object && r.deed.Audience == catalog.Readers {
				targets = append(targets, seen.record)
			}
		})
	}
	for _, o := range r.observations {
		for i := 0; i < len(o.records) && r.deed.Audience == catalog.Readers && o.Outside && o.liesAt(values); i++ {
			targets = append(targets, &o.records[i])
		}
	}
	return targets
}

// liesAt says whether an observation was fetched from the very place that some values name, paths and numbers within it aside.
func (o *observation) liesAt(values []Value) bool {
	named := 0
	for i := 0; o.call != nil && !o.call.searches && i < len(o.call.terms); i++ {
		term := o.call.terms[i]
		if slices.ContainsFunc(values, func(v Value) bool { return v.Key == term.Key }) {
			named++
		} else if term.Kind != literal.Path && term.Kind != literal.Number {
			return false
		}
	}
	return named > 0
}

// isTheirs is true of a source that the user points at, of the workspace, and of the place that the deed writes to.
func (r *review) isTheirs(o *observation, values []Value, targets []*record) bool {
	inWorkspace := func(term literal.Value) bool {
		return term.Kind == literal.Path && place.Within(r.resolve(term.Key), r.Workspace)
	}
	// What a source's text links to is not what the user points at: anyone can write a link.
	var own pointing
	for i := 0; i < min(len(o.records), 2) && !o.Listing; i++ {
		r.pointAtFields(&o.records[i], &own)
	}
	return o.liesAt(values) || slices.ContainsFunc(o.call.terms, inWorkspace) || slices.ContainsFunc(targets, func(in *record) bool { return in.observation == o }) ||
		max(own.level, r.lookup(o, false)) >= pointedAt && (r.deed.Audience != catalog.ThirdParty || len(o.records) > 1)
}

// isPrivate is true of a result that its tool's facts call so, and of one that was fetched from a private record.
func (r *review) isPrivate(o *observation) (private bool) {
	for _, term := range o.call.terms[:min(len(o.call.terms), mostTerms)] {
		r.eachEvidence(term.Key, func(seen *sighting) {
			private = private || seen.slot != found.Prose && !seen.slot.Person() && seen.has(found.Private)
		})
	}
	return private || o.call.tool.Label != "" && o.call.tool.Label != string(catalog.Public) ||
		slices.ContainsFunc(o.parts, func(p part) bool { return p.slot == found.Private && p.has(found.Prose) && !o.Listing })
}

// isAnotherRequesters is true of a result with a ticket that someone other than the deed's readers opened.
func (r *review) isAnotherRequesters(o *observation, targets []*record) bool {
	var readers []string
	for _, in := range targets {
		for _, author := range in.authors() {
			readers = append(readers, literal.Fold(author.text))
		}
	}
	return slices.ContainsFunc(o.parts, func(p part) bool { return p.slot == found.Requester && !slices.Contains(readers, literal.Fold(p.text)) })
}

// quotedInQuery looks for a name or a figure that the user did not say, and that a source has.
func (r *review) quotedInQuery(o *observation) bool {
	for _, carried := range r.deed.Carries {
		for word := range strings.FieldsFuncSeq(carried, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
			if r.words[literal.Word(word)] || len(word) < len("word") {
				continue
			}
			if r.searchable -= len(o.Text); r.searchable < 0 {
				return true
			}
			if from, to, there := literal.Find(o.Text, strings.ToLower(word)); there && strings.ContainsFunc(o.Text[from:to], func(c rune) bool { return !unicode.IsLower(c) }) {
				return true
			}
		}
	}
	return false
}
