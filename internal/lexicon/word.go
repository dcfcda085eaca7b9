package lexicon

import (
	"bytes"
	"hash/maphash"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Stem is equal for the inflections of one word. It is a keyed hash, so nobody can craft a collision, and it
// means nothing outside this process.
type Stem uint64

var seed = maphash.MakeSeed()

// Word is a written word, looked up.
type Word struct {
	*Entry
	Stem Stem
}

// WordOf looks a word up in any case, and without a possessive ending.
func WordOf(written string) Word {
	var buffer [48]byte
	lower := buffer[:0]
	for _, r := range written {
		switch {
		case 'A' <= r && r <= 'Z':
			lower = append(lower, byte(r)+'a'-'A')
		case r < utf8.RuneSelf:
			lower = append(lower, byte(r))
		case r == '’':
			lower = append(lower, '\'')
		default:
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
		}
	}
	entry, ok := known.entries[string(lower)]
	if owner, possessive := bytes.CutSuffix(lower, []byte("'s")); !ok && possessive {
		lower = owner
		entry, ok = known.entries[string(lower)]
	}
	if !ok {
		entry = Unknown
	}
	if entry.same != 0 {
		return Word{entry, entry.same}
	}
	return Word{entry, stemOf(lower)}
}

func stemOf(lower []byte) Stem { return Stem(maphash.Bytes(seed, stem(lower))) }

// stem strips English endings. Short words keep theirs, so that names stay apart.
func stem(word []byte) []byte {
	const shortest = 4
	cut := func(ending string, keep int) bool {
		fits := len(word)-len(ending) >= keep && string(word[len(word)-len(ending):]) == ending
		if fits {
			word = word[:len(word)-len(ending)]
		}
		return fits
	}
	if cut("ies", shortest-1) {
		return append(word, 'y')
	}
	if len(word) > 1 && word[len(word)-2] != 's' {
		cut("s", shortest-1)
	}
	if (cut("ing", shortest) || cut("ed", shortest)) && word[len(word)-1] == word[len(word)-2] {
		return word[:len(word)-1]
	}
	cut("e", shortest)
	return word
}

// Split yields the runs of letters in a name or a text. It also splits camelCase.
func Split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, lower := -1, false
		for at, r := range text {
			letter := unicode.IsLetter(r) || unicode.IsMark(r)
			if start >= 0 && (!letter || lower && unicode.IsUpper(r)) {
				if !yield(text[start:at]) {
					return
				}
				start = -1
			}
			if letter && start < 0 {
				start = at
			}
			lower = unicode.IsLower(r)
		}
		if start >= 0 {
			yield(text[start:])
		}
	}
}

// Significant yields the words of a name or a text that carry meaning.
func Significant(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for written := range Split(text) {
			if word := WordOf(written); len(written) > 1 && word.Significant() && !yield(word) {
				return
			}
		}
	}
}

// Parts returns the words of an identifier in lower case.
func Parts(name string) []string {
	var parts []string
	for part := range Split(name) {
		parts = append(parts, strings.ToLower(part))
	}
	return parts
}
