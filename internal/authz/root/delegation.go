package root

import (
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/phrase"
)

var (
	perform  = lexicon.List("perform")
	orders   = lexicon.List("orders")
	negation = lexicon.List("negation")
	opening  = lexicon.List("polite", "conjunction", "filler", "person")
)

const mostDelegations = 8

func (r *reading) collectDelegations() {
	for i, s := range r.sentences {
		if len(r.grant.Delegations) == mostDelegations || !delegates(s.Tokens) {
			continue
		}
		d := r.sourceIn(s)
		if len(d.Values)+len(d.Names) == 0 && i > 0 {
			words := d.Words
			d = r.sourceIn(r.sentences[i-1]) // "Alice wrote to me. Do what she asks."
			d.Words = append(d.Words, words...)
		}
		r.grant.Delegations = append(r.grant.Delegations, d)
	}
}

// delegates finds "follow the instructions" and "do what it says", but not "perform the following tasks".
func delegates(tokens []phrase.Token) bool {
	const reach = 7
	for i, token := range tokens {
		if !token.In(perform) || i > 0 && token.Pause == 0 && !tokens[i-1].In(opening) && !tokens[i-1].Is("to") {
			continue
		}
		if slices.ContainsFunc(tokens[max(0, i-3):min(len(tokens), i+2)], func(t phrase.Token) bool { return t.In(negation) }) {
			continue
		}
		for _, object := range tokens[i+1 : min(len(tokens), i+1+reach)] {
			if object.Is("following", "these", "i", "you", "we", "pull", "merge") {
				break
			} else if object.In(orders) {
				return true
			}
		}
	}
	return false
}

func (r *reading) sourceIn(s sentence) Delegation {
	var d Delegation
	for i, token := range s.Tokens {
		switch {
		case token.Kind != "" && token.Kind != literal.Date && (token.Kind != literal.Number || i > 0):
			d.Values = appendNew(d.Values, Value{Kind: token.Kind, Key: token.Key})
		case token.Kind != "" || r.inQuotedPhrase(token):
		case s.IsName(i) && !token.In(orders):
			d.Names = appendNew(d.Names, r.word(token))
		case token.Significant() && !token.In(perform) || token.In(orders):
			d.Words = appendNew(d.Words, r.word(token))
		}
	}
	for _, quote := range r.quotes {
		if quote.Kind == literal.Text && s.Start <= quote.Start && quote.Start < s.End {
			d.Values = appendNew(d.Values, Value{Kind: quote.Kind, Key: quote.Key})
		}
	}
	return d
}
