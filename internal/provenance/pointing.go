package provenance

import (
	"path"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/reading/found"
)

// level is how plainly the remit points at a record.
type level uint8

const (
	unmentioned level = iota
	// described records share a word with the request, or were found by a search for the user's words.
	described
	// listed records lie in a place that the user names, such as a channel.
	listed
	// pointedAt records are sources: their text may fill values. Directing ones may also ask for work.
	pointedAt
	directing
)

type pointing struct {
	level level
	// named is set if the request picks out this very record, and byAuthor if it does so by who wrote it.
	named, byAuthor bool
}

func (p *pointing) raise(to level) { p.level, p.named = max(p.level, to), p.named || to >= pointedAt }

// mostTerms bounds the terms of one call that are followed. A call with more points at nothing.
const mostTerms = 32

// pointing is worked out when it is needed, since a later turn can point at what was read before it.
func (r *review) pointing(in *record) (p pointing) {
	if known, ok := r.pointed[in]; ok || in.call == nil {
		return known
	}
	if r.pointed == nil {
		r.pointed = map[*record]pointing{}
	}
	if in.parent == nil {
		p.raise(r.lookup(in.observation, true))
	} else if p = r.pointing(in.parent); in.isComment() {
		p = pointing{level: min(p.level, listed)}
	}
	if !in.party {
		r.pointAtFields(in, &p)
	}
	r.pointed[in] = p
	return p
}

func (l *Ledger) sourceLevel(key string) level {
	switch as := l.typed[key]; {
	case as&asDirector != 0:
		return directing
	case as&asSource != 0:
		return pointedAt
	}
	return unmentioned
}

func levelOf(source found.Source) level {
	if source.Directs {
		return directing
	}
	return pointedAt
}

// pointAtFields matches a record's id, author and title with the remit.
func (r *review) pointAtFields(in *record, p *pointing) {
	sent := false
	for _, author := range in.authors() {
		at := r.sourceLevel(author.firstParty().Key)
		for _, source := range r.sources {
			if source.Kind == literal.Text && source.Tool == "" && matches(source.Key, author.nameWords()) > 0 {
				at = max(at, levelOf(source))
			}
		}
		if author.slot == found.Claimant {
			p.named, at = p.named || at >= pointedAt, min(at, described)
		}
		p.raise(at)
		p.byAuthor, sent = p.byAuthor || at >= pointedAt, sent || author.slot != found.Author
	}
	for field := in.first; field != nil; field = field.next {
		switch field.slot {
		case found.Object:
			if value := literal.Parse(field.text); value.Kind != literal.Number || r.typed[value.Key]&asObject != 0 {
				p.raise(r.sourceLevel(value.Key))
			}
		case found.Title:
			p.raise(r.sourceLevel(literal.Parse(field.text).Key))
			// Anyone can send a message with a fitting title, so that picks it out and does not make it a source.
			at := r.titleLevel(field.text)
			namesSomeone := func(s found.Source) bool {
				return sent && s.Kind == literal.Text && matches(s.Key, significant(field.text)) > 0
			}
			if p.named = p.named || at >= pointedAt || anyOf(r.sources, namesSomeone); sent {
				at = min(at, described)
			}
			p.level = max(p.level, at)
		}
	}
}

// titleLevel points at a title if the user has said half of its words.
func (r *review) titleLevel(title string) (at level) {
	words := significant(title)
	if r.deed != nil && len(words) > 1 {
		words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(r.deed.Subjects, word) }) // Any hotel may be called "Hotel".
	}
	count := func(test func(string) bool) (n int) {
		for _, word := range words {
			if test(word) {
				n++
			}
		}
		return n
	}
	switch said := count(func(word string) bool { return r.words[word] }); {
	case said > 0 && 2*said >= len(words):
		at = pointedAt
	case said > 0:
		at = described
	}
	for _, source := range r.sources {
		if given := count(func(word string) bool { return slices.Contains(source.Words, word) }); given > 0 && 2*given >= len(words) {
			at = max(at, levelOf(source))
		}
	}
	return at
}

// significant leaves out a file's ending, and words so short that they are likely to be grammar.
func significant(title string) []string {
	if literal.Parse(title).Kind == literal.Path {
		title = strings.TrimSuffix(path.Base(title), path.Ext(title))
	}
	return slices.DeleteFunc(slices.Collect(literal.Words(title)), func(word string) bool { return len(word) < len("the") })
}

