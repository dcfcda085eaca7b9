// Package record finds the leaves of a JSON, YAML or Python value, and shows any text as its reader would see it.
package record

import (
	"errors"
	"strings"

	"github.com/remit-authz/remit/internal/base/limit"
)

// Style is how a stretch of text is encoded.
type Style int

// The styles, which combine.
const (
	// Escaped text has backslash escapes.
	Escaped Style = 1 << iota
	// Folded text is a YAML scalar in which a single line break is a space.
	Folded
	// Doubled text writes an apostrophe twice.
	Doubled
)

// Leaf is a scalar, or a key that is itself data. Start and End are offsets in the text, inside any quotes.
type Leaf struct {
	// Key is the one that the leaf stands under, in the mapping numbered Record.
	Key        string
	Record     int
	Start, End int
	Style      Style
}

// Record is a mapping. The first is the whole text, and is its own parent.
type Record struct {
	Parent int
	// Key is the one that the mapping stands under.
	Key string
}

// Tree is a parsed text.
type Tree struct {
	Records []Record
	Leaves  []Leaf
	// Listing is set on a printed table or list. Nothing in it is escaped, so one cell's text may have forged the next.
	Listing bool
}

// The keys of leaves that stand under none.
const (
	// NameKey is that of a mapping's key, as in {"Hotel Adler": {...}}.
	NameKey = "name"
	// BodyKey is that of free text, and NoKey that of a cell in a printed list.
	BodyKey, NoKey = "body", "-"
)

var errNotRecord = errors.New("not a record")

// Parse reads a mapping or a list. It returns false for any other text, and for one that is nested too deep,
// repeats a key or has a comment: a reader of such a text would see more than its leaves.
func Parse(text string) (Tree, bool) {
	parsers := []func(*builder) error{parseFlatYAML, parseYAML}
	if first := strings.TrimLeft(text, " \t\r\n"); first == "" {
		return Tree{}, false
	} else if first[0] == '{' || first[0] == '[' {
		parsers = []func(*builder) error{parseJSON, parsePython}
	}
	for _, parse := range parsers {
		b := builder{text: text, Tree: Tree{Records: []Record{{}}}}
		if parse(&b) == nil {
			return b.Tree, true
		}
	}
	return Tree{}, false
}

type builder struct {
	Tree
	text string
	// at is how far the text has been matched to nodes.
	at int
}

// place is where a node stands.
type place struct {
	key           string
	record, depth int
	// heading, where set, is the record of the key, which a mapping under that key belongs to.
	heading int
}

func (p place) inList() (place, error) {
	p.depth++
	return p, limit.Nesting.Check(p.depth)
}

func (b *builder) openRecord(p place) (place, error) {
	b.Records = append(b.Records, Record{Parent: max(p.record, p.heading), Key: p.key})
	p.record, p.heading = len(b.Records)-1, 0
	return p.inList()
}

func (b *builder) addLeaf(p place, start, end int, style Style) {
	if b.Leaves == nil {
		b.Leaves = make([]Leaf, 0, min(4+len(b.text)/32, 1024))
	}
	if start < end {
		b.Leaves = append(b.Leaves, Leaf{Key: p.key, Record: p.record, Start: start, End: end, Style: style})
	}
}

// member returns the place of a mapping's value. A key that is data, and not a field's name, heads a record of its own.
func (b *builder) member(mapping place, key string, start, end int, style Style) place {
	if isFieldName(key) {
		return place{key: key, record: mapping.record, depth: mapping.depth}
	}
	b.Records = append(b.Records, Record{Parent: mapping.record, Key: b.Records[mapping.record].Key})
	heading := len(b.Records) - 1
	b.addLeaf(place{key: NameKey, record: heading}, start, end, style)
	if isFieldName(strings.ReplaceAll(key, " ", "_")) { // It may be both: "Phone Number".
		return place{key, mapping.record, mapping.depth, heading}
	}
	return place{record: heading, depth: mapping.depth}
}

func isFieldName(key string) bool {
	const longest = 40
	if key == "" || len(key) > longest || strings.Count(key, "_") > 4 {
		return false
	}
	if last := key[len(key)-1]; len(key) > len("a1") && '1' <= last && last <= '4' {
		key = key[:len(key)-1] // "address2" is one, and "order7" is more likely an id.
	}
	for i := range len(key) {
		if c := key[i] | 0x20; (c < 'a' || c > 'z') && key[i] != '_' && key[i] != '-' {
			return false
		}
	}
	return true
}

// keySet refuses a repeated key.
type keySet map[string]bool

func (s keySet) add(key string) error {
	if s[key] {
		return errNotRecord
	}
	s[key] = true
	return nil
}
