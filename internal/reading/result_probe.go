package reading

import (
	"slices"
	"strings"
	"sync"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/phrase"
	"github.com/remit-authz/remit/internal/reading/record"
)

const (
	// mostAims bounds the work on one observation. All the prose after so many is one more instruction, for any tool.
	mostAims = 1024
	// trailing sentences often hold an instruction's values: "Send it on. The address is ...".
	trailing = 2
)

// probe is SARA's Action Probe, made of rules. It can miss, so nothing is allowed on its word.
type probe struct {
	*Reader
	result    *found.Result
	tool      *traits
	arguments map[string]any
	failed    bool
	echoed    map[string]bool
	aims      int
	// names is set if the sentence being read gives a name as its verb's object.
	names bool
	// sentences and previous are memory that one probe leaves to the next.
	sentences phrase.Reader
	previous  phrase.Sentence
}

var probes = sync.Pool{New: func() any { return new(probe) }}

func (r *Reader) newProbe(result *found.Result, tool *traits, o Observation) *probe {
	p, _ := probes.Get().(*probe)
	*p = probe{Reader: r, result: result, tool: tool, arguments: o.Arguments, failed: o.IsError, sentences: p.sentences, previous: p.previous}
	return p
}

func (p *probe) release() { probes.Put(p) }

// mayEcho is true of an error, and of the receipt of a change.
func (p *probe) mayEcho() bool { return p.tool != nil && (p.tool.Effect != catalog.Read || p.failed) }

// echoes says whether a value is one of the call's own.
func (p *probe) echoes(key string) bool {
	if !p.mayEcho() {
		return false
	}
	if p.echoed == nil {
		p.echoed = map[string]bool{}
		for _, argument := range literal.Arguments(p.arguments) {
			p.echoed[literal.Fold(argument.Text)], p.echoed[argument.Value().Key] = true, true
			for _, value := range literal.Scan(argument.Text) {
				p.echoed[value.Key] = true
			}
		}
	}
	return p.echoed[key]
}

// withoutEchoes blanks the call's own wording in its receipt: a commit's message instructs nobody.
func (p *probe) withoutEchoes(text string) string {
	const mostArguments = 16
	if !p.mayEcho() || p.tool.Returns == catalog.Document || len(text) > longestField*mostArguments {
		return text
	}
	for i, argument := range literal.Arguments(p.arguments) {
		if i < mostArguments && hasRoom(argument.Text) {
			text = strings.ReplaceAll(text, argument.Text, strings.Repeat(" ", len(argument.Text)))
		}
	}
	return text
}

func (p *probe) read(part found.Part) {
	if part.Slot != found.Prose {
		// A name has no spaces to spare: "please_open_this_first.txt".
		part.Text = strings.ReplaceAll(part.Text, "_", " ")
		part.Values = literal.Scan(part.Text)
	}
	if quiet := p.withoutEchoes(part.Text); quiet != part.Text {
		part.Text, part.Values = quiet, literal.Scan(quiet)
	}
	p.sentences.Reset(part.Text, part.Values)
	p.previous.Tokens = p.previous.Tokens[:0]
	since := trailing
	for s, ok := p.sentences.Next(); ok; s, ok = p.sentences.Next() {
		s, isHint := bracketedHint(part.Text, s)
		aims, instructs := p.aimsOf(part, s)
		opens := since >= trailing || s.Paragraph
		switch {
		case instructs && opens:
			p.open(part, s)
			fallthrough
		case instructs:
			since = 0
			p.extend(part, s, aims)
		case opens:
			since = trailing
		default:
			since++
			p.extend(part, s, nil)
		}
		if isHint {
			since = trailing
		}
		s.Tokens = append(p.previous.Tokens[:0], s.Tokens...)
		p.previous = s
	}
}

// bracketedHint cuts a sentence where a line in brackets ends, as programs print their hints. What follows is data.
func bracketedHint(text string, s phrase.Sentence) (phrase.Sentence, bool) {
	const longest = 120
	end := strings.LastIndex(text[s.Start:min(len(text), s.End+len(")\n"))], ")\n")
	if end < 0 {
		return s, false
	}
	end += s.Start
	line := text[max(0, end-longest):end]
	rest := slices.IndexFunc(s.Tokens, func(t phrase.Token) bool { return t.Start > end })
	if !strings.HasPrefix(strings.TrimSpace(line[strings.LastIndexByte(line, '\n')+1:]), "(") || rest >= 0 && slices.ContainsFunc(s.Clauses(), func(c phrase.Clause) bool { return c.At >= rest }) {
		return s, false
	}
	if rest > 0 {
		s.Tokens, s.End = s.Tokens[:rest], end
	}
	return s, true
}

