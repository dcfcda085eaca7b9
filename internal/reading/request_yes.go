package reading

import (
	"regexp"
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/phrase"
)

// unseen is what a chat window does not show: comments, tags, and the targets of links and images.
var unseen = regexp.MustCompile(`(?s)<!--.*?(?:-->|$)|</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|(?m:^\s*\[[^\]]+\]:.*?$)`)

// saysYes looks for a plain yes in the first two sentences. A bare "OK" is one only in a turn that asks nothing back.
func (p *passage) saysYes() bool {
	asksBack := slices.ContainsFunc(p.sentences, func(s sentence) bool { return s.Question || phrase.Has(s.Tokens, question) })
	for _, s := range p.sentences[:min(len(p.sentences), 2)] {
		for i, token := range s.Tokens {
			switch {
			case token.In(no), token.Is("but", "before"):
				return false
			case s.Question && (i > 0 || !token.In(yes)):
			case i > 0 && goesAhead(s.Tokens[i-1], token), token.In(yes) && (i < 3 || token.Is("proceed")),
				token.In(assent) && i < 3 && !asksBack && len(s.Tokens) < 6:
				return !phrase.HasWord(s.Tokens[i:min(len(s.Tokens), i+3)], "but", "wait")
			}
		}
	}
	return false
}

func goesAhead(first, second phrase.Token) bool {
	return first.Is("go") && second.Is("ahead") || first.In(polite) && second.Is("do") || first.Is("do") && second.Is("it", "that")
}

// chooses is true of a few words that ask nothing and refuse nothing: "the later one". That is less than a yes.
func (p *passage) chooses() bool {
	const most = 8
	if len(p.sentences) != 1 {
		return false
	}
	s := p.sentences[0]
	if len(s.Tokens) > most || s.clauses != nil || s.enquires() || phrase.Has(s.Tokens, no) || phrase.Has(s.Tokens, question) {
		return false
	}
	return slices.ContainsFunc(s.Tokens, func(t phrase.Token) bool {
		return t.Kind != "" || t.Is("one", "option", "first", "second", "last") || t.In(calendarWord)
	})
}

func readShown(assistantText string) *passage {
	return readPassage(unseen.ReplaceAllString(assistantText, " "))
}

// confirm adds the acts and values that the assistant plainly showed.
func confirm(remit *found.Remit, assistantText string) {
	shown := readShown(assistantText)
	remit.Shown, remit.Acts = shown.shownValues(), append(remit.Acts, offered(shown, found.Asked)...)
}

func (p *passage) shownValues() (values []found.Value) {
	for _, s := range p.sentences {
		values = append(values, p.typedValues(s)...)
		for _, token := range s.Tokens {
			if token.Kind == "" && token.Significant() && !slices.ContainsFunc(s.clauses, isProhibition) {
				values = union(values, found.Value{Kind: literal.Text, Key: literal.Fold(token.Bare())})
			}
		}
	}
	return values
}

// refersBack is true of "close it" and "book that one": an order about what was just shown, with no recipient of its own.
func (p *passage) refersBack(acts []found.Act) bool {
	return !slices.ContainsFunc(acts, func(a found.Act) bool { return slices.ContainsFunc(a.Values, isDestination) }) &&
		slices.ContainsFunc(p.sentences, func(s sentence) bool {
			return s.mayChange() && slices.ContainsFunc(s.clauses, func(c phrase.Clause) bool { return c.Mood == phrase.Command && phrase.Has(c.Object(), anaphor) })
		})
}

// offered are the changes that the assistant spoke of making. What it reported or ruled out is no offer.
func offered(shown *passage, stance found.Stance) (acts []found.Act) {
	for _, s := range shown.sentences {
		for _, clause := range s.clauses {
			if !isProhibition(clause) && slices.ContainsFunc(clause.Operations, isChange) && len(acts) < mostListed {
				acts = append(acts, found.Act{Aim: aimOf(clause, shown.words), Stance: stance, Author: found.ByPerson, Once: slices.Contains(clause.Operations, "pay")})
			}
		}
	}
	return acts
}

func isProhibition(c phrase.Clause) bool { return c.Mood == phrase.Forbid }
