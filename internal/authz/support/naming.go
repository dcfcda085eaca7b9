package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
)

// naming is how the request identifies a source. The later ways say more about who wrote it.
type naming uint8

const (
	unnamed naming = iota
	// asDocument is a file or a page whose address the user gave.
	asDocument
	byTitle
	// byPlace is a message in a channel or a thread that the user named.
	byPlace
	byAuthor
)

// nearest bounds the walk from a record to those around it.
const nearest = 4

func (s *State) naming(src *source) naming {
	how, _ := s.identify(src)
	return how
}

// identify returns how the request names a source, and the record that it names. A record with an author of its
// own is not named by the one that it stands in.
func (s *State) identify(src *source) (naming, *source) {
	if !src.audited {
		return unnamed, src
	}
	for r, n := src.holder(), 0; r != nil && n < nearest; r, n = r.parent, n+1 {
		switch {
		case r.author != "" && (s.request.gave(r.author, byUser|asSource) || slices.ContainsFunc(r.authorNames, s.request.named)):
			return byAuthor, r
		case src.named != unnamed:
			return src.named, r
		case s.titleScore(r) > 0:
			return byTitle, r
		case r.author != "":
			return unnamed, r
		}
	}
	return unnamed, src
}

// exactTitle is the score of a title or an id that the user gave whole.
const exactTitle = 1000

// titleScore counts the words of a title that the user used, if they are enough to mean that record.
func (s *State) titleScore(r *source) int {
	if slices.ContainsFunc(r.labels, func(label id) bool { return s.request.values[label]&byUser != 0 }) {
		return exactTitle
	}
	said, all := count(r.titles, s.request.said)
	if said == all || said > 1 && 2*said >= all || said > 0 && r.single && r.lookup == usersLookup {
		return said
	}
	return 0
}

// rivalled says whether another author's record answers to the request as well as this one. Outsiders choose
// their own names and titles, so the first or the best match proves nothing. A record that also holds the value
// in question is no rival.
func (s *State) rivalled(src *source, key string) bool {
	how, record := s.identify(src)
	words, matches := record.titles, s.request.said
	switch {
	case how == byAuthor && s.request.gave(record.author, byUser|asSource), how == byPlace, how == asDocument:
		return false
	case how == byAuthor:
		words, matches = record.authorNames, s.request.named
	}
	for _, word := range words {
		if !matches(word) {
			continue
		}
		for other := range s.claimsOn(word) {
			if rival := other.source; rival != nil && s.rivals(record, rival, how) &&
				first(s.fields(key), func(seen *sighting) bool { return seen.holder().sameSpeaker(rival) }) == nil {
				return true
			}
		}
	}
	return false
}

func (s *State) rivals(record, other *source, how naming) bool {
	if other.own || other.author == record.author && (record.author != "" || slices.Equal(other.labels, record.labels)) {
		return false
	}
	if how == byAuthor {
		ours, _ := count(record.authorNames, s.request.named)
		theirs, _ := count(other.authorNames, s.request.named)
		return theirs >= ours && (other.author != "") && isAddress(other.author) == isAddress(record.author)
	}
	ours, theirs := s.titleScore(record), s.titleScore(other)
	return (record.author != "") == (other.author != "") && (theirs >= ours || ours < exactTitle && theirs > 0 && theirs == len(other.titles))
}

func isAddress(key string) bool { return slices.Contains([]byte(key), '@') }

// rivalledAddress says whether another address goes by all of the names that matched this one.
func (s *State) rivalledAddress(value value, matched []lexicon.Stem) bool {
	for other := range s.claimsOn(matched[0] + addressClaims) {
		if other.kind == value.Kind && other.key != idOf(value.Key) &&
			!slices.ContainsFunc(matched, func(name lexicon.Stem) bool { return !slices.Contains(other.names, name) }) {
			return true
		}
	}
	return false
}
