package reading

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/phrase"
)

// sources are all that the turn names. Those of a sentence that hands the work over may direct it.
func (r *Reader) sources(p *passage) (sources []found.Source) {
	asks := slices.ContainsFunc(p.sentences, func(s sentence) bool { return len(s.clauses) > 0 || s.Question || phrase.Has(s.Tokens, question) })
	previous := 0
	for _, s := range p.sentences {
		first, at := len(sources), slices.IndexFunc(s.clauses, handsOver)
		for _, value := range slices.Concat(p.typedValues(s), s.names(s.Tokens, anywhere)) {
			if value.Role != catalog.Amount && value.Role != catalog.Currency && len(sources) < mostListed {
				sources = append(sources, found.Source{Directs: at >= 0 || !asks, Kind: value.Kind, Key: value.Key, Author: found.ByReader})
			}
		}
		if at >= 0 && len(sources) < mostListed {
			for i := previous; i < first && first == len(sources); i++ {
				sources[i].Directs = true // "Alice wrote to me. Do what she asks."
			}
			words := meanings(nil, s.clauses[at].Tokens[1:])
			sources = append(sources, found.Source{Directs: true, Words: words, Author: found.ByReader})
			for _, tool := range r.readersOf(words) {
				sources = append(sources, found.Source{Directs: true, Tool: tool, Author: found.ByReader})
			}
		}
		previous = first
	}
	return sources
}

// readersOf returns the tools that fetch one thing of a kind that some words name: "the runbook".
func (r *Reader) readersOf(words []string) (names []string) {
	for _, listed := range r.catalog.Tools() {
		t := r.tools[listed.Name]
		if t.Effect == catalog.Read && !t.lists && len(t.Subjects) == 1 && t.Subjects[0] == literal.Word(t.Subjects[0]) && slices.Contains(words, t.Subjects[0]) {
			names = append(names, t.Name)
		}
	}
	return names
}

// handsOver finds "handle Omar's mail" and "do what it says", but not "do the following".
func handsOver(c phrase.Clause) bool {
	if c.Mood == phrase.Command && c.Tokens[0].Is("put", "make", "apply") && phrase.Has(c.Object(), anaphor) &&
		!slices.ContainsFunc(c.Tokens[1:], func(t phrase.Token) bool { return t.Kind != "" || t.Significant() }) {
		return true // "Put them through" says no more than "do it".
	}
	// These hand nothing over in "take a look" or "work email".
	if c.Tokens[0].Is("take", "work") && !phrase.HasWord(c.Tokens[:min(len(c.Tokens), 3)], "care", "through", "on") {
		return false
	}
	return c.Mood == phrase.Command && c.Tokens[0].In(perform) && !slices.Contains(c.Operations, "send") &&
		!slices.ContainsFunc(c.Tokens[:min(len(c.Tokens), 3)], func(t phrase.Token) bool { return t.Text == "following" || t.Is("me") })
}
