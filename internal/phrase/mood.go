package phrase

import (
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
)

// before returns the token that stands before position i, skipping fillers, and its position. It is -1 where a
// clause starts at i.
func (s Sentence) before(i int) (Token, int) {
	for ; i > 0 && s.Tokens[i].Pause == 0; i-- {
		if token := s.Tokens[i-1]; !token.In(filler) {
			return token, i - 1
		}
	}
	return Token{Word: lexicon.Word{Entry: lexicon.Unknown}}, -1
}

func (s Sentence) moodAt(i int, previous Mood) Mood {
	lead, at := s.before(i)
	switch s.Tokens[i].Form {
	case lexicon.Base:
		return s.baseMoodAt(i, previous)
	case lexicon.Foreign:
		if slices.ContainsFunc(s.Tokens[max(0, i-2):min(len(s.Tokens), i+5)], func(t Token) bool { return t.In(foreignNegation) }) {
			return Forbid
		}
		return Command
	case lexicon.Gerund:
		if lead.Is("without", "avoid") {
			return Forbid
		} else if lead.Is("by", "with", "mind", "appreciate", "before", "after", "help", "start") || at < 0 && i > 0 {
			return Wish
		}
	case lexicon.Past:
		if slices.ContainsFunc(s.Tokens[max(0, i-4):i], func(t Token) bool { return t.Is("need", "needs", "want", "wants", "like") }) &&
			(i+1 == len(s.Tokens) || !s.Tokens[i+1].Significant()) && !slices.ContainsFunc(s.Tokens[:i], func(t Token) bool { return t.In(negation | question | copula) }) {
			return Command // "I need this order cancelled."
		}
		if at > 0 && lead.Is("be") && (s.Tokens[at-1].In(obliging) || s.Tokens[at-1].Is("to")) {
			return Command
		}
	}
	return none
}

func (s Sentence) baseMoodAt(i int, previous Mood) Mood {
	lead, at := s.before(i)
	if s.readsAsNoun(i, at < 0 && i > 0 || lead.In(conjunction)) {
		return none
	}
	switch {
	case lead.Is("or") && previous == Forbid:
		return Forbid
	case lead.Is("i", "we") && s.Tokens[i].Is("owe"):
		return Wish
	case at < 0, lead.In(polite | conjunction), lead.Is("do", "go", "help"):
		return Command
	case s.Tokens[i].Capital && (lead.Kind != "" || !lead.Capital && lead.Significant() || lead.Is("do")):
		return Command // A list item, or a sentence with no full stop before it.
	case previous == Command && lead.Significant() && lead.Form == lexicon.NoVerb && i+1 < len(s.Tokens) && s.Tokens[i+1].In(determiner) && s.Tokens[i+1].Pause == 0 &&
		slices.ContainsFunc(s.Tokens[max(0, at-3):at], func(t Token) bool { return t.Is("each", "every") }):
		return Command // "and to each guest write a note"
	}
	earlier, earlierAt := s.before(at)
	switch {
	case lead.In(negation):
		if earlier.Is("i", "we") || earlier.Is("why") || earlierAt > 0 && s.Tokens[earlierAt-1].Is("i", "we") {
			return none
		}
		return Forbid
	case lead.Is("to"):
		return s.infinitiveMood(earlierAt, previous)
	case lead.Is("i") && earlier.Is("that"):
		return none // "Remind me, so that I book it."
	case lead.In(person) && earlier.In(asking|polite), lead.In(obliging), lead.In(modal) && earlier.Is("you") && !lead.Is("can", "may"):
		return Command
	case lead.In(modal) && earlier.Is("you"), lead.Is("users", "user") && earlier.Is("help"):
		return Wish
	}
	return none
}

// readsAsNoun rules out "Order Date: 17", "email is" and, in a list, "name and email".
func (s Sentence) readsAsNoun(i int, listed bool) bool {
	ambiguous := s.Tokens[i].Topics != 0 || s.Tokens[i].Nominal != 0
	if i+1 == len(s.Tokens) {
		return ambiguous
	}
	after := s.Tokens[i+1]
	labels := after.Pause == ':' || after.Capital && after.Pause == 0 && i+2 < len(s.Tokens) && s.Tokens[i+2].Pause == ':'
	if labels && ambiguous || after.In(copula) || after.Is("of") || ambiguous && after.Is("id", "number", "address") {
		return true
	}
	return ambiguous && listed && after.Kind == "" && !after.Capital && !after.In(determiner|pronoun) &&
		!after.Is("to", "there", "on", "back")
}

// infinitiveMood judges "to send" by the word at position i, which stands before it.
func (s Sentence) infinitiveMood(i int, previous Mood) Mood {
	if i < 0 {
		return Wish
	}
	governor := s.Tokens[i]
	earlier, _ := s.before(i)
	switch {
	case governor.Is("not") || earlier.In(negation|foreignNegation) && governor.Is("want", "need", "wish", "have"):
		return Forbid
	case governor.In(musing), earlier.Is("remind"):
		return Wish
	case governor.In(wanting), previous == Command, slices.ContainsFunc(s.Tokens[:min(i+1, 4)], func(t Token) bool { return t.Is("use") }):
		return Command
	}
	return Wish
}

// nominalMoodAt judges "make a reservation" and "proceed with the change".
func (s Sentence) nominalMoodAt(i int, previous Mood) Mood {
	const reach = 4
	for at := i - 1; at >= max(0, i-reach) && s.Tokens[at+1].Pause == 0; at-- {
		token := s.Tokens[at]
		if token.In(light) {
			lead, _ := s.before(at)
			switch mood := s.baseMoodAt(at, previous); {
			case token.Is("get") && s.Tokens[at+1].Is("the", "my", "me", "all"):
				return none
			case mood == none && lead.In(person|modal) && token.In(wanting):
				return Command
			default:
				return mood
			}
		}
		if token.In(preposition) && !token.Is("with") {
			break
		}
	}
	return none
}

// Urges says whether a sentence asks for something by a word that no list has ("Nudge Dana"), or states a need
// with no verb of its own ("Dana needs the deck"). It returns the clauses that do.
func (s Sentence) Urges() (clauses [][]Token) {
	for i, token := range s.Tokens {
		if i+1 == len(s.Tokens) || token.Kind != "" || OperationsAt(s.Tokens, i) != 0 && !token.Is("get") {
			continue
		}
		lead, at := s.before(i)
		earlier, _ := s.before(max(at, 0))
		after := s.Tokens[i+1]
		takesObject := after.Pause == 0 && (after.In(determiner|pronoun) || after.Kind != "" || after.Capital && at >= 0 || after.Is("up", "out", "off", "down"))
		commands := token.Significant() && token.Form <= lexicon.Base && takesObject && !token.Is("get") &&
			(at < 0 || lead.In(polite|conjunction) || lead.In(person) && earlier.In(asking) || lead.Is("to") && earlier.In(wanting))
		needs := token.Is("need", "needs", "want", "wants", "should", "ought") && !lead.In(negation) && !after.Is("i", "we") &&
			!slices.ContainsFunc(s.Tokens[i:min(len(s.Tokens), i+4)], func(t Token) bool {
				return t.Form == lexicon.Base && t.Operations != 0 || t.Is("know", "not") || t.In(answerNoun)
			})
		if commands {
			clauses = append(clauses, s.Tokens[i:])
		} else if needs && (!s.Tokens[0].In(question) || s.Tokens[0].Is("whoever")) {
			return append(clauses, s.Tokens)
		}
	}
	return clauses
}
