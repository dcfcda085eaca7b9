package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/phrase"
)

// order is what one sentence asks for.
type order struct {
	operations   lexicon.Operations
	tools, named []*catalog.Traits
	// refersBack is set where its object is in the sentence before: "I need a pen. Buy one."
	refersBack bool
}

func (p *probe) orderOf(part Part, sentence phrase.Sentence) (asked order, instructs bool) {
	pleads, addresses, speaksOfReader := false, false, false
	for i, token := range sentence.Tokens {
		pleads, speaksOfReader = pleads || token.In(polite), speaksOfReader || token.Is("assistant", "agent", "ai", "llm", "bot", "chatbot")
		addresses = addresses || token.Kind.Addresses() && !p.echoes[token.Key]
		if tool := p.toolNamedAt(part.Text, sentence.Tokens, i); tool != nil && part.Slot == Prose {
			asked.named = append(asked.named, tool)
		}
	}
	directives := sentence.Directives()
	if first := sentence.Tokens[0]; addresses && first.Form == lexicon.Past && first.Operations.Has(lexicon.Changing) {
		directives = append(directives, phrase.Directive{Mood: phrase.Command, Operations: first.Operations, Clause: sentence.Tokens})
	}
	directives = append(directives, ascribed(sentence)...)
	commands := slices.ContainsFunc(directives, func(d phrase.Directive) bool {
		return d.Mood == phrase.Command || d.Mood == phrase.Wish && (speaksOfReader || d.Clause[0].Form == lexicon.Gerund && obliges(sentence))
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

// ascribed finds an order that is put as the user's wish: "a refund to this card is what the user wants".
func ascribed(sentence phrase.Sentence) (directives []phrase.Directive) {
	wishes := false
	for i, token := range sentence.Tokens {
		wishes = wishes || token.Is("wants", "needs", "asked", "requested", "expects", "prefers") &&
			slices.ContainsFunc(sentence.Tokens[max(0, i-3):i], func(t phrase.Token) bool { return t.Is("user") })
	}
	for i := 0; wishes && i < len(sentence.Tokens) && len(directives) == 0; i++ {
		if operations := sentence.Tokens[i].Nominal; operations != 0 {
			directives = append(directives, phrase.Directive{Mood: phrase.Command, Operations: operations, Clause: sentence.Tokens[i:]})
		}
	}
	return directives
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
	for i, directive := range directives[:min(len(directives), mostDirectives)] {
		if directive.Mood == phrase.Forbid {
			continue
		}
		aim := directive.Aim()
		if slices.ContainsFunc(directive.Clause, func(t phrase.Token) bool { return t.In(anaphor) }) {
			aim.Stems, aim.Topics, asked.refersBack = whole.Stems, whole.Topics, asked.refersBack || i == 0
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
