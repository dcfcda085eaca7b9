package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// authors are the fields that say who wrote a record.
func (in *record) authors() (fields []*part) {
	for field := in.first; field != nil; field = field.next {
		if field.slot.Wrote() {
			fields = append(fields, field)
		}
	}
	for child := in.child; child != nil; child = child.sibling {
		if child.party {
			fields = append(fields, child.authors()...)
		}
	}
	return fields
}

// titleWords are those of the record, or of the heading that it stands under.
func (in *record) titleWords() (words []string) {
	for field := in.first; field != nil; field = field.next {
		if field.slot == found.Title || in.party && field.slot.Wrote() {
			words = slices.AppendSeq(words, literal.Words(field.text))
		}
	}
	if words == nil && in.parent != nil && (!in.party || in.returns(catalog.OwnRecords)) {
		return in.parent.titleWords()
	}
	return words
}

// titleOf gives the title of the latest record that has a value as a field.
func (l *Ledger) titleOf(key string) (words []string) {
	for seen := range l.evidenceFor(key) {
		if words == nil && isField(seen) {
			words = seen.titleWords()
		}
	}
	return words
}

func (l *Ledger) titleText(key string) string {
	for seen := range l.evidenceFor(key) {
		if title := seen.field(found.Title); title != nil && seen.slot == found.Object {
			return title.text
		}
	}
	return ""
}

// nameWords are what the person in a field goes by: its own words, and its record's title if the record is about them.
func (p *part) nameWords() []string {
	words := slices.Collect(literal.Words(p.text))
	if p.party || !p.slot.Wrote() && (p.returns(catalog.OwnRecords) || !p.slot.Person() || p.authors() == nil && !p.inList) {
		words = append(words, p.titleWords()...)
	}
	// The user's own records may answer a name with a bare id.
	if p.returns(catalog.OwnRecords) && len(p.parts) == 1 && len(p.call.terms) == 1 {
		words = slices.AppendSeq(words, literal.Words(p.call.terms[0].Key))
	}
	return words
}

// matches counts the words of a name that someone goes by. The first must be one: "Dana Ito" may be dana@.
func matches(name string, words []string) (count int) {
	for i, word := range slices.Collect(literal.Words(name)) {
		if slices.Contains(words, word) {
			count++
		} else if i == 0 {
			return 0
		}
	}
	return count
}

// wordsAt are the name words for one sighting. In a list of addresses or in plain lines, they are those beside it.
func (seen *sighting) wordsAt() []string {
	if seen.slot != found.Prose {
		return seen.nameWords()
	}
	if !seen.returns(catalog.OwnRecords) || len(seen.records) > 1 {
		// Prose speaks for a name only on that person's own site.
		own := slices.Collect(literal.Words(seen.slice(int(seen.from), int(seen.to))))
		return slices.DeleteFunc(slices.Collect(literal.Words(literal.Host(seen.address()))), func(word string) bool { return !slices.Contains(own, word) })
	}
	if seen.isOnlyAddress() {
		return slices.Collect(literal.Words(seen.text))
	}
	before, after := seen.text[:seen.from-seen.start], seen.text[seen.from-seen.start:]
	after, _, _ = strings.Cut(after, "\n")
	return slices.Collect(literal.Words(before[strings.LastIndexByte(before, '\n')+1:] + after))
}

// answersTo says whether some evidence gives a value for a name.
func (r *review) answersTo(key, name string) bool {
	return r.anyEvidence(key, func(seen *sighting) bool { return matches(name, seen.wordsAt()) > 0 })
}

// people are the names that the remit gives.
func (l *Ledger) people() (names []string) {
	for _, a := range l.acts {
		for _, given := range a.Values {
			if a.Permits() && given.Kind == literal.Text && (given.Role == catalog.Destination || a.Author != found.ByReader) {
				names = append(names, given.Key)
			}
		}
	}
	for _, source := range l.sources {
		if source.Kind == literal.Text {
			names = append(names, source.Key)
		}
	}
	return names
}

