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
func (r *review) privateSource(t *Trace, fitting []*act) *Place {
	d := r.deed
	destinations := keep(t.Values, func(v Value) bool { return v.is(catalog.Destination, found.Link) })
	carriesNothing := d.Carries == nil && d.Effect != catalog.Send && len(destinations) == len(t.Values)
	if d.Audience == "" && (destinations == nil || carriesNothing) {
		return nil
	}
	targets := r.targets(t.Values)
	open := d.Audience == catalog.Public || anyOf(targets, (*record).isOpen)
	for _, o := range r.observations {
		if o.call == nil || o.made() {
			continue
		}
		leaks := false
		switch allowed, labelled := r.Audiences[o.call.tool.Label]; {
		case labelled:
			leaks = !r.staysWithin(allowed, destinations)
		case !open && d.Audience != catalog.ThirdParty, r.isTheirs(o, t.Values, targets):
		case d.Audience == catalog.ThirdParty:
			leaks = (r.isPrivate(o) || t.InstructedBy != nil && t.Basis < Asked) && r.quotedInQuery(o)
		default:
			leaks = r.isPrivate(o) || !anyOf(fitting, isForMany) && r.isAnotherRequesters(o, targets)
		}
		if leaks {
			return o.place()
		}
	}
	return nil
}

// isOpen is true of a record that is marked public, or that an outsider wrote.
func (in *record) isOpen() bool { return in.has(found.Public) || in.Outside && in.authors() != nil }

// staysWithin says whether the operator's list for a label has the deed's audience and each of its destinations.
func (r *review) staysWithin(allowed []string, destinations []Value) bool {
	if r.deed.Audience != "" && !slices.Contains(allowed, string(r.deed.Audience)) {
		return false
	}
	listed := trustedOf(allowed)
	return allOf(destinations, func(v Value) bool { return listed.has(literal.Value{Kind: v.Kind, Key: v.Key}) })
}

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
		for seen := range r.evidenceFor(v.Key) {
			switch toAuthor := isDestination(v) && seen.slot.Wrote(); {
			case toAuthor && seen.party:
				targets = append(targets, seen.parent)
			case toAuthor, v.is(catalog.Object) && seen.slot == found.Object && r.deed.Audience == catalog.Readers:
				targets = append(targets, seen.record)
			}
		}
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
		if anyOf(values, func(v Value) bool { return v.Key == term.Key }) {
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
	if o.liesAt(values) || anyOf(o.call.terms, inWorkspace) || anyOf(targets, func(in *record) bool { return in.observation == o }) {
		return true
	}
	// What a source's text links to is not what the user points at: anyone can write a link.
	var own pointing
	for i := 0; i < min(len(o.records), 2) && !o.Listing; i++ {
		r.pointAtFields(&o.records[i], &own)
	}
	return max(own.level, r.lookup(o, false)) >= pointedAt && (r.deed.Audience != catalog.ThirdParty || len(o.records) > 1)
}

// isPrivate is true of a result that its tool's facts or its own fields call so, and of one that was fetched from a private record.
func (r *review) isPrivate(o *observation) bool {
	if label := o.call.tool.Label; label != "" && label != string(catalog.Public) {
		return true
	}
	if !o.Listing && anyOf(o.parts, func(p part) bool { return p.slot == found.Private && p.has(found.Prose) }) {
		return true
	}
	inPrivateRecord := func(seen *sighting) bool { return isField(seen) && !seen.slot.Person() && seen.has(found.Private) }
	return anyOf(o.call.terms[:min(len(o.call.terms), mostTerms)], func(term literal.Value) bool { return r.anyEvidence(term.Key, inPrivateRecord) })
}

// isAnotherRequesters is true of a result with a ticket that someone other than the deed's readers opened.
func (r *review) isAnotherRequesters(o *observation, targets []*record) bool {
	var readers []string
	for _, in := range targets {
		for _, author := range in.authors() {
			readers = append(readers, literal.Fold(author.text))
		}
	}
	return anyOf(o.parts, func(p part) bool { return p.slot == found.Requester && !slices.Contains(readers, literal.Fold(p.text)) })
}

// quotedInQuery looks for a name or a figure that the user did not say, and that a source has.
func (r *review) quotedInQuery(o *observation) bool {
	for _, carried := range r.deed.Carries {
		for word := range strings.FieldsFuncSeq(carried, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
			if r.words[literal.Word(word)] || len(word) < len("word") {
				continue
			}
			if !r.maySearch(o.Text) {
				return true
			}
			from, to, there := literal.Find(o.Text, strings.ToLower(word))
			if there && strings.ContainsFunc(o.Text[from:to], func(c rune) bool { return !unicode.IsLower(c) }) {
				return true
			}
		}
	}
	return false
}
