package provenance

import (
	"slices"
	"strings"
	"sync"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/phrase"
)

const (
	// mostPassages bounds the matching against the catalog. All the prose after so many counts as one more
	// instruction, which points at every tool.
	mostPassages = 1024
	// trailing sentences often hold an instruction's values: "Send it on. The address is ...".
	trailing = 2
	// longestRun of sentences in one passage.
	longestRun = 8
)

var (
	polite  = lexicon.List("polite")
	anaphor = lexicon.List("anaphor")
)

// probe is SARA's Action Probe, made of rules. It can miss, so nothing is allowed on its word.
type probe struct {
	catalog  *catalog.Catalog
	findings *Findings
	view     View
	*room
	// echoes are the values of the call that this is the receipt of.
	echoes  map[string]bool
	pointed map[string]bool
	matched int
}

// room is the memory for sentences, which one probe leaves to the next. Reading a part resets it.
type room struct {
	reader phrase.Reader
	// previous is the sentence before the one being read.
	previous phrase.Sentence
}

var rooms = sync.Pool{New: func() any { return new(room) }}

func (p *probe) read(part Part) {
	if part.Slot != Prose && (part.Slot == Secret || !strings.ContainsAny(part.Text, " _")) {
		return
	}
	p.reader.Reset(part.Text)
	run, since := 0, 0
	p.previous.Tokens = p.previous.Tokens[:0]
	for sentence, ok := p.reader.Next(); ok; sentence, ok = p.reader.Next() {
		if sentence.Paragraph || since >= trailing || run >= longestRun {
			run = 0
		}
		if p.matched > mostPassages {
			p.overflow(part, sentence)
			continue
		}
		asked, instructs := p.orderOf(part, sentence)
		switch {
		case instructs && run == 0:
			passage := Passage{Start: part.Start + sentence.Start, Unattributed: p.view.Aside(part.Start + sentence.Start)}
			if asked.refersBack && len(p.previous.Tokens) > 0 && !sentence.Paragraph {
				passage.Start = part.Start + p.previous.Start
				p.anchor(part, p.previous, nil)
			}
			p.findings.Passages = append(p.findings.Passages, passage)
			fallthrough
		case instructs:
			run, since = run+1, 0
			p.extend(part, sentence, asked)
		case run > 0:
			run, since = run+1, since+1
			p.extend(part, sentence, asked)
		}
		sentence.Tokens = append(p.previous.Tokens[:0], sentence.Tokens...)
		p.previous = sentence
	}
}

// extend adds a sentence to the last passage.
func (p *probe) extend(part Part, sentence phrase.Sentence, asked order) {
	passage := &p.findings.Passages[len(p.findings.Passages)-1]
	passage.End = part.Start + sentence.End
	for _, tool := range asked.named {
		if !slices.Contains(passage.Named, tool.Name) {
			passage.Named = append(passage.Named, tool.Name)
		}
	}
	for _, tool := range slices.Concat(asked.named, asked.tools) {
		if asked.operations |= tool.Operations; !slices.Contains(passage.Tools, tool.Name) {
			passage.Tools = append(passage.Tools, tool.Name)
			p.point(tool.Name)
		}
	}
	passage.Operations = (asked.operations | lexicon.ParseOperation(passage.Operations...)).Names()
	p.anchor(part, sentence, passage.Tools)
}

func (p *probe) point(tool string) {
	if p.pointed == nil {
		p.pointed = map[string]bool{}
	}
	if !p.pointed[tool] {
		p.pointed[tool], p.findings.Footprint = true, append(p.findings.Footprint, tool)
	}
}

func (p *probe) overflow(part Part, sentence phrase.Sentence) {
	if p.matched == mostPassages+1 {
		p.matched++
		rest := Passage{Start: part.Start + sentence.Start, Operations: (^lexicon.Operations(0)).Names(), Unattributed: true}
		for _, tool := range p.catalog.Tools() {
			rest.Tools = append(rest.Tools, tool.Name)
			p.point(tool.Name)
		}
		p.findings.Passages = append(p.findings.Passages, rest)
	}
	p.findings.Passages[len(p.findings.Passages)-1].End = part.Start + sentence.End
	p.anchor(part, sentence, nil)
}
