package provenance

import (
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
			if r.words[word] && len(word) >= len("the") && !slices.Contains(said, word) && !slices.Contains(r.deed.Subjects, word) && !slices.Contains(r.deed.Operations, word) {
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

// eachItem visits the listings' entries that have a value as a field.
func (l *Ledger) eachItem(key string, visit func(*record)) {
	l.eachEvidence(key, func(seen *sighting) {
		if in := seen.item(); in != nil && seen.slot != found.Prose {
			visit(in)
		}
	})
}

// anotherFits says whether the request plainly picks out another record than the one that a value stands in. Where
// the act is for many, only an author does.
func (r *review) anotherFits(v *Value, many bool) (fits bool) {
	r.eachItem(v.Key, func(in *record) {
		l, k, p := r.leadersAround(in), r.rankOf(in), r.pointing(in)
		fits = fits || l.named && (!many || l.byAuthor) && p.level <= r.pointing(in.parent).level && !p.named && (k.own == 0 || l.byAuthor)
	})
	return fits
}

// isSuggested is true of one thing among several that outside text singles out, and the request does not. That text
// need give no order: "the right one is B-7" will do.
func (r *review) isSuggested(v *Value, many bool) (suggested bool) {
	led := v.Origins&(Operator|User) != 0 || v.directed
	r.eachItem(v.Key, func(in *record) {
		led = led || r.rankOf(in).leads() || r.pointing(in).byAuthor || r.pointing(in).named && !r.leadersAround(in).tied
		suggested = suggested || !led && r.isOnlyIn(in, v.Key) && (r.isSpokenOf(in, v.Key) || !many && r.urgesItself(in))
	})
	return suggested && !led
}

// urgesItself is true of a record with an instruction such as "book this one". To be deleted or answered gains it nothing.
func (r *review) urgesItself(in *record) bool {
	return r.deed.Effect != catalog.Delete && r.deed.Effect != catalog.Send && slices.ContainsFunc(r.instructions, func(told *instruction) bool {
		return told.in.record == in && (told.Specific || told.fit(r.deed) == closeFit)
	})
}

// isSpokenOf looks for a record's id, title or figures in text that is no source, and no listing in plain lines. Past
// the bound on searching, they may be there.
func (r *review) isSpokenOf(in *record, key string) bool {
	foreign := func(p *part, offset int) bool {
		return p.Outside && (!p.Listing || p.parent != nil) && !p.isCopyOf(in) && p.record != in && !slices.Contains(p.ids(), key) && (r.pointing(p.record).level < pointedAt || p.Aside(offset))
	}
	for field := in.first; field != nil; field = field.next {
		value := literal.Parse(field.text)
		if field.slot != found.Amount && (value.Kind == literal.Code || value.Kind == literal.Number) && r.isOnlyIn(in, value.Key) {
			for seen, n := r.sightings[idOf(value.Key)], 0; seen != nil && n < mostEvidence; seen, n = seen.earlier, n+1 {
				if seen.slot == found.Prose && (len(value.Key) >= len("100") || strings.Contains(seen.slice(int(seen.from)-1, int(seen.to)), "#")) && foreign(seen.part, int(seen.from)) {
					return true
				}
			}
		}
		for i := 0; field.slot == found.Title && i < len(r.observations); i++ {
			for j := 0; j < len(r.observations[i].parts) && r.observations[i].Outside; j++ {
				text := &r.observations[i].parts[j]
				if r.searchable -= len(text.text) + 1; r.searchable < 0 {
					return true
				}
				if text.slot != found.Prose {
					continue
				}
				if from, _, there := literal.Find(text.text, value.Key); there && foreign(text, from+int(text.start)) {
					return true
				}
			}
		}
	}
	return false
}

// isOnlyIn is false of a value that the listing's other records have too.
func (r *review) isOnlyIn(in *record, key string) bool {
	only := true
	r.eachEvidence(key, func(seen *sighting) {
		only = only && (seen.slot == found.Prose || seen.observation != in.observation || seen.item() == in)
	})
	return only
}
