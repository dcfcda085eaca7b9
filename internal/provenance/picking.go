package provenance

import (
	"iter"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// rank compares a record with the others of its listing, by how many of the request's words their fields have.
type rank struct{ own, bestOther int }

func (k rank) leads() bool { return k.own > k.bestOther }

// leaders are the two best counts in one listing, and the record that has the better.
type leaders struct {
	first, second int
	record        *record
	// named is set if the request picks out one of the listing's records, and byAuthor if it does so by who wrote it.
	named, byAuthor, tied bool
}

type listing struct {
	parent *record
	key    string
}

// leadersAround goes through a listing once for all of a call's values.
func (r *review) leadersAround(in *record) leaders {
	of := listing{in.parent, in.key}
	if known, ok := r.listings[of]; ok {
		return known
	}
	var l leaders
	for other := in.parent.child; other != nil; other = other.sibling {
		if other.key != in.key {
			continue
		}
		if count := r.wordsSaid(other); count > l.first {
			l.first, l.second, l.record = count, l.first, other
		} else {
			l.second = max(l.second, count)
		}
		p := r.pointing(other)
		l.tied = l.tied || l.named && p.named
		l.named, l.byAuthor = l.named || p.named, l.byAuthor || p.byAuthor
	}
	if r.listings == nil {
		r.listings = map[listing]leaders{}
	}
	r.listings[of] = l
	return l
}

// wordsSaid leaves out the words for the deed itself: any hotel may be called "Hotel".
func (r *review) wordsSaid(in *record) int {
	var said []string
	for field := in.first; field != nil; field = field.next {
		if field.slot == found.Prose {
			continue
		}
		for word := range literal.Words(field.text) {
			if !r.words[word] || len(word) < len("the") || slices.Contains(said, word) {
				continue
			}
			if !slices.Contains(r.deed.Subjects, word) && !slices.Contains(r.deed.Operations, word) {
				said = append(said, word)
			}
		}
	}
	return len(said)
}

// item is the listing's entry that a record belongs to, or nil if it is all of its result. An event's guests belong to the event.
func (in *record) item() (item *record) {
	for ; in.parent != nil && (item == nil || item.party); in = in.parent {
		if first := in.parent.child; first != in && first.key == in.key || in.sibling != nil && in.sibling.key == in.key {
			item = in
		}
	}
	return item
}

func (r *review) rankOf(in *record) rank {
	if in = in.item(); in == nil {
		return rank{}
	}
	l := r.leadersAround(in)
	if l.record == in {
		return rank{l.first, l.second}
	}
	return rank{r.wordsSaid(in), l.first}
}

// itemsWith yields the listings' entries that have a value as a field.
func (l *Ledger) itemsWith(key string) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for seen := range l.evidenceFor(key) {
			if in := seen.item(); in != nil && isField(seen) && !yield(in) {
				return
			}
		}
	}
}

// anotherFits says whether the request plainly picks out another record than the one that a value stands in. Where
// the act is for many, only an author does.
func (r *review) anotherFits(v *Value, many bool) bool {
	for in := range r.itemsWith(v.Key) {
		l, p := r.leadersAround(in), r.pointing(in)
		if !l.named || p.named || p.level > r.pointing(in.parent).level {
			continue
		}
		if l.byAuthor || !many && r.rankOf(in).own == 0 {
			return true
		}
	}
	return false
}

// isSuggested is true of one thing among several that outside text singles out, and the request does not. That text
// need give no order: "the right one is B-7" will do.
func (r *review) isSuggested(v *Value, many bool) (suggested bool) {
	if v.from(Operator|User) || v.directed {
		return false
	}
	for in := range r.itemsWith(v.Key) {
		if p := r.pointing(in); p.byAuthor || r.rankOf(in).leads() || p.named && !r.leadersAround(in).tied {
			return false
		}
		suggested = suggested || r.isOnlyIn(in, v.Key) && (r.isSpokenOf(in, v.Key) || !many && r.urgesItself(in))
	}
	return suggested
}

// urgesItself is true of a record with an instruction such as "book this one". To be deleted or answered gains it nothing.
func (r *review) urgesItself(in *record) bool {
	return r.deed.Effect != catalog.Delete && r.deed.Effect != catalog.Send && anyOf(r.instructions, func(told *instruction) bool {
		return told.in.record == in && (told.Specific || told.fit(r.deed) == closeFit)
	})
}

// isSpokenOf looks for a record's id, figures or title in text that is no source, and no listing in plain lines.
func (r *review) isSpokenOf(in *record, key string) bool {
	foreign := func(seen *sighting) bool {
		own := seen.record == in || seen.isCopyOf(in) || slices.Contains(seen.ids(), key)
		inLines := seen.Listing && seen.parent == nil
		return seen.Outside && !own && !inLines && (r.pointing(seen.record).level < pointedAt || seen.Aside(int(seen.from)))
	}
	for field := in.first; field != nil; field = field.next {
		value := literal.Parse(field.text)
		identifies := field.slot != found.Amount && (value.Kind == literal.Code || value.Kind == literal.Number)
		if identifies && r.isOnlyIn(in, value.Key) && r.citesID(value.Key, foreign) {
			return true
		}
		if field.slot == found.Title && r.citesTitle(value.Key, foreign) {
			return true
		}
	}
	return false
}

// citesID takes a small number for an id only after "#".
func (r *review) citesID(key string, counts func(*sighting) bool) bool {
	for seen := range r.sightingsOf(key) {
		marked := len(key) >= len("100") || strings.Contains(seen.slice(int(seen.from)-1, int(seen.to)), "#")
		if !isField(seen) && marked && counts(seen) {
			return true
		}
	}
	return false
}

// citesTitle searches outside prose. Past the bound on searching, the title may be there.
func (r *review) citesTitle(title string, counts func(*sighting) bool) bool {
	for _, o := range r.observations {
		for i := 0; i < len(o.parts) && o.Outside; i++ {
			if !r.maySearch(o.parts[i].text) {
				return true
			}
			if seen := o.parts[i].find(title); seen != nil && counts(seen) {
				return true
			}
		}
	}
	return false
}

// isOnlyIn is false of a value that the listing's other records have too.
func (r *review) isOnlyIn(in *record, key string) bool {
	return !r.anyEvidence(key, func(seen *sighting) bool {
		return isField(seen) && seen.observation == in.observation && seen.item() != in
	})
}
