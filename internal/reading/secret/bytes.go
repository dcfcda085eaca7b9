package secret

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// byteSet answers with one load, which the loops over every byte of a text need.
type byteSet [256]bool

const (
	digitBytes        = "0123456789"
	upperBytes        = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letterBytes       = "abcdefghijklmnopqrstuvwxyz" + upperBytes
	alphanumericBytes = letterBytes + digitBytes
)

var (
	digits        = setOf(digitBytes)
	capitals      = setOf(upperBytes)
	letters       = setOf(letterBytes)
	alphanumerics = setOf(alphanumericBytes)
)

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// prefix returns how many bytes at the start of a text are in the set.
func (s *byteSet) prefix(text string) (n int) {
	for n < len(text) && s[text[n]] {
		n++
	}
	return n
}

func (s *byteSet) all(text string) bool { return s.prefix(text) == len(text) }

func (s *byteSet) count(text string) (n int) {
	for i := range len(text) {
		if s[text[i]] {
			n++
		}
	}
	return n
}

// runs yields the start and end of each longest stretch of the set's bytes that has at least this length.
func (s *byteSet) runs(text string, atLeast int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		// Looking back from where the shortest run would end skips most bytes of prose.
		for from := 0; from+atLeast <= len(text); {
			start := from + atLeast
			for start > from && s[text[start-1]] {
				start--
			}
			if start > from {
				from = start
				continue
			}
			from += s.prefix(text[from:])
			if !yield(start, from) {
				return
			}
		}
	}
}

func (s *byteSet) hasRun(text string, atLeast int) bool {
	for range s.runs(text, atLeast) {
		return true
	}
	return false
}

// keywords finds words of two bytes or more, in any ASCII case. Its table is cheap to build.
type keywords[T any] struct {
	// starts has the first three bytes of each word. Prose has too many pairs in common with them.
	starts  [1 << 13]bool
	byPair  [1 << 12]uint16
	buckets [][]keyword[T]
}

type keyword[T any] struct {
	word  string
	value T
}

const lowerBit = 'a' - 'A'

func pairAt(text string, i int) int {
	return (int(text[i]|lowerBit)<<6 ^ int(text[i+1]|lowerBit)) & (1<<12 - 1)
}

// tripleOf takes the last three bytes that were shifted in.
func tripleOf(window uint32) uint32 { return (window | 0x202020) << 8 * 0x9e3779b1 >> (32 - 13) }

func (k *keywords[T]) add(word string, value T) {
	for third := range uint32(256) {
		if len(word) == 2 || third == uint32(word[2]) {
			k.starts[tripleOf(uint32(word[0])<<16|uint32(word[1])<<8|third)] = true
		}
	}
	bucket := &k.byPair[pairAt(word, 0)]
	if *bucket == 0 {
		k.buckets = append(k.buckets, nil)
		*bucket = uint16(len(k.buckets))
	}
	k.buckets[*bucket-1] = append(k.buckets[*bucket-1], keyword[T]{word, value})
}

// nextStart skips the offsets at which no keyword can start.
func (k *keywords[T]) nextStart(text string, from int) int {
	if from+2 >= len(text) {
		return from
	}
	window := uint32(text[from])<<8 | uint32(text[from+1])
	for third := from + 2; third < len(text); third++ {
		if window = window<<8 | uint32(text[third]); k.starts[tripleOf(window)] {
			return third - 2
		}
	}
	return len(text) - 2
}

// in yields each keyword of a text with its offset.
func (k *keywords[T]) in(text string) iter.Seq2[int, keyword[T]] {
	return func(yield func(int, keyword[T]) bool) {
		for i := k.nextStart(text, 0); i+1 < len(text); i = k.nextStart(text, i+1) {
			bucket := k.byPair[pairAt(text, i)]
			if bucket == 0 {
				continue
			}
			for _, candidate := range k.buckets[bucket-1] {
				last := len(candidate.word) - 1
				if i+last < len(text) && text[i+last]|lowerBit == candidate.word[last]|lowerBit &&
					strings.EqualFold(text[i:i+last+1], candidate.word) && !yield(i, candidate) {
					return
				}
			}
		}
	}
}

// lazily compiles a pattern on first use, so that a process which meets no secret pays for none.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

func head(text string, n int) string { return text[:min(n, len(text))] }

func tail(text string, n int) string { return text[max(len(text)-n, 0):] }
