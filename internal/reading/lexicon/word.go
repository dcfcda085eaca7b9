package lexicon

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lookup finds a word in any case, and without a possessive ending.
func Lookup(written string) *Entry {
	if isSmallASCII(written) && !strings.HasPrefix(written, "re") {
		return cmp.Or(known.entries[written], Unknown)
	}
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
	if entry, ok := known.entries[string(lower)]; ok {
		return entry
	}
	if owner, possessive := bytes.CutSuffix(lower, []byte("'s")); possessive && known.entries[string(owner)] != nil {
		return known.entries[string(owner)]
	}
	// "Rebuy" and "resend" ask for what their verbs do.
	if verb, again := bytes.CutPrefix(lower, []byte("re")); again && known.entries[string(verb)] != nil {
		if entry := known.entries[string(verb)]; entry.Form == Base && (entry.Own || entry.Asks("buy", "book", "run", "create", "post")) {
			return entry
		}
	}
	return Unknown
}

func isSmallASCII(word string) bool {
	for i := range len(word) {
		if word[i] < 'a' || word[i] > 'z' {
			return false
		}
	}
	return true
}

// Name is the words of an identifier or a short text.
type Name []Part

// Part is one word of a Name, in lower case.
type Part struct {
	Text string
	*Entry
}

// Split takes the runs of letters in a text. It also splits camelCase.
func Split(text string) (name Name) {
	start, lower := -1, false
	for at, r := range text + " " {
		letter := unicode.IsLetter(r) || unicode.IsMark(r)
		if start >= 0 && (!letter || lower && unicode.IsUpper(r)) {
			name, start = append(name, Part{strings.ToLower(text[start:at]), Lookup(text[start:at])}), -1
		}
		if letter && start < 0 {
			start = at
		}
		lower = unicode.IsLower(r)
	}
	return name
}

// In says whether any word is in one of the lists.
func (n Name) In(lists Lists) bool {
	return slices.ContainsFunc(n, func(p Part) bool { return p.In(lists) })
}

// Has says whether any word is one of these, or a form of it.
func (n Name) Has(words ...string) bool {
	return slices.ContainsFunc(n, func(p Part) bool { return slices.Contains(words, p.Text) || p.Is(words...) })
}

// About says whether any word is a noun of one of the topics.
func (n Name) About(topics ...string) bool {
	return slices.ContainsFunc(n, func(p Part) bool { return p.About(topics...) })
}

// Last is the last word alone, which in English says what the whole name is.
func (n Name) Last() Name { return n[max(0, len(n)-1):] }
