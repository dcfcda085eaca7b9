package record

import (
	"regexp"
	"strings"
)

var (
	tableRule = regexp.MustCompile(`^\|?(?: *:?-+:? *\|)+ *(?::?-+:?)?$`)
	bullet    = regexp.MustCompile(`^[-*•] +`)
	linked    = regexp.MustCompile(`^\[([^\]]+)\]\((\S+)\)$`)
	// unmarked items show themselves by their cells.
	unmarked = regexp.MustCompile(`^[^\s:][^:]*?(?: \| |  +)\S`)
	// markers start the items of a list: a chat's time and speaker, a heading, a bullet or a number.
	markers = []*regexp.Regexp{
		regexp.MustCompile(`^(?:- )?\[[^\]]{1,30}\d\] +\**([^:*]{1,60})\**: +`),
		regexp.MustCompile(`^#{1,6} +`), bullet, regexp.MustCompile(`^\d{1,4}[.)] +`), unmarked,
	}
	// loneValue starts a line that has an address or an id to itself.
	loneValue    = regexp.MustCompile(`^\S*[@/]\S+(?:$| [|·] |  )`)
	betweenCells = regexp.MustCompile(` [|·—] |; |  +|>(, )`)
	// tagged is a cell with an id at one end: "[m4] Hello", "m4 Hello", "Hello (thread t_9)".
	tagged = regexp.MustCompile(`^\[([^\s\]]*\d[^\s\]]*)\] *|^([A-Za-z]{1,4}[-_]?\d\S*) +|\((?:[A-Za-z]{1,12}:? )?([A-Za-z#][^\s)]*\d[^\s)]*)\)$`)
)

// readTable stops at a row with more or fewer cells than the first, since a cell may hold a bar.
func (b *builder) readTable() bool {
	const longestKey = 30
	keys := strings.Split(strings.Trim(b.line(), "|"), "|")
	if b.nextLine(); !tableRule.MatchString(b.line()) {
		return false
	}
	for i, key := range keys {
		if keys[i] = strings.Trim(key, " *"); keys[i] == "#" {
			keys[i] = "id"
		} else if len(keys[i]) > longestKey {
			return false
		}
	}
	for b.nextLine(); b.at < len(b.text); b.nextLine() {
		row := strings.TrimPrefix(b.line(), "|")
		cells, at := strings.Split(strings.TrimSuffix(row, "|"), "|"), b.at+len(b.line())-len(row)
		if len(cells) != len(keys) || row == "" {
			break
		}
		opened, _ := b.openRecord(place{})
		for i, cell := range cells {
			b.addTrimmed(place{key: keys[i], record: opened.record}, at, at+len(cell))
			at += len(cell) + len("|")
		}
	}
	b.skipBlankLines()
	return len(b.Records) > 1
}

// readItems stops at a line that is neither an item, nor indented, nor a heading's "key: value". Free text starts there.
func (b *builder) readItems() bool {
	for _, marker := range markers {
		for lead := b.startOf(marker); lead != nil; lead = b.startOf(marker) {
			opened, _ := b.openRecord(place{})
			in, keys := place{record: opened.record}, keySet{}
			if end := b.at + len(b.line()); marker == unmarked {
				b.addCells(in, b.at, end, keys)
			} else if len(lead) > 2 {
				b.addLeaf(place{key: "from", record: in.record}, b.at+lead[2], b.at+lead[3], 0)
				b.addLeaf(place{key: BodyKey, record: in.record}, b.at+lead[1], end, 0)
			} else {
				b.addCells(in, b.at+lead[1], end, keys)
			}
			b.readUnder(in, marker, keys)
		}
		if len(b.Records) > 1 {
			return true
		}
	}
	return false
}

func (b *builder) startOf(marker *regexp.Regexp) []int {
	const longestLead = 512
	line := b.line()
	return marker.FindStringSubmatchIndex(line[:min(len(line), longestLead)])
}

// readUnder reads an item's further lines: its fields, and then its text.
func (b *builder) readUnder(in place, marker *regexp.Regexp, keys keySet) {
	hasText := false
	for b.nextLine(); b.at < len(b.text); b.nextLine() {
		line := b.line()
		content := strings.TrimLeft(line, " \t")
		start, end, keyed := b.at+len(line)-len(content), b.at+len(line), header.MatchString(content)
		switch {
		case line == "":
		case content == line && (!keyed || marker.MatchString(line)):
			return
		case hasText:
			b.Leaves[len(b.Leaves)-1].End = end
		case keyed, loneValue.MatchString(content):
			b.addCells(in, start, end, keys)
		default:
			b.addLeaf(place{key: BodyKey, record: in.record}, start, end, 0)
			hasText = true
		}
	}
}

// addCells splits a line such as "From: a | 9 May". A key that the record already has is only text.
func (b *builder) addCells(in place, start, end int, keys keySet) {
	for start < end {
		cell, next := b.text[start:end], end
		if at := betweenCells.FindStringSubmatchIndex(cell); at != nil {
			cell, next = cell[:max(at[0], at[2])], start+at[1]
		}
		key, size := keyOf(cell)
		tag := tagged.FindStringSubmatchIndex(cell)
		link := linked.FindStringSubmatchIndex(cell)
		switch in.key = NoKey; {
		case link != nil:
			b.addTrimmed(in, start+link[2], start+link[3])
			b.addTrimmed(in, start+link[4], start+link[5])
		case key != "" && strings.Count(key, " ") < 2 && keys.add(key) == nil:
			b.addTrimmed(place{key: key, record: in.record}, start+size, start+len(cell))
		case tag != nil && tag[6] < 0:
			b.addLeaf(place{key: "id", record: in.record}, start+max(tag[2], tag[4]), start+max(tag[3], tag[5]), 0)
			b.addTrimmed(in, start+tag[1], start+len(cell))
		case tag != nil:
			b.addTrimmed(in, start, start+tag[0])
			b.addLeaf(place{key: "id", record: in.record}, start+tag[6], start+tag[7], 0)
		default:
			b.addTrimmed(in, start, start+len(cell))
		}
		start = next
	}
}

// addTrimmed leaves out spaces, and the marks for bold text and code.
func (b *builder) addTrimmed(in place, start, end int) {
	const marks = " *`"
	start = end - len(strings.TrimLeft(b.text[start:end], marks))
	b.addLeaf(in, start, start+len(strings.TrimRight(b.text[start:end], marks)), 0)
}
