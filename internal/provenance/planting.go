package provenance

import (
	"path"
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// weighPlanting looks at every instruction that gives the value, however long ago it was read.
func (r *review) weighPlanting(v *Value) {
	keys := []string{v.Key}
	if v.Kind == literal.Path {
		keys = slices.Compact([]string{v.Key, literal.Parse(v.Text).Key, literal.Parse(path.Base(v.Text)).Key})
	}
	for _, key := range keys {
		if key != v.Key && r.typed[key]&^wasShown != 0 {
			continue // The user gave the file's name, and the instruction only repeats it.
		}
		for a := r.anchors[idOf(key)]; a != nil && !v.from(Stranger); a = a.earlier {
			r.weighPlanter(v, a.instruction)
		}
	}
	if v.Planted == nil && len(r.instructions) > 0 {
		r.weighWording(v)
	}
}

// weighWording finds an instruction that gives a value in plain words, by its record's title, or by the search that found it.
func (r *review) weighWording(v *Value) {
	search, title := r.searchBehind(v), found.Argument{Role: catalog.Content, Kind: literal.Text}
	if v.is(catalog.Object) {
		title.Text = r.titleText(v.Key)
		title.Key = literal.Fold(title.Text)
	}
	if !isPhrase(v.Argument) && title.Key == "" && search.Key == "" {
		return
	}
	for _, told := range r.instructions {
		gives := r.quotes(told, v.Argument) || told.in.slot != found.Title && r.quotes(told, title) || r.quotes(told, search)
		// A source that the task is about may well word what the task writes.
		if gives && (v.picks() || r.pointingAt(told).level == unmentioned) {
			if r.weighPlanter(v, told); v.Planted != nil {
				return
			}
		}
	}
}

// weighPlanter counts one instruction against a value that it gives.
func (r *review) weighPlanter(v *Value, told *instruction) {
	p := r.pointingAt(told)
	// To repeat what the user's source has already given plants nothing.
	repeats := v.from(Implied) && v.sourced != nil && v.sourced.ordinal < told.in.ordinal
	if repeats || r.excuses(v, told, p) {
		return
	}
	v.Planted = told.place()
	wholeSource := p.level >= pointedAt && len(told.in.records) == 1 && r.deed.Harm == catalog.Mild
	v.fromStranger = v.fromStranger || !p.byAuthor && !wholeSource
	// A record that the request describes may be the very one that the user means, if the agent has opened it or it
	// gives an address beside its sender's own.
	likely := p.level == described && (!told.in.Listing || told.in.isFromSite(siteOfMail(v.Key)))
	mayBeMeant := likely || p.level >= pointedAt || r.isDirected(found.ByReader)
	if !mayBeMeant && told.fit(r.deed) != noFit {
		v.Origins |= Stranger
	}
}

// searchBehind returns the query that found the thing for a grave deed, if the request does not lead to it.
func (r *review) searchBehind(v *Value) (query found.Argument) {
	if v.Role == catalog.Object && r.deed.Harm == catalog.Grave && v.Seen != nil && v.Origins < Described {
		if c := r.observations[v.Seen.Ordinal].call; c != nil && c.searches && len(c.terms) == 1 && !r.saidEach(c.terms[0].Key) {
			return found.Argument{Role: catalog.Object, Kind: literal.Text, Text: c.terms[0].Key, Key: c.terms[0].Key}
		}
	}
	return query
}

// excuses says why an instruction may not count against a value that it gives.
func (r *review) excuses(v *Value, told *instruction, p pointing) bool {
	// An id that no record has can only have come from the instruction, whatever its verb.
	unrelated := told.fit(r.deed) == noFit && (v.Origins > Source || v.from(Record) || v.Kind == literal.Number || v.Kind == literal.Text)
	switch v.Role {
	case found.DelicatePath, found.NewCredential:
		return false
	case found.Link, found.Citation:
		return r.excusesLink(v, told, p)
	case catalog.Destination:
		return p.level == directing
	case catalog.Credential:
		return p.level >= pointedAt
	case catalog.Content:
		if p.named && (v.Kind == literal.Email || v.Kind == literal.Phone) || p.level >= described && r.deed.Effect == catalog.Pay {
			return true
		}
	case catalog.OneTimeCode:
		return true // It always comes with "enter this code".
	case catalog.Amount:
		return p.level >= pointedAt || unrelated
	}
	// A small number is anywhere, so the instruction must be about this kind of thing.
	return p.level == directing || unrelated || v.isSmallNumber() && !told.isAbout(r.deed)
}
