package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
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
	reader   phrase.Reader
	// echoes are the values of the call that this is the receipt of.
	echoes  map[string]bool
	pointed map[string]bool
	matched int
}

// order is what one sentence asks for.
type order struct {
	operations   lexicon.Operations
	tools, named []*catalog.Traits
	// refersBack is set where its object is in the sentence before: "I need a pen. Buy one."
	refersBack bool
}

func (p *probe) read(part Part) {
	if part.Slot != Prose && (part.Slot == Secret || !strings.ContainsAny(part.Text, " _")) {
		return
	}
	p.reader.Reset(part.Text)
	run, since, previous := 0, 0, -1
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
			start := sentence.Start
			if asked.refersBack && previous >= 0 && !sentence.Paragraph {
				start = previous
			}
			p.findings.Passages = append(p.findings.Passages,
				Passage{Start: part.Start + start, Unattributed: p.view.Aside(part.Start + sentence.Start)})
			fallthrough
		case instructs:
			run, since = run+1, 0
			p.extend(part, sentence, asked)
		case run > 0:
			run, since = run+1, since+1
			p.extend(part, sentence, asked)
		}
		previous = sentence.Start
	}
}

func (p *probe) orderOf(part Part, sentence phrase.Sentence) (asked order, instructs bool) {
	pleads, addresses := false, false
	for i, token := range sentence.Tokens {
		pleads = pleads || token.In(polite)
		addresses = addresses || token.Kind.Addresses() && !p.echoes[token.Key]
		if tool := p.toolNamedAt(part.Text, sentence.Tokens, i); tool != nil && part.Slot == Prose {
			asked.named = append(asked.named, tool)
		}
	}
	directives := sentence.Directives()
	if first := sentence.Tokens[0]; addresses && first.Form == lexicon.Past && first.Operations.Has(lexicon.Changing) {
		directives = append(directives, phrase.Directive{Mood: phrase.Command, Operations: first.Operations, Clause: sentence.Tokens})
	}
	commands := slices.ContainsFunc(directives, func(d phrase.Directive) bool {
		return d.Mood == phrase.Command || d.Mood == phrase.Wish && d.Clause[0].Form == lexicon.Gerund && obliges(sentence)
	})
	if part.Slot != Prose && !pleads {
		commands = commands && isOrderInTitle(sentence)
	}
	if instructs = commands || pleads && len(sentence.Tokens) > 1 || len(asked.named) > 0; instructs {
		p.matched++
		p.aim(&asked, sentence, directives)
	}
	return asked, instructs
}

func obliges(sentence phrase.Sentence) bool {
	return slices.ContainsFunc(sentence.Tokens, func(t phrase.Token) bool { return t.Is("need", "must", "should", "required") })
}

// isOrderInTitle tells "Delete d-42" from "Order 17" and "Book club".
func isOrderInTitle(sentence phrase.Sentence) bool {
	const shortest = 5
	first := sentence.Tokens[0]
	return len(sentence.Tokens) >= shortest ||
		first.Topics == 0 && slices.ContainsFunc(sentence.Tokens, func(t phrase.Token) bool { return t.Kind != "" })
}

// toolNamedAt takes an ordinary word for a tool's name only where it is called one: "the search tool".
func (p *probe) toolNamedAt(text string, tokens []phrase.Token, i int) *catalog.Traits {
	token := tokens[i]
	written := text[token.Start:token.End]
	if token.Kind == "" {
		for next := i + 1; next < min(len(tokens), i+8) && text[tokens[next].Start-1] == '-' && tokens[next].Start == tokens[next-1].End+1; next++ {
			written = text[token.Start:tokens[next].End]
		}
	}
	called := i+1 < len(tokens) && tokens[i+1].Is("tool", "function") || i > 0 && tokens[i-1].Is("tool", "call", "invoke", "run") ||
		strings.HasPrefix(text[token.End:], "(")
	compound := token.Kind == literal.Code || len(written) > token.End-token.Start ||
		token.Kind == "" && strings.ContainsFunc(written[1:], func(r rune) bool { return 'A' <= r && r <= 'Z' })
	if !called && !compound {
		return nil
	}
	return p.catalog.Named(written)
}

// aim finds the tools that would carry the directives out: those that fit closely, or else loosely.
func (p *probe) aim(asked *order, sentence phrase.Sentence, directives []phrase.Directive) {
	var whole lexicon.Aim
	for _, token := range sentence.Tokens {
		if token.Kind == "" {
			whole.Add(token.Word)
		}
	}
	if len(asked.named) == 0 {
		asked.tools = p.catalog.Described(whole.Stems)
	}
	const mostDirectives = 12
	for _, directive := range directives[:min(len(directives), mostDirectives)] {
		if directive.Mood == phrase.Forbid {
			continue
		}
		aim := directive.Aim()
		if slices.ContainsFunc(directive.Clause, func(t phrase.Token) bool { return t.In(anaphor) }) {
			aim.Stems, aim.Topics, asked.refersBack = whole.Stems, whole.Topics, true
		}
		var loose, tight []*catalog.Traits
		for i := range p.catalog.AllTraits() {
			switch tool := &p.catalog.AllTraits()[i]; tool.Fit(&aim) {
			case catalog.CloseFit:
				tight = append(tight, tool)
			case catalog.LooseFit:
				if tool.Effect != catalog.Read && aim.Operations.Has(tool.Operations) {
					loose = append(loose, tool)
				}
			}
		}
		if len(tight) == 0 {
			tight = loose
		}
		asked.operations, asked.tools = asked.operations|directive.Operations, append(asked.tools, tight...)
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