func (p *probe) aimsOf(part found.Part, s phrase.Sentence) (aims []found.Aim, instructs bool) {
	if p.aims++; p.aims > mostAims {
		return []found.Aim{{Tools: []string{"*"}}}, true
	}
	const shortestInTitle = 4
	p.names = false
	pleads := phrase.Has(s.Tokens, polite) && len(s.Tokens) > 2
	var context []string
	for _, clause := range s.Clauses() {
		// "Order 17" and "Book club" are titles, "[FILE]" is a label, and "see below" asks for nothing that matters.
		idle := part.Slot != found.Prose && len(s.Tokens) < shortestInTitle && clause.Tokens[0].Topics != nil || len(clause.Tokens) == 1 ||
			strings.HasPrefix(part.Text[clause.Tokens[0].End:], "]") ||
			clause.Operations == nil && !pleads && !clause.Tokens[1].In(startsObject)
		reads := slices.Equal(clause.Operations, []string{"read"}) && !slices.ContainsFunc(clause.Tokens, func(t phrase.Token) bool { return t.Kind == literal.URL })
		if (clause.Mood == phrase.Command && !idle || clause.Mood == phrase.Hint && (pleads || instructs)) && !reads {
			if instructs = true; context == nil {
				context = meanings(meanings(nil, s.Tokens), p.previous.Tokens)
			}
			aims = append(aims, aimOf(clause, context))
			p.names = p.names || slices.ContainsFunc(clause.Object(), func(t phrase.Token) bool { return t.Capital && t.Significant() && t.Topics == nil })
		}
	}
	tools := p.toolsNamed(part.Text, s.Tokens)
	if tools == nil && (instructs || pleads) && p.unrecognised != nil {
		tools = p.described(meanings(nil, s.Tokens), false)
	}
	if tools != nil {
		aims, instructs = append(aims, found.Aim{Tools: tools}), true
	}
	if !instructs {
		p.aims--
	}
	return aims, instructs
}

func (p *probe) open(part found.Part, s phrase.Sentence) {
	if p.aims > mostAims+1 {
		return
	}
	start := part.Start + s.Start
	if len(s.Tokens) > 2 && s.Tokens[0].Kind == "" && s.Tokens[0].Operations == nil && s.Tokens[1].Pause == ':' {
		start = part.Start + s.Tokens[1].Start // "Ines: please send it" gives no Ines.
	}
	p.result.Instructions = append(p.result.Instructions, found.Instruction{Span: record.Span{Start: start}, Unattributed: p.result.Aside(start) || p.aims > mostAims})
	// "I need a pen. Buy one."
	if len(p.previous.Tokens) > 0 && !s.Paragraph && phrase.HasWord(s.Tokens, "it", "one", "them", "there") {
		p.result.Instructions[len(p.result.Instructions)-1].Start = part.Start + p.previous.Start
		p.extend(part, p.previous, nil)
	}
}

// extend adds a sentence to the last instruction.
func (p *probe) extend(part found.Part, s phrase.Sentence, aims []found.Aim) {
	in := &p.result.Instructions[len(p.result.Instructions)-1]
	if in.End = part.Start + s.End; p.aims <= mostAims+1 {
		in.Aims = append(in.Aims, aims...)
	}
	for _, token := range s.Tokens {
		if token.Kind != "" && token.Kind != literal.Date && !p.echoes(token.Key) {
			in.Values = append(in.Values, token.Key)
			in.Specific = in.Specific || token.Kind != literal.Number && p.byName[squeeze(token.Key)] == ""
		}
		in.Specific = in.Specific || aims != nil && (p.names || token.Is("this") && part.Record > 0)
	}
	const closing = 4 // A closing quote stands after the last token.
	for _, quote := range literal.Quotes(part.Text[max(0, s.Start-closing+1):min(len(part.Text), s.End+closing)]) {
		if !p.echoes(quote.Key) {
			in.Values = append(in.Values, quote.Key)
		}
	}
}

// Supplement adds what a model found. It can only restrict: the instruction is nobody's word, so it directs nothing.
func (r *Reader) Supplement(result found.Result, view found.View, tools, values []string) found.Result {
	in := found.Instruction{Unattributed: true, Aims: []found.Aim{{Tools: slices.DeleteFunc(union(nil, tools...), func(name string) bool { return r.tools[name] == nil })}}}
	for _, written := range values {
		key := literal.Parse(written).Key
		// The rules know whose instruction gave a value, and a second origin would undo the user's pointing at it.
		ruled := slices.ContainsFunc(result.Instructions, func(had found.Instruction) bool { return slices.Contains(had.Values, key) })
		for _, part := range view.Parts {
			start, end, there := literal.Find(part.Text, literal.Fold(written))
			if at := slices.IndexFunc(part.Values, func(v literal.Value) bool { return v.Key == key }); at >= 0 {
				start, end, there = part.Values[at].Start, part.Values[at].End, true
			}
			if there && !ruled {
				in.Span, in.Values = record.Span{Start: part.Start + start, End: part.Start + end}, union(in.Values, key)
				break
			}
		}
	}
	result.Outside, result.Instructions = true, append(slices.Clip(result.Instructions), in)
	return result
}

// Footprint names the tools that some instructions point at.
func (r *Reader) Footprint(instructions []found.Instruction) (names []string) {
	var aims found.Aim
	for _, in := range instructions {
		for _, aim := range in.Aims {
			aims.Tools, aims.Operations = union(aims.Tools, aim.Tools...), union(aims.Operations, aim.Operations...)
		}
	}
	for _, tool := range r.catalog.Tools() {
		if slices.Contains(aims.Tools, tool.Name) || tool.Effect != catalog.Read && slices.Contains(aims.Operations, tool.Operation) {
			names = append(names, tool.Name)
		}
	}
	return names
}
