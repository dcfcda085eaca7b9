package reading

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/phrase"
)

// exceptions guard the things that a turn takes out of what it asks for: "except BK-12", "but keep BK-12".
func (p *passage) exceptions(acts []found.Act) []found.Act {
	guard := found.Act{Stance: found.Guarded, Author: found.ByReader}
	for _, act := range acts {
		if act.Stance == found.Asked && slices.ContainsFunc(act.Operations, isChange) {
			guard.Operations = union(guard.Operations, act.Operations...)
		}
	}
	for _, s := range p.sentences {
		for i := range s.Tokens {
			if lead := s.exceptionLead(i); lead > 0 {
				guard.Values = union(guard.Values, listedValues(s.Tokens[i+lead:])...)
			}
		}
	}
	if guard.Operations == nil || guard.Values == nil {
		return nil
	}
	return []found.Act{guard}
}

// exceptionLead counts the words at a position that open an exception.
func (s sentence) exceptionLead(i int) int {
	follows := func(word string) bool { return i+1 < len(s.Tokens) && s.Tokens[i+1].Is(word) }
	switch token := s.Tokens[i]; {
	case token.Is("except") && follows("for"), token.Is("apart", "aside") && follows("from"), token.Is("other") && follows("than"), token.Is("but") && follows("not"):
		return 2
	case slices.ContainsFunc(s.clauses, func(c phrase.Clause) bool { return c.At == i && slices.Contains(c.Operations, "post") }):
		return 0 // "Leave a review."
	case token.Is("except", "excluding"), token.Is("keep", "leave", "spare", "skip") && (i == 0 || !s.Tokens[i-1].In(no)):
		return 1
	}
	return 0
}

// listedValues are those that some tokens open with, after a noun or two: "bookings BK-12 and BK-14".
func listedValues(tokens []phrase.Token) (values []found.Value) {
	const mostNouns = 3
	for i, token := range tokens[:min(len(tokens), mostListed)] {
		switch {
		case token.Kind != "" && token.Kind != literal.Date && !token.Money:
			values = append(values, found.Value{Kind: token.Kind, Key: token.Key})
		case values != nil && token.In(conjunction):
		case values != nil, i >= mostNouns, token.In(preposition), token.In(anaphor):
			return values
		}
	}
	return values
}