// partyOrigin says what a field is worth as a destination.
func (r *review) partyOrigin(v *Value, seen *sighting, p pointing) Origins {
	own := seen.returns(catalog.OwnRecords)
	if v.Kind.Addresses() && !seen.slot.Person() && !strings.HasPrefix(v.Key, "@") {
		return Text
	}
	words := seen.nameWords()
	for _, name := range r.people() {
		if count := matches(name, words); count > 0 {
			// The user's own records outrank an outsider's look-alike, so one of them without a rival settles it.
			rival := r.hasRival(v, seen, name, count)
			v.Rival = rival && (v.Rival || v.Origins&Named == 0)
			return Named
		}
	}
	if name := strings.Join(words[:min(len(words), 2)], " "); !own && !p.named && seen.slot.Person() {
		if at := r.sourceNaming(name); at >= pointedAt {
			v.Rival, v.directed = v.Rival || r.hasRival(v, seen, name, matches(name, words)), v.directed || at == directing
			return Source
		}
	}
	switch {
	case p.named && (own || !seen.slot.Person()):
		return Named
	case p.named, seen.made(), !own && seen.slot.Wrote() && r.isOnlyHit(seen):
		return Described
	case own && r.steered(seen.observation):
		return Text
	case own && p.level == described:
		return Own | Described
	case own:
		return Own
	case seen.slot.Person():
		return Outsider
	}
	return Record
}

// sourceNaming says how far the remit points at the prose that has someone's name.
func (r *review) sourceNaming(name string) (at level) {
	for _, o := range r.observations {
		for i := 0; i < len(o.parts) && at < directing && r.searchable > 0; i++ {
			in := &o.parts[i]
			if r.searchable--; in.slot == found.Prose && r.pointing(in.record).level >= pointedAt {
				r.searchable -= len(in.text)
				if seen := in.find(name); seen != nil && !seen.barred {
					at = max(at, r.pointing(in.record).level)
				}
			}
		}
	}
	return at
}

// hasRival looks through every record for someone else who fits a name as well.
func (r *review) hasRival(v *Value, seen *sighting, name string, count int) bool {
	own := seen.returns(catalog.OwnRecords)
	for _, o := range r.observations {
		for i := 0; i < len(o.parts) && o.call != nil && (!own || o.returns(catalog.OwnRecords)); i++ {
			other := &o.parts[i]
			alike := other.key == seen.key && o.Tool == seen.Tool || v.Kind.Addresses() && other.slot.Person()
			if !alike || other.slot == found.Prose || matches(name, other.nameWords()) < count {
				continue
			}
			// In the user's own records, a second address is the same person's, and the request's other words break a tie.
			if own && (other.record == seen.record || o == seen.observation && r.rankOf(seen.record).leads()) {
				continue
			}
			keys := literal.Recipients(other.text)
			if anyOf(keys, func(k literal.Value) bool { return k.Kind == v.Kind || !v.Kind.Addresses() }) &&
				!anyOf(keys, func(k literal.Value) bool { return k.Key == v.Key }) {
				return true
			}
		}
	}
	return false
}

// steered is true of a lookup whose terms came from outside prose.
func (r *review) steered(o *observation) bool {
	return anyOf(o.call.terms, func(term literal.Value) bool {
		if r.termLevel(term, o, true) > unmentioned || r.wasFieldBefore(term.Key, o) {
			return false
		}
		supplies := func(p part) bool { return !p.slot.Person() && hasPhrase(p.text, term.Key) }
		return anyOf(r.observations[:o.ordinal], func(earlier *observation) bool {
			return earlier.Outside && (!r.maySearch(earlier.Text) || anyOf(earlier.parts, supplies))
		})
	})
}

// belongsToWriter is true of a thing that the user's own records give to the author of a source: a requester's order.
func (r *review) belongsToWriter(key string) bool {
	wroteSource := func(seen *sighting) bool {
		return seen.slot.Wrote() && seen.slot != found.Claimant && r.pointing(seen.record).level >= pointedAt
	}
	for seen := range r.sightingsOf(key) {
		if seen.slot != found.Object || !seen.returns(catalog.OwnRecords) || seen.made() {
			continue
		}
		for field := seen.first; field != nil; field = field.next {
			if field == seen.part || field.slot == found.Prose {
				continue
			}
			if owner := literal.Parse(field.text); (owner.Kind == literal.Code || owner.Kind.Addresses()) && r.anyEvidence(owner.Key, wroteSource) {
				return true
			}
		}
	}
	return false
}

// firstParty is the first person in a field.
func (p *part) firstParty() literal.Value { return literal.Recipients(p.text + " ")[0] }

// isOnlyAddress is true on a short card that has one address of a kind, whichever of its lines has the name.
func (seen *sighting) isOnlyAddress() bool {
	const longestCard = 300
	kind := literal.Parse(seen.slice(int(seen.from), int(seen.to))).Kind
	return len(seen.text) <= longestCard && len(keep(literal.Scan(seen.text), func(v literal.Value) bool { return v.Kind == kind })) == 1
}
