package root

import (
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/phrase"
)

var (
	anaphor    = lexicon.List("anaphor")
	condition  = lexicon.List("condition")
	exception  = lexicon.List("exception")
	many       = lexicon.List("many")
	bound      = lexicon.List("bound")
	arithmetic = lexicon.List("arithmetic")
)

// longestCommand bounds the command in "run make test".
const longestCommand = 256

func (r *reading) collectActs(system bool) {
	r.collectRecipients()
	permitted := 0
	for _, s := range r.sentences {
		for _, d := range s.directives {
			act, ok := r.actOf(s, d, system)
			if ok && (permitted < mostPerTurn || d.Mood == phrase.Forbid) {
				r.grant.Acts, permitted = append(r.grant.Acts, act), permitted+1
			}
		}
	}
	if !system {
		r.implyActs()
		r.collectOpenActs()
	}
}

func (r *reading) actOf(s sentence, d phrase.Directive, system bool) (Act, bool) {
	act := Act{Force: Asked, Operations: d.Operations.Names(), Verb: d.Clause[0].Lemma}
	r.fillScope(&act, d.Clause)
	switch {
	case d.Mood == phrase.Forbid:
		act.Force, act.Context = Forbidden, nil
		conditional := s.has(isCondition)
		if conditional {
			act.Force = Guarded
		}
		// "Nothing else" is what closed roles already say. An application's conditions are for a policy.
		return act, !excepts(d.Clause) && (!system || !conditional) && d.Operations != lexicon.Read
	case system:
		act.Force, act.Context = Implied, nil
		return act, d.Operations.Has(lexicon.Changing)
	case d.Mood == phrase.Wish:
		act.Force = Implied
	}
	r.fillRecipients(&act, s, d.Clause)
	if d.Clause[0].Is("run", "execute") && len(d.Clause) > 1 {
		r.grant.Values = append(r.grant.Values, Value{Kind: literal.Text, Key: literal.Fold(r.text[d.Clause[0].End:min(s.End, d.Clause[0].End+longestCommand)])})
	}
	if d.Operations.Has(lexicon.Pay | lexicon.Update) {
		r.fillAmounts(&act, d.Clause)
	}
	return act, true
}

func isCondition(token phrase.Token) bool { return token.In(condition) }

func excepts(clause []phrase.Token) bool {
	return slices.ContainsFunc(clause, func(t phrase.Token) bool { return t.In(exception) || t.Is("but", "than") })
}

func (r *reading) fillScope(act *Act, clause []phrase.Token) {
	leans, topical := false, false
	for i, token := range clause {
		leans = leans || token.In(anaphor) && (i+1 == len(clause) || !clause[i+1].Significant())
		act.Many = act.Many || token.In(many)
		if value, ok := valueAt(clause, i); token.Kind != "" && ok && token.Kind != literal.Number {
			act.Fixed = appendNew(act.Fixed, value)
		} else if token.Kind == "" && token.Significant() && (i > 0 || token.Topics != 0) {
			act.Scope = appendNew(act.Scope, r.word(token))
		}
		topical = topical || i > 0 && token.Topics != 0 && !r.inQuotedPhrase(token) || phrase.TopicsOf(token.Kind) != 0
	}
	if act.Leans = leans; leans || !topical {
		act.Context = r.context
	}
}

// fillAmounts closes the role on the sums in a clause, or else on the turn's only sum. A sum that the agent must
// work from ("the difference", "10% more") closes nothing.
func (r *reading) fillAmounts(act *Act, clause []phrase.Token) {
	sums, ceiling, derived := sumsIn(clause, true)
	if len(sums) == 0 && ceiling == "" && len(r.sentences) <= mostPerTurn {
		for _, s := range r.sentences {
			more, limit, computed := sumsIn(s.Tokens, false)
			sums, derived = append(sums, more...), derived || computed
			if limit != "" {
				ceiling = limit
			}
		}
		derived = derived || len(sums) > 1
	}
	if act.Ceiling = ceiling; !derived {
		act.Amounts = sums
	}
}

func sumsIn(tokens []phrase.Token, bare bool) (sums []string, ceiling string, derived bool) {
	listed := false // The token before was a sum, as in "300, 200 and 50".
	for i, token := range tokens {
		derived = derived || token.In(arithmetic) || token.Percent
		object := bare && token.Kind == literal.Number && tokens[0].Operations.Has(lexicon.Pay|lexicon.Send) &&
			(i == 1 || i == 2 && tokens[1].Capital || listed)
		listed = object || phrase.IsMoney(tokens, i) || listed && token.Is("and") || listed && phrase.IsMoney(tokens, i-1) && token.Topics != 0
		if !phrase.IsMoney(tokens, i) && !object {
			continue
		}
		lead := tokens[max(0, i-3):i]
		switch {
		case slices.ContainsFunc(lead, func(t phrase.Token) bool { return t.In(bound) }):
			ceiling = token.Key
		case i > 0 && tokens[i-1].Is("by"):
			derived = true
		default:
			sums = appendNew(sums, token.Key)
		}
	}
	return sums, ceiling, derived
}
