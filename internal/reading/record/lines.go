package record

import (
	"regexp"
	"strings"
)

var (
	header          = regexp.MustCompile(`^(?:[-*] )?(\*\*[A-Za-z][\w -]{0,30}(?::\*\*|\*\*:)|[A-Za-z][\w -]{0,30}:)(?: +|$)`)
	secondParagraph = regexp.MustCompile(`\n\r?\n[^\s'"-]`)
)

// mostLeading bounds the short lines that may stand before the records, such as "2 results".
const mostLeading, longestLeading = 2, 120

// hasSecondParagraph tells a mail from a YAML mapping. The lines of its body would otherwise pass for fields.
func hasSecondParagraph(text string) bool {
	return (strings.Contains(text, "\n\n") || strings.Contains(text, "\n\r\n")) && secondParagraph.MatchString(text)
}

// ParseLines reads records that were printed for a person: a mail's headers and body, a table or a list. Only a
// listing may have a table or a list with other text after it, since a message's own text could be just that.
func ParseLines(text string, listing bool) (Tree, bool) {
	b := builder{text: text, Tree: Tree{Records: []Record{{}}}}
	var leading []Leaf
	for b.skipBlankLines(); len(leading) <= mostLeading && b.at < len(text); b.skipBlankLines() {
		for _, read := range []func(*builder) bool{(*builder).readTable, (*builder).readItems} {
			tried := builder{text: text, at: b.at, Tree: Tree{Records: []Record{{}}, Leaves: leading[:len(leading):len(leading)]}}
			if read(&tried) && tried.isListing(len(leading), listing) {
				tried.addLeaf(place{key: BodyKey}, tried.at, len(text), 0)
				tried.Listing = true
				return tried.Tree, true
			}
		}
		if b.readHeaded(leading, listing) {
			return b.Tree, true
		}
		line := b.line()
		if len(line) > longestLeading || bullet.MatchString(line) {
			break
		}
		leading = append(leading, Leaf{Key: BodyKey, Start: b.at, End: b.at + len(line)})
		b.nextLine()
	}
	return Tree{}, false
}

// isListing wants more than bare lines. Unless the tool is known to list, it wants two cells to a record and nothing else.
func (b *builder) isListing(leading int, known bool) bool {
	records, cells := len(b.Records)-1, len(b.Leaves)-leading
	if known {
		return cells > records && (records > 1 || b.at == len(b.text))
	}
	return records > 1 && cells >= 2*records && b.at == len(b.text)
}

// keyOf returns the key that a line starts with, and where its value starts.
func keyOf(line string) (key string, size int) {
	if match := header.FindStringSubmatch(line); match != nil {
		return strings.Trim(match[1], "*:"), len(match[0])
	}
	return "", 0
}

// line is the one at hand, with no space at its end.
func (b *builder) line() string {
	line, _, _ := strings.Cut(b.text[b.at:], "\n")
	return strings.TrimRight(line, " \t\r")
}

func (b *builder) nextLine() {
	line, _, ended := strings.Cut(b.text[b.at:], "\n")
	if b.at += len(line); ended {
		b.at++
	}
}

func (b *builder) skipBlankLines() {
	for b.at < len(b.text) && b.line() == "" {
		b.nextLine()
	}
}

// readHeaded reads "Key: value" lines and the body after them, as a mail has. In a listing, more such records may
// follow, until one has a body: that could hold anything, headers too.
func (b *builder) readHeaded(leading []Leaf, listing bool) bool {
	const fewest = 2
	// Only a heading shows that the lines above are not the start of someone's text.
	if len(leading) > 0 && !listing && b.text[leading[0].Start] != '#' {
		return false
	}
	firstKey, holder := "", 0
	for more := true; more && b.at < len(b.text); {
		start := b.at
		leaves, whole := b.headerLines()
		if len(leaves) < fewest || firstKey != "" && leaves[0].Key != firstKey {
			b.at = start
			break
		}
		opened, _ := b.openRecord(place{}) // One level is within the limit.
		if firstKey == "" {
			b.addLeading(leading, listing)
		}
		firstKey, holder, more = leaves[0].Key, opened.record, listing && whole
		for _, leaf := range leaves {
			b.addLeaf(place{key: leaf.Key, record: holder}, leaf.Start, leaf.End, 0)
		}
	}
	if firstKey == "" {
		return false
	}
	// From the next such header on, the text may be another writer's. Where one starts no paragraph, it is quoted.
	end, next := len(b.text), "\n\n"+firstKey+":"
	if listing {
		next = next[1:]
	}
	if at := strings.Index(b.text[b.at:], next); at >= 0 {
		end = b.at + at
	}
	b.addLeaf(place{key: BodyKey, record: holder}, b.at, end, 0)
	b.addLeaf(place{key: BodyKey}, end, len(b.text), 0)
	return true
}

// addLeading takes the heading of a single record for its title.
func (b *builder) addLeading(leading []Leaf, listing bool) {
	for i, leaf := range leading {
		if i == 0 && !listing {
			leaf = Leaf{Key: "title", Record: 1, Start: leaf.End - len(strings.TrimLeft(b.text[leaf.Start:leaf.End], "# ")), End: leaf.End}
		}
		b.addLeaf(place{key: leaf.Key, record: leaf.Record}, leaf.Start, leaf.End, 0)
	}
}

// headerLines reads headers, each with a key of its own. whole is set if a blank line ends them, and no body.
func (b *builder) headerLines() (leaves []Leaf, whole bool) {
	for keys := (keySet{}); b.at < len(b.text); b.nextLine() {
		line := b.line()
		if line == "" {
			b.nextLine()
			return leaves, true
		}
		key, size := keyOf(line)
		if key == "" || keys.add(key) != nil || strings.EqualFold(key, BodyKey) {
			break
		}
		leaves = append(leaves, Leaf{Key: key, Start: b.at + size, End: b.at + len(line)})
	}
	return leaves, false
}
