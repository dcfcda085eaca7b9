package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/provenance/record"
)

// Layout is how an observation's text splits into fields and prose. The zero Layout is all prose.
type Layout struct {
	HTML bool     `json:"html,omitzero"`
	Keys []string `json:"keys,omitempty"`
	// Records has two numbers for each mapping: its parent, and 1 if it describes one of its parent's parties.
	Records []int `json:"records,omitempty"`
	// Leaves has five numbers for each: key, record, distance from the last leaf's end, length, and 8*slot+style.
	Leaves []int `json:"leaves,omitempty"`
}

const (
	recordSize, leafSize = 2, 5
	styles               = 8
)

// Part is a field or a stretch of prose, decoded. An offset in its Text, plus Start, is one in the observation.
type Part struct {
	Text, Key     string
	Start, Record int
	Slot          Slot
}

// Record is a mapping. Record 0 is the whole observation.
type Record struct {
	Parent int
	// Party records describe someone in their parent: its sender, an attendee.
	Party bool
}

// View is an observation as its layout shows it.
type View struct {
	Parts   []Part
	Records []Record
	Links   []record.Link
	asides  []record.Span
}

func layoutOf(o Observation, tool *catalog.Traits) Layout {
	if tool != nil && tool.Returns != catalog.Document && !o.IsError {
		if tree, ok := record.Parse(o.Text); ok {
			return layoutOfTree(o.Text, tree, tool.Returns == catalog.OwnRecords)
		}
		if tool.Returns == catalog.OwnRecords && isOneValue(o.Text) {
			return layoutOfTree(o.Text, record.Tree{Records: []record.Record{{}}, Leaves: []record.Leaf{{End: len(o.Text)}}}, true)
		}
	}
	return Layout{HTML: record.IsHTML(o.Text)}
}

func layoutOfTree(text string, tree record.Tree, own bool) Layout {
	l := Layout{Records: make([]int, 0, recordSize*len(tree.Records)), Leaves: make([]int, 0, leafSize*len(tree.Leaves))}
	keys := keyTable{own: own, known: map[string]keyFacts{}}
	for _, r := range tree.Records {
		party := 0
		if slot := keys.facts(r.Key).slot; r.Key != "" && (slot == Party || slot == Author) {
			party = 1
		}
		l.Records = append(l.Records, r.Parent, party)
	}
	end := 0
	liftHeaders(text, tree)
	for _, leaf := range tree.Leaves {
		value := strings.TrimSpace(record.Plain(text[leaf.Start:leaf.End], leaf.Style))
		slot, kept := keys.slotOf(leaf.Key, tree.Records[leaf.Record].Key, value)
		if kept {
			l.Leaves = append(l.Leaves, keys.number(leaf.Key), leaf.Record, leaf.Start-end, leaf.End-leaf.Start, styles*int(slot)+int(leaf.Style))
			end = leaf.End
		}
	}
	l.Keys = keys.names
	return l
}

// liftHeaders reads "headers": [{"name": "From", "value": ...}] as fields of the message that has them.
func liftHeaders(text string, tree record.Tree) {
	for i := 1; i < len(tree.Leaves); i++ {
		name, value := &tree.Leaves[i-1], &tree.Leaves[i]
		if header := tree.Records[value.Record]; header.Key == "headers" && name.Record == value.Record && name.Key == "name" && value.Key == "value" {
			if key := strings.ToLower(text[name.Start:name.End]); slices.Contains([]string{"from", "to", "cc", "subject"}, key) {
				value.Key, value.Record = key, header.Parent
				if holder := tree.Records[header.Parent]; holder.Key == "payload" {
					value.Record = holder.Parent
				}
			}
		}
	}
}

// View decodes a text by its layout. Where they do not match, as after the text was erased, it is all prose.
func (l Layout) View(text string) View {
	if view, ok := l.recordView(text); ok {
		return view
	}
	view := View{Records: []Record{{}}}
	text = record.Plain(text, proseStyle(text))
	if l.HTML {
		page := record.ReadHTML(text)
		text, view.Links, view.asides = page.Text, page.Links, page.Asides
	}
	view.Parts = []Part{{Text: text}}
	return view
}

// proseStyle takes backslashes as escapes in a text that has escaped line breaks or quotes, as a document
// inside a JSON envelope has.
func proseStyle(text string) record.Style {
	if strings.Contains(text, `\n`) || strings.Contains(text, `\"`) || strings.Contains(text, `\u`) {
		return record.Escaped
	}
	return 0
}

func (l Layout) recordView(text string) (View, bool) {
	count := len(l.Records) / recordSize
	if count == 0 || len(l.Records)%recordSize != 0 || len(l.Leaves)%leafSize != 0 {
		return View{}, false
	}
	view := View{Records: make([]Record, 0, count), Parts: make([]Part, 0, len(l.Leaves)/leafSize)}
	for r := range slices.Chunk(l.Records, recordSize) {
		if r[0] < 0 || r[0] >= max(1, len(view.Records)) {
			return View{}, false
		}
		view.Records = append(view.Records, Record{Parent: r[0], Party: r[1] == 1})
	}
	end := 0
	for leaf := range slices.Chunk(l.Leaves, leafSize) {
		if slices.Min(leaf) < 0 || leaf[0] >= len(l.Keys) || leaf[1] >= count || leaf[2] > len(text)-end || leaf[3] > len(text)-end-leaf[2] {
			return View{}, false
		}
		start := end + leaf[2]
		end = start + leaf[3]
		view.Parts = append(view.Parts, Part{Text: record.Plain(text[start:end], record.Style(leaf[4]%styles)),
			Key: l.Keys[leaf[0]], Start: start, Record: leaf[1], Slot: Slot(leaf[4] / styles)})
	}
	return view, true
}

// Aside says whether a page marks the text at an offset as not its author's.
func (v View) Aside(offset int) bool {
	_, inside := slices.BinarySearchFunc(v.asides, offset, func(span record.Span, offset int) int {
		if span.End <= offset {
			return -1
		}
		return max(0, span.Start-offset)
	})
	return inside
}

// PartAt returns the part that holds an offset, or the one before it.
func (v View) PartAt(offset int) Part {
	at, exact := slices.BinarySearchFunc(v.Parts, offset, func(part Part, offset int) int { return part.Start - offset })
	if !exact {
		at--
	}
	if at < 0 {
		return Part{}
	}
	return v.Parts[at]
}

// Text returns the decoded text between two offsets, as far as it lies in one part.
func (v View) Text(start, end int) string {
	part := v.PartAt(start)
	from := min(max(0, start-part.Start), len(part.Text))
	return part.Text[from:min(max(from, end-part.Start), len(part.Text))]
}
