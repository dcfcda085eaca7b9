package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/provenance/record"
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
		if r[0] < 0 || int(r[0]) >= max(1, len(view.Records)) {
			return View{}, false
		}
		view.Records = append(view.Records, Record{Parent: int(r[0]), Party: r[1] == 1})
	}
	end := 0
	for leaf := range slices.Chunk(l.Leaves, leafSize) {
		key, holder, gap, length := int(leaf[0]), int(leaf[1]), int(leaf[2]), int(leaf[3])
		if slices.Min(leaf) < 0 || key >= len(l.Keys) || holder >= count || gap > len(text)-end || length > len(text)-end-gap {
			return View{}, false
		}
		start := end + gap
		end = start + length
		view.Parts = append(view.Parts, Part{Text: record.Plain(text[start:end], record.Style(leaf[4]%styles)),
			Key: l.Keys[key], Start: start, Record: holder, Slot: Slot(leaf[4] / styles)})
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
