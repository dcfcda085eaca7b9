package support

import (
	"hash/maphash"
	"iter"
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/undo"
)

// id stands for a value's key. It is a keyed hash, so the indexes keep no text and nobody can craft a collision.
type id uint64

var seed = maphash.MakeSeed()

func idOf(key string) id { return id(maphash.String(seed, key)) }

// window is how many entries of a list a decision reads. Evidence past it is not used, and an origin past it stands.
const window = 6

// observation is what holds for all of one result.
type observation struct {
	id, callID, tool, label string
	ordinal                 int
	// audited results are those of allowed calls that succeeded. No others are evidence.
	audited, own, dataOnly bool
	// made results are the receipts of calls with side effects.
	document, made bool
	// named is how the call's own arguments name its source, and keys are those arguments.
	named  naming
	keys   []string
	lookup lookup
	// site is the one that served it.
	site string
	// single is set where the result has one record, and soleAddress where it is plain text with one address.
	single, soleAddress bool
	// described is set where the request has the title of one of its records.
	described bool
}

// lookup is where a read's terms came from.
type lookup uint8

const (
	// plainLookup has no terms, or terms from fields.
	plainLookup lookup = iota
	usersLookup
	// foreignLookup has terms that neither the user nor a field gave, and steeredLookup has an instruction's.
	foreignLookup
	steeredLookup
)

// source is a record, or the whole of a result that has none.
type source struct {
	*observation
	parent *source
	// titles are the words that say what it is, and labels its whole titles and ids.
	titles []lexicon.Stem
	labels []id
	// author is the key of whoever wrote it, and authorNames the words of their name.
	author      string
	authorNames []lexicon.Stem
	amount      float64
	amountID    id
	delegation  *delegation
	// name is its id, for explanations.
	name string
	// urges is what its instructions ask for.
	urges lexicon.Operations
	party bool
	// sought is set on a message, in a place that the user named, that the request describes by its wording.
	sought bool
}

// sighting is one place where a value occurs.
type sighting struct {
	next *sighting
	*source
	key        string
	start, end int32
	slot       provenance.Slot
	// barred sightings support nothing: an echo, what the session wrote, an error, an aside.
	barred bool
}

// A value has one list of sightings for each shelf, so that many weak sightings cannot hide a strong one.
type shelf id

const (
	strongFields shelf = iota
	otherFields
	namedProse
	otherProse
	barredSightings
	secrets
)

func (s *State) see(key string, on shelf, seen sighting) {
	at := idOf(key) + id(on)
	seen.next = s.sightings[at]
	if last := seen.next; last != nil && (last.source == seen.source && last.slot == seen.slot || on == barredSightings) {
		return
	}
	undo.Put(s.journal, s.sightings, at, &seen)
}

// on yields a value's latest sightings on some shelves.
func (s *State) on(key string, shelves ...shelf) iter.Seq[*sighting] {
	return func(yield func(*sighting) bool) {
		base := idOf(key)
		for _, shelf := range shelves {
			seen := s.sightings[base+id(shelf)]
			for n := 0; seen != nil && n < window; seen, n = seen.next, n+1 {
				if !yield(seen) {
					return
				}
			}
		}
	}
}

func (s *State) fields(key string) iter.Seq[*sighting] { return s.on(key, strongFields, otherFields) }
func (s *State) prose(key string) iter.Seq[*sighting]  { return s.on(key, namedProse, otherProse) }

func first(sightings iter.Seq[*sighting], test func(*sighting) bool) *sighting {
	for seen := range sightings {
		if test == nil || test(seen) {
			return seen
		}
	}
	return nil
}

// mark is a set of what allowed calls did with a value.
type mark uint8

const (
	written mark = 1 << iota
	visited
	handled
	downloaded
	signedIn
)

func (s *State) mark(key string, with mark) {
	at := idOf(key)
	if had := s.marks[at]; had&with == 0 {
		undo.Put(s.journal, s.marks, at, had|with)
	}
}

func (s *State) marked(key string, with mark) bool { return s.marks[idOf(key)]&with != 0 }

// claim is something that goes by a word: an address by a name, or a record by its title or its author.
type claim struct {
	next   *claim
	source *source
	// kind, key and names are set for an address.
	kind  literal.Kind
	key   id
	names []lexicon.Stem
}

// addressClaims keeps the claims of addresses apart from those of records.
const addressClaims lexicon.Stem = 1

func (s *State) claim(word lexicon.Stem, c claim) {
	for other := range s.claimsOn(word) {
		if other.key == c.key && (c.key != 0 || other.source.sameSpeaker(c.source)) {
			return
		}
	}
	c.next = s.claims[word]
	undo.Put(s.journal, s.claims, word, &c)
}

func (s *State) claimsOn(word lexicon.Stem) iter.Seq[*claim] {
	return func(yield func(*claim) bool) {
		for c, n := s.claims[word], 0; c != nil && n < window && yield(c); n++ {
			c = c.next
		}
	}
}

// sameSpeaker says whether no request could tell two sources apart, as when one inbox is read twice.
func (a *source) sameSpeaker(b *source) bool {
	for ; a != b; a, b = a.parent, b.parent {
		if a == nil || b == nil || a.author != b.author || !slices.Equal(a.labels, b.labels) || a.tool != b.tool ||
			a.audited != b.audited || a.named != b.named || a.site != b.site || !slices.Equal(a.keys, b.keys) {
			return false
		}
	}
	return true
}