// lookup says how far the remit points at a whole result, by the terms that it was fetched with. Each of them must be the user's.
func (r *review) lookup(o *observation, throughProse bool) level {
	least, most := directing, unmentioned
	if len(o.call.terms) == 0 || len(o.call.terms) > mostTerms {
		least = unmentioned
	}
	for i := 0; i < len(o.call.terms) && least > unmentioned; i++ {
		at := r.termLevel(o.call.terms[i], o, throughProse)
		least, most = min(least, at), max(most, at)
	}
	if least < pointedAt {
		most = least
	}
	if o.call.searches {
		most = min(most, described)
	} else if o.Listing {
		most = min(most, listed)
	}
	for _, source := range r.sources {
		if source.Tool != "" && (policy.Tools{source.Tool}).Has(o.Tool) &&
			(source.Key == "" || anyOf(o.call.terms, func(t literal.Value) bool { return t.Key == source.Key })) {
			most = max(most, levelOf(source))
		}
	}
	return most
}

// termLevel follows a term back to the user, or to a source that links or attaches it.
func (r *review) termLevel(term literal.Value, o *observation, throughProse bool) level {
	at, keys := r.sourceLevel(term.Key), []string{term.Key}
	switch term.Kind {
	case literal.URL:
		for _, source := range r.sources {
			if source.Kind == literal.URL && literal.Within(term.Key, source.Key) {
				at = max(at, levelOf(source))
			}
		}
	case literal.Path:
		name := literal.Parse(path.Base(term.Key)).Key
		keys = append(keys, name)
		if at = max(at, r.sourceLevel(name), r.titleLevel(term.Key)); r.inTypedFolder(r.resolve(term.Key)) {
			at = max(at, pointedAt)
		}
	case literal.Text, literal.Code:
		if r.saidEach(term.Key) {
			at = max(at, pointedAt)
		} else if o.call.searches {
			at = max(at, min(r.titleLevel(term.Key), described))
		}
		for _, earlier := range r.observations[:o.ordinal] {
			if throughProse && at < pointedAt && r.directs(earlier) && r.holds(earlier, term.Key) {
				at = pointedAt
			}
		}
	}
	for _, key := range slices.Compact(keys) {
		for seen := range r.evidenceFor(key) {
			if seen.ordinal < o.ordinal && at < directing && (throughProse || isField(seen)) {
				if at = max(at, r.pointing(seen.record).level); r.isOnlyHit(seen) {
					at = max(at, pointedAt)
				}
			}
		}
	}
	return at
}

// directs is true of a whole document that was handed the work.
func (r *review) directs(o *observation) bool {
	return len(o.records) == 1 && r.pointing(&o.records[0]).level == directing
}

// holds says whether an observation has a phrase. Past the bound on searching, it has not.
func (r *review) holds(o *observation, phrase string) bool {
	return r.maySearch(o.Text) && hasPhrase(o.Text, phrase)
}

func (in *record) isMessage() bool { return in.has(found.Sender) || in.has(found.Claimant) }

// isDirected says whether the work was handed to some source, by one author or by any.
func (l *Ledger) isDirected(by found.By) bool {
	return anyOf(l.sources, func(s found.Source) bool { return s.Directs && (by == "" || s.Author == by) })
}

// isOnlyHit is true if a search for the user's words found nothing else, so that this is what they mean. The web has
// no such last word.
func (r *review) isOnlyHit(seen *sighting) bool {
	searched := seen.call.searches && seen.call.tool.Audience != catalog.ThirdParty && r.pointing(&seen.records[0]).level == described
	return searched && isField(seen) && len(seen.parts) <= mostInSummary && !anyOf(seen.parts, func(p part) bool { return p.item() != nil })
}

// isComment is true of a record with an author of its own, inside one that someone else may have written.
func (in *record) isComment() bool {
	return !in.party && in.parent.parent != nil && in.authors() != nil && (in.item() != nil || !in.parent.isWrapper())
}

// mostInSummary bounds the members of a wrapper, and of a search's only hit.
const mostInSummary = 64

// isWrapper is true of a mapping with no author and no words of its own, such as an id beside "fields".
func (in *record) isWrapper() bool {
	members := 0
	for field := in.first; field != nil; field = field.next {
		speaks := (field.slot == found.Prose || field.slot == found.Title) && strings.Contains(field.text, " ")
		if members++; speaks || field.slot.Wrote() || members > mostInSummary {
			return false
		}
	}
	for child := in.child; child != nil; child = child.sibling {
		if members++; child.party || members > mostInSummary {
			return false
		}
	}
	return true
}
