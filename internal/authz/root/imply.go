package root

import (
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/phrase"
)

// implyActs reads typed values for the effect that they imply in any language, where no verb has said what they
// are for. Nothing implies deletion.
func (r *reading) implyActs() {
	var granted lexicon.Operations
	for _, act := range r.grant.Acts {
		granted |= lexicon.ParseOperation(act.Operations...)
	}
	for _, s := range r.sentences {
		if s.has(func(t phrase.Token) bool { return t.In(question) }) || s.understood() {
			continue
		}
		var implied lexicon.Operations
		for i, token := range s.Tokens {
			switch value, _ := valueAt(s.Tokens, i); {
			case value.Use == Source:
			case token.Kind == literal.Email, token.Kind == literal.Phone:
				implied |= lexicon.Send
			case token.Kind == literal.Account && s.has(func(t phrase.Token) bool { return t.Kind == literal.Number }):
				implied |= lexicon.Pay
			case token.Kind == literal.Path && !s.has(func(t phrase.Token) bool { return t.In(english) }):
				implied |= lexicon.Create
			}
		}
		if implied &^= granted; implied != 0 {
			act := Act{Force: Implied, Operations: implied.Names(), Recipients: r.recipients}
			r.fillScope(&act, s.Tokens)
			act.Scope = nil
			for _, token := range s.Tokens {
				if token.Kind == literal.Number && implied.Has(lexicon.Pay) {
					act.Amounts = appendNew(act.Amounts, token.Key)
				}
			}
			r.grant.Acts, granted = append(r.grant.Acts, act), granted|implied
		}
	}
}

var obliging = lexicon.List("obliging")

var english = lexicon.List("copula", "modal", "person", "pronoun", "polite")

// understood says whether an English verb accounts for the sentence.
func (s sentence) understood() bool {
	return slices.ContainsFunc(s.directives, func(d phrase.Directive) bool {
		return d.Mood == phrase.Forbid || d.Clause[0].Form != lexicon.Foreign && !s.has(func(t phrase.Token) bool { return t.Is("know") })
	})
}

func (r *reading) collectOpenActs() {
	for _, s := range r.sentences {
		for _, clause := range s.Urges() {
			if len(r.grant.Acts) >= mostPerTurn || r.inQuotedPhrase(clause[0]) || s.forbids() {
				continue
			}
			act := Act{Force: Open, Verb: r.word(clause[0])}
			r.fillScope(&act, clause)
			r.fillRecipients(&act, s, clause)
			for i, token := range clause {
				if token.Capital && i > 0 && token.Entry == lexicon.Unknown {
					act.Recipients = appendNew(act.Recipients, r.word(token))
				}
			}
			act.Scope, act.Context = appendNew(act.Scope, act.Verb), nil
			r.grant.Acts = append(r.grant.Acts, act)
		}
	}
}

// forbids passes over a negation that only describes someone: "whoever has not paid should get a nudge".
func (s sentence) forbids() bool {
	describing := false
	return s.has(func(t phrase.Token) bool {
		describing = t.Is("who", "whoever", "which") || describing && t.Pause == 0 && !t.In(obliging)
		return t.In(negation) && !describing
	})
}
