package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/provenance"
)

// knownBeforeInstruction keeps an instruction from blocking someone whom the user named, by mentioning them. The
// address must have been a field, elsewhere, by the time of the first instruction that gave it.
func (r *review) knownBeforeInstruction(v value, closed bool) (finding, bool) {
	a := r.anchored[idOf(v.Key)]
	if a == nil || !a.predated || r.tool.Effect == catalog.Pay || !v.Kind.Addresses() {
		return finding{}, false
	}
	for seen := range r.fields(v.Key) {
		names := namesOf(v.Value, seen)
		matched, self := r.meant(names, closed), r.isSelf(names)
		if self && len(matched) == 0 {
			matched = r.selfNames(names)
		}
		if len(matched) > 0 && holdsParty(v, seen) && seen.lookup != steeredLookup && !r.rivalledAddress(v, matched) {
			r.tied = r.tied || !self
			found := fromField(seen, "It answers to a name in the request, and was known before any instruction gave it: ")
			found.support = UserBound
			return found, true
		}
	}
	return finding{}, false
}

// recipientByName resolves a name in the request through records that outsiders write, or the person's own words.
func (r *review) recipientByName(v value, closed bool) (finding, bool) {
	for seen := range r.on(v.Key, strongFields, otherFields, namedProse, otherProse) {
		names := namesOf(v.Value, seen)
		matched, self := r.meant(names, closed), r.isSelf(names)
		if self && len(matched) == 0 {
			matched = r.selfNames(names)
		}
		if seen.slot == provenance.Prose {
			if !r.balanced || r.tool.Effect == catalog.Pay || !r.speaksFor(seen, names, self, closed) {
				continue
			} else if len(matched) == 0 {
				matched = names
			}
		} else if len(matched) == 0 || !holdsParty(v, seen) || seen.lookup == steeredLookup {
			continue
		}
		if v.Kind.Addresses() && r.rivalledAddress(v, matched) {
			return doubtAt(seen, RivalMatch, "More than one address answers to the name in the request. This one is in "+seen.place()+"."), true
		}
		r.tied = r.tied || !self
		return r.fromSighting(seen, "It answers to a name in the request, in "), true
	}
	return finding{}, false
}

// speaksFor says whether prose may give a person's address: on their own site, in the plain answer of the
// user's own address book, or for the user in a file that they named.
func (r *review) speaksFor(seen *sighting, names []lexicon.Stem, self, closed bool) bool {
	if seen.soleAddress {
		return len(r.meant(names, closed)) > 0
	}
	if self {
		return seen.named == asDocument
	}
	if closed {
		names = r.meant(names, closed)
	}
	return slices.ContainsFunc(stemsOf(seen.site), func(word lexicon.Stem) bool { return slices.Contains(names, word) }) &&
		(!closed || seen.named == asDocument)
}
