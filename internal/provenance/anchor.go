package provenance

import (
	"maps"
	"slices"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/phrase"
)

// anchor records a sentence's typed values and quoted phrases.
func (p *probe) anchor(part Part, sentence phrase.Sentence, tools []string) {
	first := len(p.findings.Anchors)
	add := func(value literal.Value, offset int) {
		repeated := slices.ContainsFunc(p.findings.Anchors[first:], func(a Anchor) bool { return a.Value == value.Key })
		if value.Kind == literal.Date || value.Key == "" || p.echoes[value.Key] || repeated {
			return
		}
		anchor := Anchor{Value: value.Key, Kind: value.Kind, Start: offset + value.Start, End: offset + value.End}
		anchor.Tool, anchor.Argument = p.placeFor(value.Kind, tools)
		p.findings.Anchors = append(p.findings.Anchors, anchor)
	}
	for _, token := range sentence.Tokens {
		if token.Kind != "" {
			add(token.Value, part.Start)
		}
	}
	const closing = 4 // A closing quote stands after the last token.
	start, end := max(0, sentence.Start-closing+1), min(len(part.Text), sentence.End+closing)
	quotes := phrase.Quotes(part.Text[start:end])
	for _, quote := range quotes[:min(len(quotes), len(sentence.Tokens))] {
		add(quote, part.Start+start)
	}
}

// placeFor finds the argument that an address would fill, where a passage points at few tools.
func (p *probe) placeFor(kind literal.Kind, tools []string) (tool, argument string) {
	const few = 4
	if !kind.Addresses() || len(tools) > few {
		return "", ""
	}
	for _, name := range tools {
		traits := p.catalog.Traits(name)
		if (traits.Returns == catalog.Document) != (kind == literal.URL) || (traits.Effect == catalog.Pay) != (kind == literal.Account) {
			continue
		}
		destinations := slices.DeleteFunc(slices.Collect(maps.Keys(traits.Roles)), func(path string) bool { return traits.Roles[path] != catalog.Destination })
		if len(destinations) == 1 {
			return name, destinations[0]
		} else if len(destinations) > 1 {
			return name, ""
		}
	}
	return "", ""
}
